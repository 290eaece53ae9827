/* Drops needless jumps, blocks and branches.
   SPDX-License-Identifier: GPL-3.0-or-later

   Lists are rewritten from their ends, knowing where control goes on from there.  A jump to that
   very place is needless, and so is a BLOCK that no jump leaves. */
#include "ir/build.h"
#include "ir/flow.h"
#include "ir/walk.h"

/* The jump that leads straight to some point of the function. */
struct place {
  enum ir_stmt_kind kind;
  struct ir_stmt *target;
};

/* A statement around the list that is being rewritten. */
struct frame {
  struct ir_stmt *stmt;
  struct place after;
  bool is_left, is_continued;
  struct frame *outer;
  bool *changed;
};

struct ir_expr *ir_negate(struct ir_expr *condition) {
  static const enum ir_op opposites[IR_OP_COUNT] = {
      [IR_EQ] = IR_NE, [IR_NE] = IR_EQ, [IR_LT] = IR_GE,
      [IR_GE] = IR_LT, [IR_GT] = IR_LE, [IR_LE] = IR_GT};
  if (ir_applies_class(condition, IR_CLASS_COMPARE)) {
    enum ir_op op = condition->apply.op;
    struct ir_expr *const *args = condition->apply.args;
    if (op == IR_EQ || op == IR_NE || !ir_is_float(args[0]->type))
      return ir_binary(opposites[op], args[0], args[1]);
  }
  return ir_unary(IR_NOT, condition);
}

static bool goes_elsewhere(const struct ir_stmt *stmt) {
  return ir_is_jump(stmt) || stmt->kind == IR_RETURN || stmt->kind == IR_TRAP;
}

bool ir_falls_through(ir_list list) {
  const struct ir_stmt *last = ir_last(list);
  if (last && last->kind == IR_IF)
    return ir_falls_through(last->orelse) || ir_falls_through(last->body);
  return !last || !goes_elsewhere(last);
}

static bool same_place(struct place a, struct place b) {
  return a.kind == b.kind && a.target == b.target;
}

static struct frame *frame_of(struct frame *frame, const struct ir_stmt *stmt) {
  while (frame->stmt != stmt)
    frame = frame->outer;
  return frame;
}

static struct place destination(struct frame *frame, const struct ir_stmt *jump) {
  return jump->kind == IR_BREAK ? frame_of(frame, jump->target)->after
                                : (struct place){IR_CONTINUE, jump->target};
}

/* Spells JUMP as the `break` of a loop if that leads to PLACE. */
static void aim(struct frame *frame, struct ir_stmt *jump, struct place place) {
  for (struct frame *f = frame; f->stmt != place.target; f = f->outer)
    if (ir_is_loop(f->stmt) && same_place(f->after, place)) {
      place = (struct place){IR_BREAK, f->stmt};
      break;
    }
  *frame->changed |= jump->kind != place.kind || jump->target != place.target;
  jump->kind = place.kind;
  jump->target = place.target;
  struct frame *target = frame_of(frame, place.target);
  *(place.kind == IR_BREAK ? &target->is_left : &target->is_continued) = true;
}

static void swap_arms(struct ir_stmt *choice) {
  ir_list body = choice->body;
  choice->body = choice->orelse;
  choice->orelse = body;
  choice->condition = ir_negate(choice->condition);
}

static void push_reversed(ir_list *to, ir_list list) {
  IR_EACH_REVERSE (stmt, list)
    IR_PUSH(*to, stmt);
}

/* A list on its way from PENDING, last statement first, to DONE, which is in reverse. */
struct rewrite {
  struct frame *frame;
  ir_list pending, done;
  struct place end;  /* where the list goes on from its end */
  struct place next; /* and from the statement in hand; no target if no jump leads there */
};

static void tidy_list(struct frame *frame, ir_list *list, struct place end);

static void keep(struct rewrite *r, struct ir_stmt *stmt) {
  IR_PUSH(r->done, stmt);
  r->next.target = NULL;
}

/* Keeps statements that are tidy already. */
static void keep_all(struct rewrite *r, ir_list list) {
  *r->frame->changed = true;
  IR_EACH_REVERSE (stmt, list)
    keep(r, stmt);
}

static void drop_unreachable(struct rewrite *r) {
  *r->frame->changed |= r->done.count > 0;
  r->done.count = 0;
}

static void tidy_jump(struct rewrite *r, struct ir_stmt *jump) {
  drop_unreachable(r);
  r->next = destination(r->frame, jump);
  if (same_place(r->next, r->end)) {
    *r->frame->changed = true;
    return;
  }
  aim(r->frame, jump, r->next);
  IR_PUSH(r->done, jump);
}

