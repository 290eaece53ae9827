/* Minima and maxima whose result depends on where a NaN comes.
   SPDX-License-Identifier: GPL-3.0-or-later

   `m = m > x ? m : x` starts afresh after each NaN, which no lane can do for the others.  So the
   parallel loop holds on to any NaN instead.  If it ends with one, the part of the loop that
   computes the result is replayed in order, from the last iteration that meets a NaN. */
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/dependence.h"
#include "kernelc/analyse/nans.h"
#include "kernelc/analyse/normalise.h"
#include "kernelc/analyse/scalars.h"
#include "kernelc/schedule/host.h"
#include "kernelc/schedule/partial.h"
#include "kernelc/schedule/prepare.h"

struct replay {
  struct ir_stmt *loop;
  const struct ir_reduction *reduction;
  ir_list needed;
  struct guard *guard;
  ir_list unwritten; /* the needed loads that no write reaches, if the guard holds */
};

/* ---- Holding on to a NaN ---- */

static struct ir_expr *unless_nan(struct ir_expr *running, struct ir_expr *next) {
  return ir_select(ir_is_nan(running), running, next);
}

/* One statement may update the running value several times. */
static struct ir_expr *holding(struct ir_expr *expr, struct ir_set running) {
  if (expr->kind != IR_APPLY || !ir_expr_reads(expr, running))
    return expr;
  struct ir_expr *args[3] = {0};
  for (unsigned a = 0; a < ir_op_operands(expr->apply.op); a++)
    args[a] = holding(expr->apply.args[a], running);
  struct ir_expr *held = ir_apply(expr->apply.op, expr->type, args[0], args[1], args[2]);
  bool is_update = ir_applies(expr, IR_MIN) || ir_applies(expr, IR_MAX);
  return is_update && ir_expr_reads(args[0], running) ? unless_nan(args[0], held) : held;
}

static void hold_nans(struct ir_function *function, ir_list *list, struct ir_var *var,
                      struct ir_set running) {
  ir_list held = {0};
  IR_EACH (stmt, *list) {
    hold_nans(function, &stmt->body, var, running);
    hold_nans(function, &stmt->orelse, var, running);
    IR_PUSH(held, stmt);
    bool is_extreme = false;
    if (stmt->kind == IR_ASSIGN) {
      is_extreme = ir_applies(stmt->value, IR_MIN) || ir_applies(stmt->value, IR_MAX);
      stmt->value = holding(stmt->value, running);
    }
    if (stmt->dest != var || is_extreme)
      continue;
    stmt->dest = ir_new_var(function, var->type, var->name);
    ir_emit_assign(&(struct ir_builder){NULL, function, &held, stmt->at}, var,
                   unless_nan(ir_ref(var), ir_ref(stmt->dest)));
  }
  *list = held;
}

static void hold_nans_in(struct ir_function *function, struct ir_stmt *loop, struct ir_var *var) {
  hold_nans(function, &loop->body, var, computed_from(var, ir_flatten(loop->body)));
  IR_EACH (inner, ir_flatten(ir_list_of(loop)))
    if (is_parallel(inner) && reduction_of(inner, var))
      reduction_of(inner, var)->nans = IR_NANS_KEPT;
}

/* ---- The part of a loop that computes one variable ---- */

static bool is_needed(struct ir_stmt *stmt, const struct ir_stmt *loop, struct ir_set wanted) {
  IR_EACH (part, ir_flatten(ir_list_of(stmt))) {
    if (ir_is_jump(part) || (part->dest && ir_set_has(wanted, part->dest)))
      return true;
    IR_EACH (access, part->body.count ? (access_list){0} : accesses_in(ir_list_of(part)))
      if (access->writes && is_local_to(access, loop) && ir_set_has(wanted, access->base))
        return true;
  }
  return false;
}

