/* The serial code of a region that one host-like thread runs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_SERIAL_H
#define OFFRAMP_SCHEDULE_SERIAL_H

#include "kernelc/schedule/driver.h"
#include "offramp-serial-abi.h"

/* serial.c: gives IR_MODE_HOST to the statements that are no work for one lane of a GPU.  Returns
   the flags that the region gains by that. */
unsigned move_serial_work_to_host(struct driver *driver);
bool holds_host_work(ir_list list);

/* lane-heap.c */
/* Lets the heap's memory be a private array in each iteration of a parallel loop that keeps it to
   itself.  LIST lies in FUNCTION, which is indexed. */
void keep_heap_out_of_loops(struct ir_unit *unit, struct ir_function *function, ir_list list);

/* serial-calls.c */
bool uses_heap(const struct ir_stmt *stmt);
bool frees_memory(const struct ir_stmt *call);
/* Appends to B what the driver does for CALL, or refuses it. */
void emit_host_call(struct driver *driver, struct ir_builder *b, struct ir_stmt *call);
bool calls_other_unit(const struct driver *driver, const struct ir_stmt *stmt);

/* routine-region.c: the offset of slot NUMBER in the record of a routine. */
int64_t routine_slot(size_t number);

/* offload.c: the warning for the driver's refusal. */
const char *describe_exclusion(const struct driver *driver);

/* views.c: makes the loads and stores of LIST, which runs on the host, reach device memory. */
ir_list through_views(struct driver *driver, ir_list list);

#endif
