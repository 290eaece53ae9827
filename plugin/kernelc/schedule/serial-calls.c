/* The calls in a region's serial code: of the C library, of its heap, and of other units.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/openmp.h"
#include "kernelc/schedule/serial.h"

#include <string.h>

/* Each has a namesake in the runtime that works on the device's heap or on its team size. */
static const char *const heap_calls[] = {"malloc",   "calloc",         "realloc", "aligned_alloc",
                                         "memalign", "posix_memalign", "free",    NULL};
static const char *const team_calls[] = {"omp_get_max_threads", "omp_set_num_threads",
                                         "omp_get_num_procs", NULL};
static const char *const clocks[] = {"omp_get_wtime", "omp_get_wtick", NULL};
/* These follow their pointers one step, and keep none. */
static const char *const plain_users[] = {"printf",
                                          "fprintf",
                                          "sprintf",
                                          "snprintf",
                                          "__printf_chk",
                                          "__fprintf_chk",
                                          "__sprintf_chk",
                                          "__snprintf_chk",
                                          "puts",
                                          "fputs",
                                          "putc",
                                          "fputc",
                                          "fwrite",
                                          "fflush",
                                          "perror",
                                          "__assert_fail",
                                          "gettimeofday",
                                          "clock_gettime",
                                          "time",
                                          "nanosleep",
                                          "gethostname",
                                          "strlen",
                                          "strnlen",
                                          "strcmp",
                                          "strncmp",
                                          "memcmp",
                                          "strcpy",
                                          "strncpy",
                                          "strcat",
                                          "atoi",
                                          "atol",
                                          "atof",
                                          "rand_r",
                                          "erand48",
                                          "frexp",
                                          "frexpf",
                                          "modf",
                                          "modff",
                                          "sincos",
                                          "sincosf",
                                          NULL};

bool uses_heap(const struct ir_stmt *stmt) {
  return calls_one_of(stmt, heap_calls);
}

bool frees_memory(const struct ir_stmt *call) {
  return is_call_of(call, "free") || is_call_of(call, "realloc");
}

bool calls_other_unit(const struct driver *driver, const struct ir_stmt *stmt) {
  return is_routine_call(stmt) && !ir_function_of(driver->entry.unit, stmt->call.callee);
}

static void call_namesake(const struct driver *driver, struct ir_builder *b, struct ir_stmt *call) {
  ir_exprs arguments = {0};
  IR_PUSH(arguments, driver->entry.run);
  IR_EACH (argument, call->call.args)
    IR_PUSH(arguments, argument);
  call->call.args = arguments;
  call->call.callee = ir_symbol_for(
      b->unit, ir_format("offramp_serial_%s", call->call.callee->name), IR_SYMBOL_LIBRARY);
  IR_PUSH(*b->list, call);
}

static void call_other_unit(struct driver *driver, struct ir_builder *b, struct ir_stmt *call) {
  const char *name = call->call.callee->name;
  int64_t bytes = routine_slot(call->call.args.count + 1);
  struct ir_expr *record = ir_emit_alloc(b, "record", IR_SPACE_PRIVATE, number(bytes), 16);
  struct ir_expr *result = ir_emit_alloc(b, "result", IR_SPACE_PRIVATE, number(16), 16);
  ir_emit_store(b, record, result);
  for (size_t i = 0; i < call->call.args.count; i++)
    ir_emit_store(b, ir_offset(record, number(routine_slot(i + 1))), call->call.args.items[i]);
  ir_emit_library_call(b, IR_VOID, "offramp_call_routine", driver->entry.run, ir_text(name), record,
                       NULL);
  if (call->dest)
    ir_emit_assign(b, call->dest, ir_emit_load(b, call->dest->type, result));
  IR_PUSH(driver->callees, call->call.callee);
}

static bool prints_addresses(const struct ir_stmt *call) {
  IR_EACH (argument, call->call.args)
    if (argument->kind == IR_STRING && strstr(argument->string.bytes, "%p") &&
        !strstr(argument->string.bytes, "%s"))
      return true;
  return false;
}

/* The kernels before it come first, for the sake of clocks and of the order of output. */
static void call_library(const struct driver *driver, struct ir_builder *b, struct ir_stmt *call) {
  struct ir_expr *run = driver->entry.run;
  ir_emit_library_call(b, IR_VOID, "offramp_await_kernels", run, NULL);
  ir_exprs arguments = {0};
  IR_EACH (argument, call->call.args) {
    bool is_followed = argument->type == IR_PTR && argument->kind != IR_STRING &&
                       argument->kind != IR_INT && !prints_addresses(call);
    IR_PUSH(arguments,
            is_followed ? ir_emit_library_call(b, IR_PTR, "offramp_view_rest", run, argument, NULL)
                        : argument);
  }
  call->call.args = arguments;
  IR_PUSH(*b->list, call);
}

static bool is_plain_library_call(const struct ir_stmt *call) {
  if (!strncmp(call->call.callee->name, "omp_", strlen("omp_")))
    return calls_one_of(call, clocks);
  if (call->dest && call->dest->type == IR_PTR && call->dest->reads)
    return false;
  IR_EACH (argument, call->call.args)
    if (argument->type == IR_PTR)
      return calls_one_of(call, plain_users);
  return true;
}

void emit_host_call(struct driver *driver, struct ir_builder *b, struct ir_stmt *call) {
  const struct ir_symbol *callee = call->call.callee;
  if (call->call.args.count && call->call.args.items[0] == driver->entry.run)
    IR_PUSH(*b->list, call);
  else if (is_call_of(call, "omp_set_dynamic")) /* a team here never depends on the load */
    return;
  else if (calls_other_unit(driver, call))
    call_other_unit(driver, b, call);
  else if (callee->kind == IR_SYMBOL_FUNCTION)
    refuse_region(driver, call->at,
                  ir_format("its serial code calls '%s', which is recursive or too large to inline",
                            ir_symbol_title(callee)));
  else if (uses_heap(call) || calls_one_of(call, team_calls))
    call_namesake(driver, b, call);
  else if (is_plain_library_call(call))
    call_library(driver, b, call);
  else
    refuse_region(
        driver, call->at,
        ir_format("it calls '%s', which cannot work on a GPU's memory", ir_symbol_title(callee)));
}