/* At any depth, last first. */
static ir_list needed_for(const struct ir_stmt *loop, struct ir_var *var) {
  struct ir_set wanted = {0};
  ir_set_add(&wanted, var);
  ir_list statements = ir_flatten(loop->body);
  ir_list needed;
  struct ir_set known = {0};
  do {
    needed = (ir_list){0};
    IR_EACH_REVERSE (stmt, statements)
      if (is_needed(stmt, loop, wanted)) {
        IR_PUSH(needed, stmt);
        ir_add_operand_reads(&wanted, stmt);
      }
  } while (ir_set_merge(&known, wanted));
  return needed;
}

/* Iterations are independent, so a write is in the way only if it follows the load in its own. */
static bool may_follow(const struct ir_stmt *write, const struct ir_stmt *load,
                       const struct ir_stmt *loop) {
  for (const struct ir_stmt *up = load->parent; up != loop; up = up->parent)
    if (ir_is_loop(up) && !is_parallel(up) && ir_encloses(up, write))
      return true;
  return write->order > load->order;
}

static bool loads_the_same_again(struct replay *replay, const struct access *load) {
  struct guard *guard = replay->guard;
  bool is_written = false;
  IR_EACH (write, accesses_in(replay->loop->body)) {
    size_t earlier_tests = guard->tests.count;
    if (!write->writes || load->memory->read_only ||
        accesses_miss(guard, replay->loop, write, load, ANY_ITERATIONS))
      continue;
    guard->tests.count = earlier_tests;
    if (!write->memory ||
        (!is_local_to(load, replay->loop) && may_follow(write->stmt, load->stmt, replay->loop)))
      return false;
    is_written = true;
  }
  if (!is_written && !is_local_to(load, replay->loop))
    IR_PUSH(replay->unwritten, load->stmt);
  return !load->memory->is_volatile;
}

static bool can_replay(struct replay *replay) {
  IR_EACH (stmt, replay->needed)
    if (stmt->kind == IR_ATOMIC || stmt->kind == IR_CALL ||
        (stmt->dest != replay->reduction->var && reduction_of(replay->loop, stmt->dest)))
      return false;
  IR_EACH (access, accesses_in(replay->loop->body))
    if (access->reads && ir_list_has(replay->needed, access->stmt) &&
        !loads_the_same_again(replay, access))
      return false;
  return true;
}

static ir_list keep_needed(const struct replay *replay, ir_list originals, ir_list copies) {
  ir_list kept = {0};
  for (size_t at = 0; at < originals.count; at++) {
    struct ir_stmt *original = originals.items[at];
    struct ir_stmt *copy = copies.items[at];
    if (original != replay->loop && !ir_list_has(replay->needed, original))
      continue;
    copy->body = keep_needed(replay, original->body, copy->body);
    copy->orelse = keep_needed(replay, original->orelse, copy->orelse);
    if (ir_is_loop(copy))
      copy->loop.facts = (struct ir_loop_facts){.unroll = 1};
    if (copy->kind == IR_LOAD)
      copy->load.read_only = ir_list_has(replay->unwritten, original);
    IR_PUSH(kept, copy);
  }
  return kept;
}

/* A serial copy of the loop, with only the needed statements. */
static struct ir_stmt *emit_copy(struct ir_builder *b, const struct replay *replay) {
  ir_append(
      b, keep_needed(replay, ir_list_of(replay->loop), second_version(b->function, replay->loop)));
  return ir_last(*b->list);
}

/* ---- Replaying ---- */

/* Steps back from the end of the loop to an iteration that meets a NaN, or to the first. */
static struct ir_expr *find_last_nan(struct ir_builder *b, const struct replay *replay) {
  const struct ir_stmt *loop = replay->loop;
  const struct ir_reduction *reduction = replay->reduction;
  struct ir_var *last = ir_new_var(b->function, loop->dest->type, "last_nan");
  ir_emit_assign(b, last, loop->loop.upper);
  ir_emit_assign(b, reduction->var, reduction_identity(reduction));
  struct ir_stmt *search = ir_emit(b, IR_LOOP);
  struct ir_builder step = ir_inside(b, &search->body);
  struct ir_builder done = when(&step, ir_binary(IR_OR, ir_is_nan(ir_ref(reduction->var)),
                                                 at_least(loop->loop.lower, ir_ref(last))));
  ir_emit_jump(&done, IR_BREAK, search);
  ir_emit_assign(&step, last, ir_binary_int(IR_SUB, ir_ref(last), 1));
  struct ir_stmt *one = emit_copy(&step, replay);
  one->loop.lower = ir_ref(last);
  one->loop.upper = ir_binary_int(IR_ADD, ir_ref(last), 1);
  hold_nans_in(b->function, one, reduction->var);
  return ir_ref(last);
}

