/* Questions on what a statement calls.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/calls.h"

#include <string.h>

bool is_call_of(const struct ir_stmt *stmt, const char *name) {
  return stmt->kind == IR_CALL && stmt->call.callee->kind == IR_SYMBOL_LIBRARY &&
         !strcmp(stmt->call.callee->name, name);
}

bool calls_one_of(const struct ir_stmt *stmt, const char *const *names) {
  while (*names && !is_call_of(stmt, *names))
    names++;
  return *names;
}

bool is_routine_call(const struct ir_stmt *stmt) {
  return stmt->kind == IR_CALL && stmt->call.callee->kind == IR_SYMBOL_FUNCTION;
}

bool only_stops(const struct ir_stmt *stmt) {
  return is_call_of(stmt, "abort") || is_call_of(stmt, "__assert_fail");
}

bool calls_routines(ir_list body) {
  IR_EACH (stmt, ir_flatten(body))
    if (is_routine_call(stmt))
      return true;
  return false;
}
