/* Turns counted LOOPs into FORs, and derives induction variables from their counters.
   SPDX-License-Identifier: GPL-3.0-or-later

   The body gets a twin of each such variable, which it sets from the counter first.  The original
   gets its last value on every way out.  What is then needless is left for simplify_function. */
#include "kernelc/analyse/induction.h"

/* Whether START + STEP * (COUNTER - LOWER) can be computed in 32 bits with no overflow. */
static bool stays_in_32_bits(const struct counted *c, const struct induction *induction) {
  const struct ir_expr *lower = c->counting.lower, *start = induction->start;
  const struct ir_expr *step = induction->step;
  if (!induction->is_exact || start->type != IR_I32 || lower->type != IR_I32 ||
      lower->kind != IR_INT || lower->integer < 0 ||
      (step->kind == IR_INT ? step->integer != (int32_t)step->integer
                            : ir_convert(IR_I32, induction->step)->kind != IR_VAR))
    return false;
  if (ir_is_int(start, 0) || (c->counting.is_short && induction->var == c->test.value.base))
    return true;
  return start->kind == IR_INT && step->kind == IR_INT &&
         (start->integer < 0) == (step->integer < 0);
}

/* How far STEP has taken a variable when the loop's counter is COUNTER, as an i64. */
static struct ir_expr *distance_at(const struct counted *c, struct ir_expr *step,
                                   struct ir_expr *counter, enum ir_type working) {
  struct ir_expr *done =
      ir_binary(IR_SUB, ir_convert(working, counter), ir_convert(working, c->counting.lower));
  return ir_convert(IR_I64, ir_binary(IR_MUL, done, ir_convert(working, step)));
}

static struct ir_expr *value_at(const struct counted *c, const struct induction *induction,
                                struct ir_expr *counter, bool is_last) {
  struct ir_expr *lower = c->counting.lower;
  if (c->counting.direction && induction->var == c->test.value.base)
    return advanced(c->counting.direction > 0 ? counter : ir_unary(IR_NOT, counter),
                    ir_unary(IR_NEG, c->test.value.offset));
  if (!is_last && stays_in_32_bits(c, induction))
    return ir_binary(
        IR_ADD, induction->start,
        ir_binary(IR_MUL, ir_binary(IR_SUB, counter, lower), ir_convert(IR_I32, induction->step)));
  enum ir_type type = induction->var->type == IR_PTR ? IR_I64 : IR_U64;
  struct ir_expr *step = induction->step;
  /* A step that was loaded for this loop has no value unless the loop runs. */
  if (is_last && step->kind != IR_INT)
    step = ir_select(ir_binary(IR_LT, lower, c->counting.upper), step, ir_zero(IR_I64));
  return advanced(induction->start, distance_at(c, step, counter, type));
}

/* The induction variables, and those that are set afresh before the test. */
static struct ir_set twinned_variables(const struct counted *c, ir_list before_test) {
  struct ir_set twinned = {0}, read = {0};
  IR_EACH (stmt, before_test) {
    ir_set_merge(&read, ir_reads(ir_list_of(stmt)));
    if (stmt->dest && !ir_set_has(read, stmt->dest))
      ir_set_add(&twinned, stmt->dest);
  }
  IR_EACH (induction, c->inductions)
    ir_set_add(&twinned, induction->var);
  return twinned;
}

struct leaving {
  struct ir_stmt *loop, *whole; /* the BLOCK that ends where the old loop did */
  ir_list copies;               /* from the twins back to their originals */
};

/* INSIDE holds the statements around LIST that are within the loop. */
static void mend_exits(const struct leaving *leaving, ir_list *list, ir_list inside) {
  ir_list mended = {0};
  struct ir_builder b = {.list = &mended};
  IR_EACH (stmt, *list) {
    if (ir_is_jump(stmt) && !ir_list_has(inside, stmt->target)) {
      ir_append(&b, ir_duplicate(leaving->copies));
      if (stmt->target == leaving->loop)
        stmt->target = leaving->whole;
    }
    IR_PUSH(mended, stmt);
    ir_list around = inside;
    if (stmt->kind == IR_BLOCK || ir_is_loop(stmt))
      IR_PUSH(around, stmt);
    mend_exits(leaving, &stmt->body, around);
    mend_exits(leaving, &stmt->orelse, around);
  }
  *list = mended;
}

