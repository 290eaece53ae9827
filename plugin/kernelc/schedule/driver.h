/* The making of one region's driver for one target.
   SPDX-License-Identifier: GPL-3.0-or-later

   A schedule reads the indexed copy of the region and builds new statements from the same
   variables.  What belongs on the device is then outlined into a function of its own. */
#ifndef OFFRAMP_SCHEDULE_DRIVER_H
#define OFFRAMP_SCHEDULE_DRIVER_H

#include "kernelc/analyse/access.h"
#include "kernelc/analyse/calls.h"
#include "kernelc/schedule/arithmetic.h"
#include "kernelc/schedule/entry.h"
#include "kernelc/schedule/schedule.h"
#include "kernelc/schedule/target.h"

enum rewrite {
#define REWRITE(name, text) REWRITE_##name,
#include "kernelc/schedule/rewrites.def"
#undef REWRITE
  REWRITE_COUNT
};

struct driver {
  struct entry entry;
  const struct target *target;
  const struct schedule_options *options;
  struct trace *trace;
  unsigned scratch_slots, outlined;
  struct ir_var *results; /* device memory for the scalars that kernels hand on */
  int64_t result_bytes;
  ir_symbols callees; /* the routines that the driver itself calls */
  bool has_host_loops;
  const char *refusal;
  struct ir_location refused_at;
  struct explanation *explanation;
  struct ir_set read_early; /* the variables that may be read before they are assigned */
};

/* One piece of a region on its way to the device. */
struct launch {
  struct driver *driver;
  struct ir_builder host; /* the driver's code */
  struct ir_stmt *nest;
  ir_list prologue; /* every lane runs this first; it only reads */
  ir_list epilogue; /* one lane runs this once the nest's reductions are complete */
  struct ir_renaming *guesses;
  bool is_settled; /* variants already cover every case */
  enum { ONLY_VARIANT, SPECIAL_VARIANT, LAST_VARIANT } variant;
};

const char *rewrite_name(enum rewrite rewrite);
bool is_enabled(const struct driver *driver, enum rewrite rewrite);
bool is_on_host(const struct driver *driver); /* whether its target is host threads */
bool is_parallel(const struct ir_stmt *stmt);
bool holds_parallel_loop(ir_list list);

/* Records why the target cannot run the region, unless there is a reason already. */
void refuse_region(struct driver *driver, struct ir_location at, const char *reason);

/* Tells the user how the statement AT was scheduled, under the heading of its kernel. */
void explain(const struct driver *driver, const struct ir_stmt *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

struct ir_expr *device_fact(struct launch *launch, enum offramp_fact fact);
struct ir_expr *device_scratch(struct launch *launch, struct ir_expr *bytes);
/* VALUE for the driver, without waiting for the device.  Only speed may rest on it. */
struct ir_expr *guess(const struct launch *launch, struct ir_expr *value);
/* The same for a count; one that cannot be guessed is taken to be large. */
struct ir_expr *guess_count(struct launch *launch, struct ir_expr *count);

/* Splits off from LAUNCH a *VARIANT for the cases in which TEST holds; LAUNCH goes on with the
   others.  False if there are none for the variant. */
bool variant_if(struct launch *launch, struct ir_expr *test, struct launch *variant);

/* A function of KIND that runs BODY.  *INPUTS are the driver's variables that BODY reads and *TWINS
   the function's own for them. */
struct ir_function *outline(struct launch *launch, enum ir_function_kind kind, ir_list body,
                            ir_vars *inputs, ir_vars *twins);

/* What each kind of driver does with the region's body. */
ir_list drive_threads(struct driver *driver);
ir_list drive_device(struct driver *driver);

#endif
