/* Loops whose bounds are variables that a store through a pointer might change.
   SPDX-License-Identifier: GPL-3.0-or-later

   In `for (i = 0; i < n; i++) p[i] = 0` with a global n, p could point at n.  But a pointer reaches
   only the object that it points into, so comparing it with that variable's address settles it. */
#include "ir/build.h"
#include "kernelc/analyse/access.h"
#include "kernelc/analyse/analyse.h"

/* Only arguments are compared with OBJECT, so any other pointer must be harmless if it points
   there: it may only read, and only while OBJECT is not written. */
static bool arguments_settle_it(const struct ir_region *region, const struct ir_argument *object,
                                access_list accesses) {
  bool is_written = false;
  IR_EACH (access, accesses)
    is_written |= access->writes && access->base == object->var;
  IR_EACH (access, accesses)
    if ((access->writes || is_written) && !is_private(access->base) &&
        !argument_of(region, access->base))
      return false;
  return true;
}

static bool is_in_uncounted_loop(const struct ir_stmt *stmt) {
  for (stmt = stmt->parent; stmt; stmt = stmt->parent)
    if (stmt->kind == IR_LOOP && stmt->loop.facts.promise != IR_LOOP_SEQ)
      return true;
  return false;
}

/* Whether some pointer keeps a load from OBJECT inside a loop that could not be counted. */
static bool is_in_doubt(const struct ir_region *region, const struct ir_argument *object,
                        access_list accesses) {
  IR_EACH (read, accesses)
    if (read->base == object->var && read->reads && is_in_uncounted_loop(read->stmt))
      IR_EACH (write, accesses)
        if (write->writes && write->base != object->var && may_alias(region, read, write))
          return true;
  return false;
}

static struct ir_expr *no_pointer_into(const struct ir_region *region,
                                       const struct ir_argument *object) {
  struct ir_expr *test = ir_int(IR_BOOL, 1);
  IR_EACH (other, region->arguments) {
    if (other->kind == IR_ARGUMENT_OBJECT || other->var->type != IR_PTR)
      continue;
    struct ir_expr *distance = ir_binary(IR_SUB, ir_convert(IR_U64, ir_ref(other->var)),
                                         ir_convert(IR_U64, ir_ref(object->var)));
    test = ir_binary(IR_AND, test, ir_binary_int(IR_GT, distance, object->bytes));
  }
  return test;
}

/* FUNCTION's body as one serial step, kept apart while the original is rewritten. */
static struct ir_function *serial_copy(const struct ir_function *function) {
  struct ir_function *copy = IR_NEW(struct ir_function);
  ir_copy_function(copy, function);
  ir_forget_loop_facts(copy->body);
  struct ir_stmt *block = IR_NEW(struct ir_stmt);
  *block = (struct ir_stmt){IR_BLOCK, function->at, .body = copy->body};
  copy->body = ir_list_of(block);
  return copy;
}

struct assumption assume_bounds_are_fixed(struct ir_region *region) {
  ir_index(region->function);
  access_list accesses = accesses_in(region->function->body);
  struct assumption assumption = {0};
  if (region->construct != IR_KERNELS)
    return assumption;
  IR_EACH (object, region->arguments)
    if (object->kind == IR_ARGUMENT_OBJECT && object->bytes >= 0 && !object->unshared &&
        arguments_settle_it(region, object, accesses) && is_in_doubt(region, object, accesses)) {
      assumption.test = ir_both(assumption.test, no_pointer_into(region, object));
      object->unshared = true;
    }
  if (assumption.test) {
    assumption.otherwise = serial_copy(region->function);
    normalise_function(region->function, region);
  }
  return assumption;
}

void check_assumption(struct ir_region *region, struct assumption assumption) {
  struct ir_function *function = region->function;
  if (!assumption.test)
    return;
  ir_list body = function->body;
  function->body = (ir_list){0};
  struct ir_stmt *choice = ir_emit_if(
      &(struct ir_builder){NULL, function, &function->body, function->at}, assumption.test);
  choice->body = body;
  struct ir_renaming back = {.into = function};
  for (size_t p = 0; p < assumption.otherwise->params.count; p++)
    ir_rename(&back, assumption.otherwise->params.items[p], ir_ref(function->params.items[p]));
  choice->orelse = ir_copy_list(&back, assumption.otherwise->body);
}