static void drop_derived_reductions(struct ir_loop_facts *facts, struct ir_set twinned) {
  ir_reductions kept = {0};
  IR_EACH (reduction, facts->reductions)
    if (reduction->count || !ir_set_has(twinned, reduction->var))
      IR_PUSH(kept, reduction);
  facts->reductions = kept;
}

/* Whether INDUCTION is narrower than an address, and never wraps in its own type. */
static bool can_widen(const struct counted *c, const struct induction *induction) {
  const struct exit_test *test = &c->test;
  if (ir_type_bytes(induction->var->type) == 8 || stays_in_32_bits(c, induction))
    return false;
  if (induction->var != test->value.base)
    return induction->is_exact;
  return !c->counting.direction && (induction->is_exact || c->counting.never_wraps);
}

static struct ir_expr *widened(struct ir_expr *expr, const struct ir_var *narrow,
                               struct ir_expr *wide) {
  if (expr->kind != IR_APPLY)
    return expr;
  struct ir_expr *args[3] = {NULL};
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
    args[i] = widened(expr->apply.args[i], narrow, wide);
  if (ir_applies(expr, IR_CONVERT) && ir_is_var(args[0], narrow) &&
      ir_type_bytes(expr->type) > ir_type_bytes(narrow->type))
    args[0] = wide;
  return ir_apply(expr->apply.op, expr->type, args[0], args[1], args[2]);
}

/* Has BODY widen WIDE in place of TWIN, so that its subscripts show no wrapping that isn't there.
 */
static void widen_uses(ir_list body, const struct ir_var *twin, struct ir_expr *wide) {
  IR_EACH (stmt, body) {
    ir_list part = ir_list_of(stmt);
    if (ir_set_has(ir_assigned(part), twin))
      return;
    IR_EACH (inner, ir_flatten(part))
      IR_EACH (slot, ir_operands(inner))
        *slot = widened(*slot, twin, wide);
  }
}

static void derive(const struct counted *c, struct ir_builder *b, const struct induction *induction,
                   struct ir_var *twin, struct ir_expr *counter, ir_list body) {
  ir_emit_assign(b, twin, value_at(c, induction, counter, false));
  if (!can_widen(c, induction))
    return;
  struct ir_expr *wide = ir_binary(IR_ADD, ir_convert(IR_I64, induction->start),
                                   distance_at(c, induction->step, counter, IR_I64));
  widen_uses(body, twin, ir_let(b, twin->name, wide));
}

/* The FOR, which takes over the old loop's body and facts. */
static struct ir_stmt *emit_for(const struct counted *c, struct ir_builder *b,
                                struct ir_set twinned, struct ir_stmt *whole) {
  struct ir_renaming twins = {0};
  ir_rename_fresh(&twins, b->function, twinned);
  drop_derived_reductions(&c->loop->loop.facts, twinned);
  struct ir_stmt *loop = ir_copy_list(&twins, ir_list_of(c->loop)).items[0];
  IR_PUSH(*b->list, loop);
  if (loop->kind == IR_LOOP)
    loop->dest = ir_new_var(b->function, c->counting.lower->type, c->test.value.base->name);
  loop->kind = IR_FOR;
  loop->loop.lower = c->counting.lower;
  loop->loop.upper = c->counting.upper;
  loop->loop.step = ir_int(loop->dest->type, 1);

  struct leaving leaving = {.loop = loop, .whole = whole};
  struct ir_builder back = ir_inside(b, &leaving.copies);
  IR_EACH (var, ir_set_members(twinned, b->function))
    ir_emit_assign(&back, var, ir_copy_expr(&twins, ir_ref(var)));
  ir_list body = loop->body;
  mend_exits(&leaving, &body, (ir_list){0});
  loop->body = (ir_list){0};
  struct ir_builder inside = ir_inside(b, &loop->body);
  IR_EACH (induction, c->inductions)
    derive(c, &inside, induction, ir_renamed(&twins, induction->var), ir_ref(loop->dest), body);
  ir_append(&inside, body);
  return loop;
}

