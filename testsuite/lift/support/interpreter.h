/* Runs integer kernel IR, strictly: it stops at whatever the IR leaves undefined.
   SPDX-License-Identifier: GPL-3.0-or-later

   An unassigned variable and a signed overflow give poison.  Computing with poison is harmless,
   but storing it, branching on it or following it is undefined. */
#ifndef OFFRAMP_TEST_INTERPRETER_H
#define OFFRAMP_TEST_INTERPRETER_H

#include "ir/build.h"
#include "ir/flow.h"
#include "ir/walk.h"
#include <stdlib.h>
#include <string.h>

enum { MEMORY_START = 4096, MEMORY_BYTES = 512, MOST_VARIABLES = 1 << 14 };

struct value {
  __int128 number;
  bool is_defined;
};

struct machine {
  struct value variables[MOST_VARIABLES];
  unsigned char memory[MEMORY_BYTES];
  long fuel;
  bool is_strict;      /* as in C, where making poison is undefined already */
  const char *stopped; /* why, if the run did not end properly */
  const struct ir_stmt *jump;
};

static struct value wrap(enum ir_type type, __int128 number) {
  if (type == IR_BOOL)
    return (struct value){number != 0, true};
  unsigned spare = 128 - 8 * ir_type_bytes(type);
  unsigned __int128 top = (unsigned __int128)number << spare;
  return (struct value){ir_is_signed(type) ? (__int128)top >> spare : (__int128)(top >> spare),
                        true};
}

static __int128 compute(struct machine *m, enum ir_op op, __int128 a, __int128 b) {
  if ((op == IR_DIV || op == IR_REM) && b == 0) {
    m->stopped = "division by zero";
    return 0;
  }
  switch (op) {
  case IR_ADD:
  case IR_OFFSET:
    return a + b;
  case IR_SUB:
    return a - b;
  case IR_MUL:
    return (__int128)((unsigned __int128)a * (unsigned __int128)b);
  case IR_DIV:
    return a / b;
  case IR_REM:
    return a % b;
  case IR_NEG:
    return -a;
  case IR_MIN:
    return a < b ? a : b;
  case IR_MAX:
    return a > b ? a : b;
  case IR_AND:
    return a & b;
  case IR_OR:
    return a | b;
  case IR_XOR:
    return a ^ b;
  case IR_NOT:
    return ~a;
  case IR_EQ:
    return a == b;
  case IR_NE:
    return a != b;
  case IR_LT:
    return a < b;
  case IR_LE:
    return a <= b;
  case IR_GT:
    return a > b;
  case IR_GE:
    return a >= b;
  case IR_CONVERT:
    return a;
  default:
    abort();
  }
}

static struct value evaluate(struct machine *m, const struct ir_expr *expr) {
  if (expr->kind == IR_INT)
    return wrap(expr->type, expr->integer);
  if (expr->kind == IR_VAR)
    return m->variables[expr->var->id];
  enum ir_op op = expr->apply.op;
  struct value a = evaluate(m, expr->apply.args[0]), b = {1, true};
  if (op == IR_SELECT)
    return a.is_defined ? evaluate(m, expr->apply.args[a.number ? 1 : 2]) : a;
  if (ir_op_operands(op) > 1)
    b = evaluate(m, expr->apply.args[1]);
  if ((op == IR_DIV || op == IR_REM) && !b.is_defined && ir_expr_may_trap(expr))
    m->stopped = "division by poison";
  if (!a.is_defined || !b.is_defined)
    return (struct value){0};
  __int128 exact =
      op == IR_NOT && expr->type == IR_BOOL ? !a.number : compute(m, op, a.number, b.number);
  struct value result = wrap(expr->type, exact);
  result.is_defined = result.number == exact || op == IR_CONVERT || !ir_is_signed(expr->type);
  bool strays = op == IR_OFFSET &&
                (result.number < MEMORY_START || result.number > MEMORY_START + MEMORY_BYTES);
  if (m->is_strict && (!result.is_defined || strays))
    m->stopped = "overflow";
  return result;
}

static __int128 need(struct machine *m, const struct ir_expr *expr) {
  struct value value = evaluate(m, expr);
  if (!value.is_defined)
    m->stopped = "use of poison";
  return value.number;
}

static unsigned char *reach(struct machine *m, const struct ir_expr *address, enum ir_type type) {
  __int128 at = need(m, address) - MEMORY_START;
  if (at >= 0 && at + ir_type_bytes(type) <= MEMORY_BYTES)
    return m->memory + at;
  m->stopped = "fault";
  return m->memory;
}

static void run_list(struct machine *m, ir_list list);

/* Runs the body of a loop or a block once, and says whether a loop would go on. */
static bool run_body(struct machine *m, const struct ir_stmt *stmt) {
  if (--m->fuel < 0)
    m->stopped = "no end";
  run_list(m, stmt->body);
  bool goes_on = !m->jump || (m->jump->target == stmt && m->jump->kind == IR_CONTINUE);
  if (m->jump && m->jump->target == stmt)
    m->jump = NULL;
  return goes_on && !m->stopped;
}

static void run_for(struct machine *m, const struct ir_stmt *loop) {
  struct value *counter = &m->variables[loop->dest->id];
  *counter = (struct value){need(m, loop->loop.lower), true};
  while (counter->number < need(m, loop->loop.upper) && run_body(m, loop))
    counter->number += need(m, loop->loop.step);
  counter->is_defined = false;
}

static void run_statement(struct machine *m, const struct ir_stmt *stmt) {
  int64_t bits = 0;
  switch (stmt->kind) {
  case IR_ASSIGN:
    m->variables[stmt->dest->id] = evaluate(m, stmt->value);
    break;
  case IR_LOAD:
    memcpy(&bits, reach(m, stmt->load.address, stmt->dest->type), ir_type_bytes(stmt->dest->type));
    m->variables[stmt->dest->id] = wrap(stmt->dest->type, bits);
    break;
  case IR_STORE:
    bits = (int64_t)need(m, stmt->store.value);
    memcpy(reach(m, stmt->store.to.address, stmt->store.value->type), &bits,
           ir_type_bytes(stmt->store.value->type));
    break;
  case IR_IF:
    run_list(m, need(m, stmt->condition) ? stmt->body : stmt->orelse);
    break;
  case IR_FOR:
    run_for(m, stmt);
    break;
  case IR_LOOP:
  case IR_BLOCK:
    while (run_body(m, stmt) && stmt->kind == IR_LOOP)
      continue;
    break;
  case IR_BREAK:
  case IR_CONTINUE:
    m->jump = stmt;
    break;
  default:
    abort();
  }
}

static void run_list(struct machine *m, ir_list list) {
  for (size_t i = 0; i < list.count && !m->jump && !m->stopped; i++)
    run_statement(m, list.items[i]);
}

static void run_graph(struct machine *m, const struct ir_node *node) {
  while (node && !m->stopped) {
    if (--m->fuel < 0)
      m->stopped = "no end";
    run_list(m, node->body);
    node = node->next[node->condition && !need(m, node->condition)];
  }
}

#endif
