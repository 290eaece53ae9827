/* Prints statements and control flow.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include "ir/walk.h"
#include <string.h>

/* Clang, which most OpenCL compilers are, stops at 256 open brackets of all kinds. */
enum { DEEPEST_OPENCL_NESTING = 200 };

/* Where a jump lands that C's `break` and `continue` cannot make. */
struct label {
  const struct ir_stmt *target;
  enum ir_stmt_kind jump;
  const char *name;
};

static const struct label *find_label(const struct printer *p, const struct ir_stmt *target,
                                      enum ir_stmt_kind jump) {
  IR_EACH (label, p->labels)
    if (label->target == target && label->jump == jump)
      return label;
  return NULL;
}

static const struct label *need_label(struct printer *p, const struct ir_stmt *target,
                                      enum ir_stmt_kind jump) {
  if (!find_label(p, target, jump)) {
    struct label *label = IR_NEW(struct label);
    const char *name = ir_format("%s%zu", jump == IR_BREAK ? "after" : "next", p->labels.count);
    *label = (struct label){target, jump, name};
    IR_PUSH(p->labels, label);
  }
  return find_label(p, target, jump);
}

static void print_label(struct printer *p, const struct ir_stmt *target, enum ir_stmt_kind jump) {
  const struct label *label = find_label(p, target, jump);
  if (label)
    print_line(p, "%s:;", label->name);
}

static void print_jump(struct printer *p, const struct ir_stmt *stmt) {
  bool is_break = stmt->kind == IR_BREAK;
  if (stmt->target == ir_enclosing_loop(stmt) && !find_label(p, stmt->target, stmt->kind))
    print_line(p, is_break ? "break;" : "continue;");
  else
    print_line(p, "goto %s;", need_label(p, stmt->target, stmt->kind)->name);
}

static void print_nested(struct printer *p, ir_list list) {
  if (++p->depth > DEEPEST_OPENCL_NESTING && !is_cuda(p->program))
    refuse(p, "its statements nest more than %d deep", DEEPEST_OPENCL_NESTING);
  print_list(p, list);
  p->depth--;
}

static void print_if(struct printer *p, const struct ir_stmt *stmt) {
  print_line(p, "if (%s) {", expression(p, stmt->condition));
  print_nested(p, stmt->body);
  while (stmt->orelse.count == 1 && stmt->orelse.items[0]->kind == IR_IF) {
    stmt = stmt->orelse.items[0];
    print_line(p, "} else if (%s) {", expression(p, stmt->condition));
    print_nested(p, stmt->body);
  }
  if (stmt->orelse.count) {
    print_line(p, "} else {");
    print_nested(p, stmt->orelse);
  }
  print_line(p, "}");
}

/* ---- Loops ---- */

static void print_loop_hints(struct printer *p, const struct ir_loop_facts *facts) {
  if (p->program->target != OFFRAMP_TARGET_PIPELINE) {
    if (facts->unroll)
      print_line(p, "#pragma unroll %u", facts->unroll);
  } else if (facts->simd || facts->unroll) {
    print_line(p, "#ifdef OFFRAMP_FPGA");
    if (facts->simd)
      print_line(p, "#pragma ivdep");
    if (facts->unroll)
      print_line(p, "#pragma unroll %u", facts->unroll);
    print_line(p, "#endif");
  }
}

static bool is_continued(const struct ir_stmt *loop, bool from_inner_loop) {
  IR_EACH (stmt, ir_flatten(loop->body))
    if (stmt->kind == IR_CONTINUE && stmt->target == loop &&
        (!from_inner_loop || ir_enclosing_loop(stmt) != loop))
      return true;
  return false;
}

/* From after the opening brace.  LAST_TEST, if any, ends each iteration. */
static void print_loop_body(struct printer *p, struct ir_stmt *loop, const char *last_test) {
  p->depth++;
  print_storage(p, loop);
  if (is_continued(loop, !last_test)) {
    /* The braces keep the jumps from passing declarations, which C++ forbids. */
    need_label(p, loop, IR_CONTINUE);
    print_line(p, "{");
    print_nested(p, loop->body);
    print_line(p, "}");
    print_label(p, loop, IR_CONTINUE);
  } else {
    print_list(p, loop->body);
  }
  if (last_test)
    print_line(p, "if (%s) break;", last_test);
  p->depth--;
  print_line(p, "}");
}