/* Emits what replaces the loop, and returns the FOR in that. */
static struct ir_stmt *emit_counted(struct counted *c, struct ir_builder *outer) {
  struct ir_stmt *old = c->loop;
  c->counting.lower = ir_let(outer, NULL, c->counting.lower);
  c->counting.upper = ir_let(outer, NULL, c->counting.upper);
  struct ir_stmt *whole = ir_emit(outer, IR_BLOCK);
  struct ir_builder b = ir_inside(outer, &whole->body);
  ir_list before_test = ir_slice(old->body, 0, c->test_at), on_exit = {0};
  if (old->kind == IR_LOOP) {
    on_exit = old->body.items[c->test_at]->body;
    old->body.items[c->test_at]->body = (ir_list){0};
  }
  struct ir_stmt *loop = emit_for(c, &b, twinned_variables(c, before_test), whole);
  struct ir_expr *end = ir_binary(IR_MAX, c->counting.upper, c->counting.lower);
  IR_EACH (induction, c->inductions)
    ir_emit_assign(&b, induction->var, value_at(c, induction, end, true));
  ir_append(&b, before_test);
  mend_exits(&(struct leaving){.loop = old, .whole = whole}, &on_exit, (ir_list){0});
  ir_append(&b, on_exit);
  return loop;
}

static void cover_all_variables(struct induction_pass *pass) {
  while (pass->values.count < pass->function->vars.count) {
    IR_PUSH(pass->values, (struct linear){0});
    IR_PUSH(pass->constants, NULL);
  }
}

static void forget_constants(struct induction_pass *pass, struct ir_set vars) {
  IR_EACH (var, ir_set_members(vars, pass->function))
    pass->constants.items[var->id] = NULL;
}

/* Emits LOOP or what replaces it, and returns the loop that then holds its body. */
static struct ir_stmt *emit_loop(struct induction_pass *pass, struct ir_builder *b,
                                 struct ir_stmt *loop) {
  struct counted c = {.pass = pass, .loop = loop, .assigned = ir_assigned(ir_list_of(loop))};
  ir_list starts = {0};
  struct ir_builder before = ir_inside(b, &starts);
  if (is_counted(&c, &before)) {
    ir_append(b, starts);
    loop = emit_counted(&c, b);
    pass->changed = true;
  } else {
    IR_PUSH(*b->list, loop);
  }
  cover_all_variables(pass);
  forget_constants(pass, c.assigned);
  return loop;
}

static void count_in(struct induction_pass *pass, ir_list *list) {
  ir_list old = *list;
  *list = (ir_list){0};
  IR_EACH (stmt, old) {
    struct ir_builder b = {.function = pass->function, .list = list, .at = stmt->at};
    if (ir_is_loop(stmt))
      stmt = emit_loop(pass, &b, stmt);
    else
      IR_PUSH(*list, stmt);
    if (stmt->dest)
      pass->constants.items[stmt->dest->id] =
          stmt->kind == IR_ASSIGN && stmt->value->kind == IR_INT ? stmt->value : NULL;
    count_in(pass, &stmt->body);
    count_in(pass, &stmt->orelse);
  }
  IR_EACH (stmt, old)
    if (stmt->dest)
      pass->constants.items[stmt->dest->id] = NULL;
}

bool count_loops(struct ir_function *function) {
  ir_index(function);
  struct induction_pass pass = {.function = function, .settled = settled_variables(function)};
  cover_all_variables(&pass);
  count_in(&pass, &function->body);
  return pass.changed;
}
