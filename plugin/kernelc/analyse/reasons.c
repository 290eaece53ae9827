/* Remarks on why a loop stays serial, and on what would change that.
   SPDX-License-Identifier: GPL-3.0-or-later

   The first line of each is PGI's.  Under it come the cause, in the user's terms, and the fix. */
#include "kernelc/analyse/reasons.h"
#include "kernelc/analyse/scalars.h"
#include "kernelc/analyse/wording.h"

#include <inttypes.h>
#include <string.h>

#define SAY(s, kind, ...)                                                                          \
  ir_remark((s).unit, IR_REMARK_##kind, (s).loop->at, (s).region->user_function, __VA_ARGS__)

/* The directives that give leave to run a loop in parallel, and that make an update atomic. */
static const char *marking(struct subject s) {
  return s.region->construct == IR_OFFLOAD ? "mark the loop with #pragma omp parallel for"
                                           : "mark the loop with #pragma acc loop independent";
}

static const char *atomic(struct subject s) {
  return s.region->construct == IR_OFFLOAD ? "#pragma omp atomic" : "#pragma acc atomic";
}

const char *scalar_name(const struct ir_var *var) {
  return var->name ? var->name : "a scalar";
}

/* As PGI does, with an arrow for each pointer that is followed. */
static const char *dependence_name(struct subject s, const struct access *access) {
  const struct ir_argument *argument = argument_of(s.region, access->base);
  const char *array = subscripted_text(s.unit, access, NULL);
  bool is_array = argument ? argument->kind == IR_ARGUMENT_OBJECT : is_private(access->base);
  bool has_rows = !argument && !is_array && array && strchr(array, '[');
  return ir_format("%s%s", access_title(s.unit, access), is_array ? "" : has_rows ? "->->" : "->");
}

/* Such as "a[i - 1] is read at line 12". */
static const char *event(struct subject s, const struct access *access) {
  const char *verb = !access->writes ? "read" : access->reads ? "updated atomically" : "written";
  return ir_format("%s is %s at line %d", access_text(s.unit, access), verb, access->stmt->at.line);
}

static const char *both_events(struct subject s, struct conflict c) {
  const char *text = access_text(s.unit, c.write);
  if (c.write == c.other)
    return event(s, c.write);
  if (c.write->stmt->at.line == c.other->stmt->at.line && !c.other->writes &&
      ir_expr_equal(c.write->memory->address, c.other->memory->address))
    return ir_format("%s is updated at line %d", text, c.write->stmt->at.line);
  return ir_format("%s and %s", event(s, c.write), event(s, c.other));
}

static void say_dependence(struct subject s, struct conflict c) {
  SAY(s, MISSED, "Loop carried dependence of %s prevents parallelization",
      dependence_name(s, c.write));
}

static void explain_call(struct subject s, const struct access *call) {
  const char *name = access_name(call);
  SAY(s, MISSED, "Call to %s prevents parallelization", name);
  SAY(s, DETAIL, "%s is called at line %d and is not inlined, so its effects are kept in order",
      name, call->stmt->at.line);
  SAY(s, DETAIL, "Fix: if the order of the calls does not matter, %s", marking(s));
}

static void explain_volatile(struct subject s, struct conflict c) {
  say_dependence(s, c);
  SAY(s, DETAIL, "%s, and volatile accesses are kept in order", both_events(s, c));
  SAY(s, DETAIL, "Fix: remove the volatile, or %s", marking(s));
}

static void explain_aliasing(struct subject s, struct conflict c) {
  SAY(s, MISSED, "Complex loop carried dependence of %s prevents parallelization",
      listed(dependence_name(s, c.write), dependence_name(s, c.other)));
  SAY(s, DETAIL, "%s, through pointers that may overlap", both_events(s, c));
  if (argument_of(s.region, c.write->base) && argument_of(s.region, c.other->base))
    SAY(s, DETAIL, "Fix: if they never do, declare %s and %s restrict, or %s", access_name(c.write),
        access_name(c.other), marking(s));
  else
    SAY(s, DETAIL, "Fix: if they never do, %s", marking(s));
}

static void explain_moving_base(struct subject s, struct conflict c) {
  SAY(s, MISSED, "Complex loop carried dependence of %s prevents parallelization",
      dependence_name(s, c.write));
  SAY(s, DETAIL, "%s, through a pointer that each iteration finds anew; two may find the same",
      both_events(s, c));
  SAY(s, DETAIL, "Fix: if they never do, %s", marking(s));
}

/* Whether the loop reads, shortly before, the place that WRITE stores to. */
static bool is_update(struct subject s, const struct access *write) {
  IR_EACH (read, accesses_in(s.loop->body))
    if (read->stmt->kind == IR_LOAD && write->stmt->kind == IR_STORE &&
        read->stmt->order < write->stmt->order &&
        ir_expr_equal(read->memory->address, write->memory->address))
      return true;
  return false;
}

/* DISTANCE counts the iterations from the write to the other access. */
static void explain_distance(struct subject s, struct conflict c, int64_t distance) {
  say_dependence(s, c);
  SAY(s, DETAIL, "%s and %s: the same element, %" PRId64 " iteration%s %s", event(s, c.write),
      event(s, c.other), imaxabs(distance), imaxabs(distance) == 1 ? "" : "s",
      distance > 0 ? "later" : "earlier");
  if (c.other->writes)
    SAY(s, DETAIL, "Fix: let each iteration write only its own elements");
  else if (distance < 0)
    SAY(s, DETAIL, "Fix: write the new values to a second array");
  else
    SAY(s, DETAIL,
        "Fix: if the old values are meant, write the new ones to a second array; a true "
        "recurrence needs another algorithm");
}

/* The loop's first read of the array that WRITE stores to; or null. */
static const struct access *first_read(struct subject s, const struct access *write) {
  IR_EACH (read, accesses_in(s.loop->body))
    if (read->reads && read->base == write->base)
      return read;
  return NULL;
}

/* An array that each iteration reads and then overwrites, as a step in time does; or nothing. */
static struct conflict carried_array(struct subject s, struct scope *scope) {
  IR_EACH (write, accesses_in(s.loop->body)) {
    const struct access *read = write->writes && write->base ? first_read(s, write) : NULL;
    if (read && read->stmt->order <= write->stmt->order &&
        poly_is_zero(access_stride(scope, write, s.loop)))
      return (struct conflict){write, read};
  }
  return (struct conflict){0};
}

/* Every iteration writes the same elements. */
static void explain_fixed_target(struct subject s, struct conflict c, struct scope *scope) {
  struct conflict carried = carried_array(s, scope);
  c = carried.write ? carried : c;
  const char *name = access_title(s.unit, c.write);
  bool is_scratch = !carried.write && first_read(s, c.write);
  bool is_one = !poly_varies(scope, access_offset(scope, c.write));
  if (is_scratch)
    SAY(s, MISSED, "Parallelization would require privatization of array %s[:]", name);
  else
    say_dependence(s, c);
  SAY(s, DETAIL, "%s; every iteration writes the same element%s", both_events(s, c),
      is_one ? "" : "s");
  if (is_scratch)
    SAY(s, DETAIL, "Fix: if %s is scratch space, declare it inside the loop, or add private(%s)",
        name, name);
  else if (is_one && is_update(s, c.write))
    SAY(s, DETAIL, "Fix: if only the total matters, use a reduction or %s", atomic(s));
  else if (carried.write)
    SAY(s, DETAIL, "Fix: none, if the iterations are steps in time: the loops inside do the work");
  else
    SAY(s, DETAIL, "Fix: let each iteration write its own elements, or keep the value in a scalar");
}

static void explain_unknown_subscript(struct subject s, struct conflict c, bool is_affine) {
  say_dependence(s, c);
  SAY(s, DETAIL, "%s; %s that two iterations never meet", both_events(s, c),
      is_affine ? "the subscripts do not prove"
                : "a subscript is not linear in the counters, so "
                  "nothing proves");
  if (!is_affine && is_update(s, c.write))
    SAY(s, DETAIL, "Fix: put %s before line %d or, if they never do, %s", atomic(s),
        c.write->stmt->at.line, marking(s));
  else
    SAY(s, DETAIL, "Fix: if they never do, %s", marking(s));
}

/* The whole number of STRIDEs in GAP, or 0. */
static int64_t strides_in(const struct poly *gap, const struct poly *stride) {
  if (!gap || !stride || !stride->terms.count)
    return 0;
  IR_EACH (term, gap->terms)
    if (term_same_factors(term, stride->terms.items[0])) {
      int64_t ratio = term->coefficient / stride->terms.items[0]->coefficient;
      return poly_equal(gap, poly_scale(stride, ratio)) ? ratio : 0;
    }
  return 0;
}

static void explain_subscripts(struct subject s, struct conflict c, struct scope *scope) {
  const struct poly *written = access_offset(scope, c.write);
  const struct poly *other = access_offset(scope, c.other);
  const struct poly *stride = poly_coefficient(written, s.loop->dest);
  int64_t distance = strides_in(poly_sub(written, other), stride);
  if (distance)
    explain_distance(s, c, distance);
  else if (poly_is_zero(stride))
    explain_fixed_target(s, c, scope);
  else
    explain_unknown_subscript(s, c, written && other);
}

void explain_conflict(struct subject s, struct conflict c) {
  struct scope *scope = scope_of(s.loop);
  if (!c.write->memory || !c.other->memory)
    explain_call(s, c.write->memory ? c.other : c.write);
  else if (c.write->memory->is_volatile || c.other->memory->is_volatile)
    explain_volatile(s, c);
  else if (c.write->base != c.other->base)
    explain_aliasing(s, c);
  else if (!c.write->base || ir_set_has(scope->assigned, c.write->base))
    explain_moving_base(s, c);
  else
    explain_subscripts(s, c, scope);
}

/* Whether STMT weighs a value against another, as the search for a maximum does. */
static bool compares(struct ir_stmt *stmt) {
  const struct ir_expr *value = stmt->kind == IR_IF       ? stmt->condition
                                : stmt->kind == IR_ASSIGN ? stmt->value
                                                          : NULL;
  enum ir_op op = value && value->kind == IR_APPLY ? value->apply.op : IR_ADD;
  return op == IR_MIN || op == IR_MAX || (op >= IR_LT && op <= IR_GE);
}

static const char *scalar_fix(struct subject s, const struct ir_var *var, struct ir_stmt *read) {
  const char *name = scalar_name(var);
  if (compares(read))
    return "for the place of a maximum, find the value in one loop and its place in a second";
  return ir_format("compute %s from the loop's counter, or set it before each iteration reads it%s",
                   name,
                   ir_is_integer(var->type)
                       ? ir_format("; to hand out slots in any order, use %s capture", atomic(s))
                       : "");
}

/* If analysis made VAR to hold an element, the update that was a store in the source; or null. */
static const struct access *element_behind(struct subject s, const struct ir_var *var) {
  IR_EACH (store, accesses_in(s.region->function->body))
    IR_EACH (update, ir_flatten(s.loop->body)) {
      if (!store->writes || !store->base || store->base->name != var->name || update->dest != var)
        continue;
      struct access *written = IR_NEW(struct access);
      *written = *store;
      written->stmt = update;
      if (subscripted_text(s.unit, written, NULL))
        return written;
    }
  return NULL;
}

static void explain_running_element(struct subject s, const struct access *store, int line) {
  say_dependence(s, (struct conflict){store, store});
  SAY(s, DETAIL, "Every iteration updates %s at line %d, and not just as a reduction",
      access_text(s.unit, store), line);
  SAY(s, DETAIL, "Fix: if the value from before the loop is meant, read it into a scalar there");
}

void explain_carried_scalar(struct subject s, struct ir_var *var) {
  const char *name = scalar_name(var);
  struct ir_stmt *read = NULL;
  int set = s.loop->at.line;
  IR_EACH (stmt, ir_flatten(s.loop->body)) {
    struct ir_set reads = {0};
    ir_add_operand_reads(&reads, stmt);
    read = !read && ir_set_has(reads, var) ? stmt : read;
    /* The copy that ends an iteration has the loop's own line. */
    const struct ir_stmt *source = stmt->kind == IR_ASSIGN && stmt->value->kind == IR_VAR
                                       ? stmt->value->var->definition
                                       : NULL;
    int line = source && source->at.line > stmt->at.line ? source->at.line : stmt->at.line;
    set = stmt->dest == var && line > set ? line : set;
  }
  if (!read || !ir_set_has(ir_live_before(s.loop->body, (struct ir_set){0}), var)) {
    SAY(s, MISSED, "Scalar last value needed after loop for %s at line %d", name, set);
    SAY(s, DETAIL, "Which iteration sets %s last depends on the running value of a reduction",
        name);
    SAY(s, DETAIL, "Fix: finish the reduction in one loop, and find %s in a second", name);
    return;
  }
  if (element_behind(s, var)) {
    explain_running_element(s, element_behind(s, var), read->at.line);
    return;
  }
  SAY(s, MISSED, "Loop carried scalar dependence for %s at line %d", name, read->at.line);
  SAY(s, DETAIL,
      "%s is set at line %d and read by a later iteration at line %d, not just as a "
      "reduction",
      name, set == s.loop->at.line ? read->at.line : set, read->at.line);
  SAY(s, DETAIL, "Fix: %s", scalar_fix(s, var, read));
}

/* A load that the test of EXIT rests on, and a write in the loop that may change it; or nothing. */
static struct conflict changing_bound(struct subject s, const struct ir_stmt *exit) {
  access_list accesses = accesses_in(s.loop->body);
  struct ir_set tested = {0};
  if (exit->kind == IR_IF)
    ir_add_expr_reads(&tested, exit->condition);
  IR_EACH_REVERSE (stmt, s.loop->body)
    if (stmt->kind == IR_ASSIGN && stmt->order < exit->order && ir_set_has(tested, stmt->dest))
      ir_add_operand_reads(&tested, stmt);
  IR_EACH (bound, accesses)
    IR_EACH (write, accesses)
      if (bound->stmt->kind == IR_LOAD && ir_set_has(tested, bound->stmt->dest) && write->writes &&
          poly_is_constant(access_offset(scope_of(s.loop), bound), &(int64_t){0}) &&
          may_alias(s.region, bound, write))
        return (struct conflict){write, bound};
  return (struct conflict){0};
}

void explain_unknown_trips(struct subject s) {
  const struct ir_stmt *exit = NULL;
  IR_EACH (jump, ir_flatten(s.loop->body))
    if (!exit && ir_is_jump(jump) && ir_encloses(jump->target, s.loop) &&
        (jump->target != s.loop || jump->kind == IR_BREAK))
      exit = jump->parent->kind == IR_IF ? jump->parent : jump;
  if (s.loop->kind == IR_FOR && exit) {
    SAY(s, MISSED, "Loop not vectorized/parallelized: potential early exits");
    SAY(s, DETAIL, "Line %d may leave it early, so it runs sequentially", exit->at.line);
    SAY(s, DETAIL, "Fix: run every iteration, and keep the first match with a min reduction");
    return;
  }
  SAY(s, MISSED, "Loop not vectorized/parallelized: not countable");
  struct conflict c = exit ? changing_bound(s, exit) : (struct conflict){0};
  if (c.write) {
    SAY(s, DETAIL, "Its bound is %s, and %s at line %d may change that, so it runs sequentially",
        access_text(s.unit, c.other), access_text(s.unit, c.write), c.write->stmt->at.line);
    SAY(s, DETAIL, "Fix: copy the bound to a local variable before the loop");
    return;
  }
  SAY(s, DETAIL, "The number of iterations is not known when it starts, so it runs sequentially");
  SAY(s, DETAIL,
      "Fix: if it could be, use a for loop whose int counter steps evenly to a fixed bound");
}

void explain_risk(struct subject s) {
  for (const struct ir_stmt *up = s.loop; up; up = up->parent)
    if (ir_is_loop(up) && has_reduction_in_memory(up))
      return;
  struct scope *scope = scope_of(s.loop);
  IR_EACH (write, accesses_in(s.loop->body))
    if (write->stmt->kind == IR_STORE && argument_of(s.region, write->base) &&
        !access_offset(scope, write) && is_update(s, write)) {
      SAY(s, DETAIL,
          "Taken on trust: if two iterations can update the same %s at line %d, it needs %s",
          access_text(s.unit, write), write->stmt->at.line, atomic(s));
      return;
    }
}
