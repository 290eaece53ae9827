/* Moves invariant values and loads out of loops.
   SPDX-License-Identifier: GPL-3.0-or-later

   What can fault moves only if the program was sure to run it, and then under the test that the
   loops which it leaves run at all.  A load of plain data leaves its whole nest or stays, so that
   it does not come between two loops that a schedule could treat as one. */
#include "kernelc/analyse/invariant.h"

/* A value that has been put before a loop. */
struct hoisted {
  struct ir_stmt *stmt;
  struct ir_expr *guard;
  const struct ir_stmt *guarded_loop; /* inside this one, GUARD is known to hold */
};

/* One of the loops around the statement in hand. */
struct level {
  struct ir_stmt *loop;
  struct level *outer;
  ir_list *before; /* the list that the loop will be appended to */
  struct ir_set assigned;
  access_list writes;
  bool is_sure; /* every iteration gets this far */
  IR_VEC(struct hoisted *) hoisted;
  struct ir_stmt *guard; /* the last IF that was put before the loop */
};

struct hoisting {
  struct ir_function *function;
  struct memory_map memory;
  struct ir_set immovable;
  struct ir_renaming repeats;
  bool settle, changed;
};

static bool is_independent(const struct level *level) {
  return level && level->loop->loop.facts.promise == IR_LOOP_INDEPENDENT;
}

/* The outward search for the place of one statement. */
struct search {
  const struct ir_stmt *stmt;
  bool is_sure;
  struct ir_expr *guard; /* when it is reached, if `is_sure`; null for always */
  bool follows_writes;   /* an inner loop may write what it loads, and then come round */
};

static void step_out(struct search *s, const struct level *level) {
  const struct ir_stmt *loop = level->loop;
  s->is_sure &= level->is_sure && !(s->guard && ir_expr_reads(s->guard, level->assigned));
  if (loop->kind != IR_FOR)
    return;
  struct ir_expr *runs = ir_binary(IR_LT, loop->loop.lower, loop->loop.upper);
  s->is_sure &= !ir_expr_may_trap(runs);
  if (!ir_is_int(runs, 1))
    s->guard = ir_both(runs, s->guard);
}

static bool loads_the_same(const struct hoisting *h, struct search *s, const struct level *level) {
  enum interference effect = interference_with(&h->memory, s->stmt, level->writes);
  if (effect == WRITES_NONE)
    return true;
  bool is_promised = effect != WRITES_SURELY && is_independent(level) && s->is_sure;
  /* The promise is about other iterations: it says nothing of this one's own earlier writes. */
  is_promised &= effect != WRITES_BEFORE_LOAD && !s->follows_writes;
  s->follows_writes |= !is_promised;
  return is_promised;
}

static bool is_inside(const struct level *level, const struct ir_stmt *loop) {
  while (level && level->loop != loop)
    level = level->outer;
  return level;
}

/* The variable before TARGET's loop that holds the value of the statement in hand, or null. */
static struct ir_var *earlier_copy(const struct search *s, const struct level *inner,
                                   const struct level *target) {
  enum { MOST_COMPARED = 256 };
  size_t compared = 0;
  IR_EACH_REVERSE (earlier, target->hoisted) {
    if (++compared > MOST_COMPARED)
      break;
    const struct ir_stmt *stmt = earlier->stmt;
    if (stmt->kind == s->stmt->kind && stmt->dest->type == s->stmt->dest->type &&
        ir_expr_equal(operand_of(stmt), operand_of(s->stmt)) &&
        (!earlier->guard || is_inside(inner, earlier->guarded_loop) ||
         (s->is_sure && ir_expr_equal(earlier->guard, s->guard))))
      return stmt->dest;
  }
  return NULL;
}

static bool is_good_place(const struct hoisting *h, const struct ir_stmt *stmt,
                          const struct level *level, const struct ir_expr *guard) {
  if (!level->outer || (stmt->kind == IR_ASSIGN && !guard))
    return true;
  if (!ir_set_has(h->memory.steering, stmt->dest))
    return false;
  return !guard || (h->settle && !(is_independent(level) && is_independent(level->outer)));
}

struct destination {
  struct level *level;
  struct ir_expr *guard;
  struct ir_var *copy;
};

static struct destination destination_of(const struct hoisting *h, const struct ir_stmt *stmt,
                                         struct level *inner) {
  struct destination best = {0};
  struct search s = {.stmt = stmt, .is_sure = true};
  bool is_safe = !ir_expr_may_trap(operand_of(stmt)) &&
                 (stmt->kind == IR_ASSIGN || cannot_fault(&h->memory, stmt));
  for (struct level *level = inner; level && !ir_expr_reads(operand_of(stmt), level->assigned);
       level = level->outer) {
    step_out(&s, level);
    if (stmt->kind == IR_LOAD && !loads_the_same(h, &s, level))
      continue;
    struct destination here = {level, is_safe ? NULL : s.guard, earlier_copy(&s, inner, level)};
    if (here.copy || ((is_safe || s.is_sure) && is_good_place(h, stmt, level, here.guard)))
      best = here;
  }
  return best;
}