static bool ends_by_jumping_to(struct frame *frame, ir_list list, struct place place) {
  const struct ir_stmt *last = ir_last(list);
  return last && ir_is_jump(last) && same_place(destination(frame, last), place);
}

/* Makes `if (c) { A; continue; } B` into `if (c) A else B`, for the next round to finish. */
static bool takes_rest_as_arm(struct rewrite *r, struct ir_stmt *choice) {
  if (!r->done.count || choice->mode == IR_MODE_SINGLE ||
      !ends_by_jumping_to(r->frame, choice->body, r->end) || goes_elsewhere(r->done.items[0]))
    return false;
  tidy_list(r->frame, &choice->body, r->end);
  tidy_list(r->frame, &choice->orelse, r->next);
  push_reversed(&choice->orelse, r->done);
  drop_unreachable(r);
  keep(r, choice);
  return true;
}

/* Leaves only an arm that goes elsewhere in CHOICE, and returns the other. */
static ir_list split_off_arm(struct ir_stmt *choice) {
  ir_list other = {0};
  bool body_leaves = !ir_falls_through(choice->body);
  bool orelse_leaves = !ir_falls_through(choice->orelse);
  if (choice->mode == IR_MODE_SINGLE || !(body_leaves || orelse_leaves))
    return other;
  if (!body_leaves || (orelse_leaves && choice->orelse.count < choice->body.count))
    swap_arms(choice);
  other = choice->orelse;
  choice->orelse = (ir_list){0};
  return other;
}

static void tidy_choice(struct rewrite *r, struct ir_stmt *choice) {
  if (choice->condition->kind == IR_INT && choice->mode != IR_MODE_SINGLE) {
    *r->frame->changed = true;
    IR_EACH (stmt, choice->condition->integer ? choice->body : choice->orelse)
      IR_PUSH(r->pending, stmt);
    return;
  }
  if (takes_rest_as_arm(r, choice))
    return;
  tidy_list(r->frame, &choice->body, r->next);
  tidy_list(r->frame, &choice->orelse, r->next);
  if (!choice->body.count && !choice->orelse.count) {
    *r->frame->changed = true;
    return;
  }
  if (!choice->body.count)
    swap_arms(choice);
  ir_list other = split_off_arm(choice);
  if (other.count)
    keep_all(r, other);
  keep(r, choice);
}

static void tidy_compound(struct rewrite *r, struct ir_stmt *stmt) {
  struct frame frame = {.stmt = stmt, .outer = r->frame, .changed = r->frame->changed};
  frame.after = r->next.target ? r->next : (struct place){IR_BREAK, stmt};
  tidy_list(&frame, &stmt->body,
            ir_is_loop(stmt) ? (struct place){IR_CONTINUE, stmt} : frame.after);
  if (stmt->kind == IR_LOOP && !frame.is_continued && !ir_falls_through(stmt->body)) {
    stmt->kind = IR_BLOCK;
    *frame.changed = true;
  }
  if (stmt->kind == IR_BLOCK && !frame.is_left && stmt->mode != IR_MODE_SINGLE) {
    keep_all(r, stmt->body);
  } else if (stmt->kind != IR_LOOP && !stmt->body.count) {
    *frame.changed = true;
  } else {
    if (stmt->kind == IR_LOOP && !frame.is_left)
      drop_unreachable(r);
    keep(r, stmt);
  }
}

static void tidy_list(struct frame *frame, ir_list *list, struct place end) {
  struct rewrite r = {.frame = frame, .end = end, .next = end};
  r.pending = ir_slice(*list, 0, list->count);
  while (r.pending.count) {
    struct ir_stmt *stmt = r.pending.items[--r.pending.count];
    if (ir_is_jump(stmt)) {
      tidy_jump(&r, stmt);
    } else if (stmt->kind == IR_IF) {
      tidy_choice(&r, stmt);
    } else if (stmt->kind == IR_BLOCK || ir_is_loop(stmt)) {
      tidy_compound(&r, stmt);
    } else {
      if (goes_elsewhere(stmt))
        drop_unreachable(&r);
      keep(&r, stmt);
    }
  }
  *list = (ir_list){0};
  push_reversed(list, r.done);
}

bool ir_tidy_flow(struct ir_function *function) {
  enum { MAX_ROUNDS = 8 };
  bool changed = true;
  int round = 0;
  for (; changed && round < MAX_ROUNDS; round++) {
    changed = false;
    struct frame top = {.changed = &changed};
    tidy_list(&top, &function->body, (struct place){IR_BREAK, NULL});
  }
  return round > 1;
}