static void emit_replay(struct ir_builder *b, struct ir_region *region, struct ir_stmt *loop,
                        const struct ir_reduction *reduction, struct ir_expr *original) {
  struct replay replay = {loop, reduction, needed_for(loop, reduction->var),
                          .guard = guard_for(region, loop, true)};
  if (!can_replay(&replay))
    return;
  struct ir_builder on_nan = when(b, ir_is_nan(ir_ref(reduction->var)));
  ir_append(&on_nan, replay.guard->preparation);
  struct ir_builder intact = when(&on_nan, guard_condition(replay.guard));
  struct ir_expr *first = find_last_nan(&intact, &replay);
  ir_emit_assign(&intact, reduction->var, original);
  emit_copy(&intact, &replay)->loop.lower = first;
}

/* The loop runs on a variable of its own, so that a NaN from before it is forgotten too. */
static ir_list with_replay(struct ir_region *region, struct ir_stmt *loop,
                           const struct ir_reduction *reduction) {
  struct ir_var *var = reduction->var;
  struct ir_expr *identity = reduction_identity(reduction);
  ir_list code = {0};
  struct ir_builder b = {NULL, region->function, &code, loop->at};
  struct ir_expr *own = ir_ref(ir_new_var(b.function, var->type, var->name));
  ir_emit_assign(&b, own->var, identity);
  struct ir_renaming renaming = {0};
  ir_rename(&renaming, var, own);
  ir_append(&b, ir_copy_list(&renaming, ir_list_of(loop)));
  hold_nans_in(b.function, ir_last(code), own->var);

  struct ir_expr *original = ir_let(&b, var->name, ir_ref(var));
  struct ir_expr *both = ir_binary(reduction->op == IR_REDUCE_MIN ? IR_MIN : IR_MAX, original, own);
  ir_emit_assign(&b, var, ir_select(ir_binary(IR_EQ, own, identity), original, both));
  emit_replay(&b, region, loop, reduction, original);
  return code;
}

/* Tiles and strips keep the order of their inner loop, and would not fit a replay. */
static void keep_sweep_in_order(const struct driver *driver, struct ir_stmt *nest) {
  const struct band *band = band_of(driver, nest);
  const struct sweep *sweep = sweep_of(driver, band);
  bool on_host = is_on_host(driver);
  if (sweep && forgets_nans(sweep->axis.loop) &&
      (reuse_in(driver, band) || (on_host && wants_strips(sweep))))
    sweep->axis.loop->loop.facts = (struct ir_loop_facts){0};
}

static bool replay_one(struct ir_region *region, ir_list *list) {
  for (size_t at = 0; at < list->count; at++) {
    struct ir_stmt *stmt = list->items[at];
    IR_EACH (reduction, is_parallel(stmt) ? stmt->loop.facts.reductions : (ir_reductions){0})
      if (reduction->nans == IR_NANS_FORGOTTEN) {
        ir_splice(list, at, with_replay(region, stmt, reduction));
        return true;
      }
    if (replay_one(region, &stmt->body) || replay_one(region, &stmt->orelse))
      return true;
  }
  return false;
}

void replay_after_nans(const struct driver *driver) {
  struct ir_region *region = driver->entry.region;
  IR_EACH (stmt, ir_flatten(region->function->body))
    if (is_parallel(stmt) && holds_parallel_loop(stmt->body))
      keep_sweep_in_order(driver, stmt);
  while (replay_one(region, &region->function->body))
    ir_index(region->function);
}