static int64_t type_maximum(enum ir_type type) {
  unsigned bits = 8 * ir_type_bytes(type) - ir_is_signed(type);
  return bits >= 63 ? INT64_MAX : ((int64_t)1 << bits) - 1;
}

/* No value of EXPR is further from zero than this, unless it is its type's maximum. */
static int64_t magnitude(struct ir_expr *expr, int effort) {
  enum { MOST_LANES = 1 << 16 };
  expr = resolved(expr);
  int64_t limit = type_maximum(expr->type), result = limit;
  if (expr->kind == IR_INT && expr->integer >= -limit && ir_is_signed(expr->type))
    return expr->integer < 0 ? -expr->integer : expr->integer;
  if (expr->kind != IR_APPLY || !effort)
    return limit;
  enum ir_op op = expr->apply.op;
  struct ir_expr *const *args = expr->apply.args;
  if (op == IR_LANE || op == IR_LANES)
    return MOST_LANES;
  if (op == IR_CONVERT && ir_is_signed(expr->type) && ir_is_integer(args[0]->type) &&
      __builtin_add_overflow(magnitude(args[0], effort - 1), 1, &result))
    return limit;
  /* The larger or smaller of two values is no further out than their sum can be. */
  bool is_bounded = op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_MIN || op == IR_MAX;
  if (is_bounded && ir_is_signed(expr->type)) {
    int64_t a = magnitude(args[0], effort - 1), b = magnitude(args[1], effort - 1);
    if (op == IR_MUL ? __builtin_mul_overflow(a, b, &result)
                     : __builtin_add_overflow(a, b, &result))
      return limit;
  }
  return result < limit ? result : limit;
}

static bool last_step_may_overflow(const struct ir_stmt *loop) {
  enum { EFFORT = 8 };
  int64_t room = type_maximum(loop->dest->type) - magnitude(loop->loop.upper, EFFORT);
  return magnitude(loop->loop.step, EFFORT) - 1 > room;
}

/* Tests before it steps, which costs no more than the plain form and hides nothing about the
   counter from the compiler. */
static void print_careful_for(struct printer *p, struct ir_stmt *loop) {
  const char *counter = variable_name(loop->dest), *step = operand(p, loop->loop.step);
  const char *lower = operand(p, loop->loop.lower), *upper = operand(p, loop->loop.upper);
  const char *type = type_name(p, loop->dest->type);
  print_line(p, "if (%s < %s) {", lower, upper);
  p->depth++;
  print_line(p, "%s %s_last = offramp_last_start_%s(%s, %s);", type, counter, type, upper, step);
  print_loop_hints(p, &loop->loop.facts);
  print_line(p, "for (%s = %s;; %s += %s) {", destination(p, loop), lower, counter, step);
  print_loop_body(p, loop, ir_format("%s >= %s_last", counter, counter));
  p->depth--;
  print_line(p, "}");
}

static void print_for(struct printer *p, struct ir_stmt *loop) {
  if (last_step_may_overflow(loop)) {
    print_careful_for(p, loop);
    return;
  }
  const char *counter = variable_name(loop->dest), *step = expression(p, loop->loop.step);
  const char *lower = expression(p, loop->loop.lower), *upper = operand(p, loop->loop.upper);
  print_loop_hints(p, &loop->loop.facts);
  print_line(p, "for (%s = %s; %s < %s; %s%s) {", destination(p, loop), lower, counter, upper,
             counter, ir_is_int(loop->loop.step, 1) ? "++" : ir_format(" += %s", step));
  print_loop_body(p, loop, NULL);
}

/* ---- The rest ---- */