static void put_before(struct hoisting *h, struct level *level, struct ir_stmt *stmt,
                       struct ir_expr *guard) {
  struct ir_builder b = {.function = h->function, .list = level->before, .at = stmt->at};
  if (!guard) {
    IR_PUSH(*b.list, stmt);
    level->guard = NULL;
    return;
  }
  if (!level->guard || !ir_expr_equal(level->guard->condition, guard))
    level->guard = ir_emit_if(&b, guard);
  IR_PUSH(level->guard->body, stmt);
  /* Without this, the outer loop would seem to carry the value from one iteration to the next. */
  b.list = &level->guard->orelse;
  if (level->outer)
    ir_emit_assign(&b, stmt->dest, ir_zero(stmt->dest->type));
}

static bool hoist(struct hoisting *h, struct ir_stmt *stmt, struct level *inner) {
  /* Work that may never run is moved only for the sake of analysis. */
  bool is_wanted =
      inner->is_sure || stmt->kind == IR_LOAD || ir_set_has(h->memory.steering, stmt->dest);
  if (!is_wanted || ir_set_has(h->immovable, stmt->dest))
    return false;
  struct destination to = destination_of(h, stmt, inner);
  if (!to.level)
    return false;
  for (struct level *level = inner; level != to.level->outer; level = level->outer)
    ir_set_remove(&level->assigned, stmt->dest);
  if (to.copy) {
    ir_rename(&h->repeats, stmt->dest, ir_ref(to.copy));
  } else {
    struct hoisted *entry = IR_NEW(struct hoisted);
    *entry = (struct hoisted){stmt, to.guard, inner->loop};
    IR_PUSH(to.level->hoisted, entry);
    put_before(h, to.level, stmt, to.guard);
  }
  return h->changed = true;
}

static bool is_movable(const struct ir_stmt *stmt) {
  return (stmt->kind == IR_ASSIGN || (stmt->kind == IR_LOAD && !stmt->load.is_volatile)) &&
         stmt->dest->definition;
}

static bool may_not_finish(struct ir_stmt *stmt) {
  ir_list list = ir_list_of(stmt);
  IR_EACH (inner, ir_flatten(list))
    if (inner->kind == IR_TRAP || inner->kind == IR_CALL)
      return true;
  return ir_jumps_out(list);
}

static void hoist_in(struct hoisting *h, ir_list *list, struct level *level);

static void hoist_inside(struct hoisting *h, struct ir_stmt *stmt, ir_list *before,
                         struct level *level) {
  if (ir_is_loop(stmt)) {
    struct level inner = {.loop = stmt, .outer = level, .before = before, .is_sure = true};
    inner.assigned = ir_assigned(ir_list_of(stmt));
    inner.writes = writes_in(&h->memory, stmt);
    hoist_in(h, &stmt->body, &inner);
    return;
  }
  bool was_sure = level && level->is_sure;
  if (level)
    level->is_sure &= stmt->kind != IR_IF;
  hoist_in(h, &stmt->body, level);
  hoist_in(h, &stmt->orelse, level);
  if (level)
    level->is_sure = was_sure;
}

static void hoist_in(struct hoisting *h, ir_list *list, struct level *level) {
  ir_list old = *list;
  *list = (ir_list){0};
  IR_EACH (stmt, old) {
    IR_EACH (slot, all_expressions(stmt))
      *slot = ir_copy_expr(&h->repeats, *slot);
    if (level && is_movable(stmt) && hoist(h, stmt, level))
      continue;
    hoist_inside(h, stmt, list, level);
    struct ir_stmt *choice = level && stmt->kind == IR_IF ? choice_as_assignment(stmt) : NULL;
    if (choice && hoist(h, choice, level))
      continue;
    IR_PUSH(*list, stmt);
    if (level && level->is_sure && may_not_finish(stmt))
      level->is_sure = false;
  }
}

bool hoist_invariants(struct ir_function *function, const struct ir_region *region, bool settle) {
  ir_index(function);
  struct hoisting h = {.function = function, .settle = settle};
  h.memory = map_memory(function, region);
  h.immovable = read_unassigned(function);
  ir_set_merge(&h.immovable, pinned_variables(function));
  hoist_in(&h, &function->body, NULL);
  return h.changed;
}