static void print_assign(struct printer *p, struct ir_stmt *stmt) {
  if (stmt->dest)
    print_result(p, stmt,
                 expression_in(p, stmt->value, space_from(p->instance->origins[stmt->dest->id])));
}

static const char *bare_return(const struct printer *p) {
  return p->function->result == IR_VOID ? "return;" : "return 0;";
}

static void print_return(struct printer *p, const struct ir_stmt *stmt) {
  if (stmt->value)
    print_line(p, "return %s;", expression_in(p, stmt->value, space_from(p->instance->result)));
  else
    print_line(p, "%s", bare_return(p));
}

static const char *give_up(struct printer *p) {
  p->aborted = true;
  return p->stretch ? ir_format("goto aborted%u;", p->stretch) : bare_return(p);
}

void print_abort(struct printer *p, const char *cause) {
  if (is_cuda(p->program)) {
    print_line(p, "__trap();");
    return;
  }
  const char *message = ir_format("%s at %s:%d", cause, p->at.file ? p->at.file : "", p->at.line);
  size_t length = strnlen(message, sizeof((struct offramp_failure *)0)->message);
  p->instance->needs |= OFFRAMP_NEEDS_FAILURE;
  print_line(p, "offramp_fail(failure, %s);", text_literal(message, length));
  print_line(p, "%s", give_up(p));
}

void print_abort_check(struct printer *p) {
  if (is_cuda(p->program))
    return;
  p->instance->needs |= OFFRAMP_NEEDS_FAILURE;
  print_line(p, "if (*failure) %s", give_up(p));
}

/* A single work-item has nobody to wait for. */
static void print_synchronisation(struct printer *p, const char *function) {
  if (p->program->target != OFFRAMP_TARGET_PIPELINE)
    print_line(p, "%s();", function);
}

static void print_statement(struct printer *p, struct ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_ASSIGN:
    print_assign(p, stmt);
    break;
  case IR_LOAD:
    print_load(p, stmt);
    break;
  case IR_STORE:
    print_store(p, stmt);
    break;
  case IR_COPY:
    print_copy(p, stmt);
    break;
  case IR_FILL:
    print_fill(p, stmt);
    break;
  case IR_ATOMIC:
    print_atomic(p, stmt);
    break;
  case IR_ALLOC:
    print_alloc(p, stmt);
    break;
  case IR_CALL:
    print_call(p, stmt);
    break;
  case IR_IF:
    print_if(p, stmt);
    break;
  case IR_FOR:
    print_for(p, stmt);
    break;
  case IR_LOOP:
    print_loop_hints(p, &stmt->loop.facts);
    print_line(p, "for (;;) {");
    print_loop_body(p, stmt, NULL);
    break;
  case IR_BLOCK:
    print_line(p, "{");
    print_nested(p, stmt->body);
    print_line(p, "}");
    break;
  case IR_BREAK:
  case IR_CONTINUE:
    print_jump(p, stmt);
    break;
  case IR_RETURN:
    print_return(p, stmt);
    break;
  case IR_BARRIER:
    print_synchronisation(p, "offramp_barrier");
    break;
  case IR_FENCE:
    print_synchronisation(p, "offramp_fence");
    break;
  case IR_TRAP:
    print_abort(p, "the kernel aborted");
    break;
  }
}

static void print_stretch(struct printer *p, struct ir_stmt *stmt) {
  p->among_barriers = p->aborted = false;
  p->stretch++;
  print_statement(p, stmt);
  if (p->aborted)
    print_line(p, "aborted%u:;", p->stretch);
  p->among_barriers = true;
}

void print_list(struct printer *p, ir_list list) {
  if (list.items == p->function->body.items)
    p->among_barriers = ir_holds(list, IR_BARRIER);
  IR_EACH (stmt, list) {
    if (stmt->at.file)
      p->at = stmt->at;
    if (p->among_barriers && !ir_holds(ir_list_of(stmt), IR_BARRIER))
      print_stretch(p, stmt);
    else
      print_statement(p, stmt);
    print_label(p, stmt, IR_BREAK);
  }
}
