/* Making statements.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"

struct ir_builder ir_inside(const struct ir_builder *b, ir_list *list) {
  struct ir_builder inside = *b;
  inside.list = list;
  return inside;
}

struct ir_stmt *ir_emit(struct ir_builder *b, enum ir_stmt_kind kind) {
  struct ir_stmt *stmt = IR_NEW(struct ir_stmt);
  stmt->kind = kind;
  stmt->at = b->at;
  IR_PUSH(*b->list, stmt);
  return stmt;
}

void ir_append(struct ir_builder *b, ir_list statements) {
  IR_EACH (stmt, statements)
    IR_PUSH(*b->list, stmt);
}

struct ir_stmt *ir_emit_assign(struct ir_builder *b, struct ir_var *dest, struct ir_expr *value) {
  struct ir_stmt *stmt = ir_emit(b, IR_ASSIGN);
  stmt->dest = dest;
  stmt->value = value;
  return stmt;
}

struct ir_expr *ir_let(struct ir_builder *b, const char *name, struct ir_expr *value) {
  if (value->kind == IR_INT || value->kind == IR_FLOAT)
    return value;
  return ir_ref(ir_emit_assign(b, ir_new_var(b->function, value->type, name), value)->dest);
}

static struct ir_memory aligned_memory(struct ir_expr *address, enum ir_type type) {
  return (struct ir_memory){.address = address, .align = ir_type_bytes(type)};
}

struct ir_expr *ir_emit_load(struct ir_builder *b, enum ir_type type, struct ir_expr *address) {
  struct ir_stmt *stmt = ir_emit(b, IR_LOAD);
  stmt->dest = ir_new_var(b->function, type, NULL);
  stmt->load = aligned_memory(address, type);
  return ir_ref(stmt->dest);
}

struct ir_stmt *ir_emit_store(struct ir_builder *b, struct ir_expr *address,
                              struct ir_expr *value) {
  struct ir_stmt *stmt = ir_emit(b, IR_STORE);
  stmt->store.to = aligned_memory(address, value->type);
  stmt->store.value = value;
  return stmt;
}

struct ir_expr *ir_emit_alloc(struct ir_builder *b, const char *name, enum ir_space space,
                              struct ir_expr *bytes, unsigned align) {
  struct ir_stmt *stmt = ir_emit(b, IR_ALLOC);
  stmt->dest = ir_new_var(b->function, IR_PTR, name);
  stmt->dest->space = space;
  stmt->alloc.bytes = bytes ? ir_convert(IR_I64, bytes) : NULL;
  stmt->alloc.align = align;
  return ir_ref(stmt->dest);
}

struct ir_expr *ir_emit_library_call(struct ir_builder *b, enum ir_type result, const char *name,
                                     ...) {
  struct ir_stmt *stmt = ir_emit(b, IR_CALL);
  stmt->call.callee = ir_symbol_for(b->unit, name, IR_SYMBOL_LIBRARY);
  va_list args;
  va_start(args, name);
  for (struct ir_expr *arg; (arg = va_arg(args, struct ir_expr *));)
    IR_PUSH(stmt->call.args, arg);
  va_end(args);
  if (result == IR_VOID)
    return NULL;
  stmt->dest = ir_new_var(b->function, result, NULL);
  return ir_ref(stmt->dest);
}

struct ir_stmt *ir_emit_if(struct ir_builder *b, struct ir_expr *condition) {
  struct ir_stmt *stmt = ir_emit(b, IR_IF);
  stmt->condition = condition;
  return stmt;
}

struct ir_stmt *ir_emit_for(struct ir_builder *b, const char *name, struct ir_expr *lower,
                            struct ir_expr *upper, struct ir_expr *step) {
  struct ir_stmt *stmt = ir_emit(b, IR_FOR);
  stmt->dest = ir_new_var(b->function, lower->type, name);
  stmt->loop.lower = lower;
  stmt->loop.upper = upper;
  stmt->loop.step = step ? step : ir_int(lower->type, 1);
  return stmt;
}

struct ir_stmt *ir_emit_jump(struct ir_builder *b, enum ir_stmt_kind kind, struct ir_stmt *target) {
  struct ir_stmt *stmt = ir_emit(b, kind);
  stmt->target = target;
  return stmt;
}

void ir_become_assign(struct ir_stmt *stmt, struct ir_var *dest, struct ir_expr *value) {
  *stmt = (struct ir_stmt){.kind = IR_ASSIGN, .at = stmt->at, .dest = dest, .value = value};
}

void ir_append_rewritten(struct ir_builder b, ir_list list, ir_rewriter *rewrite, void *data) {
  IR_EACH (stmt, list) {
    b.at = stmt->at;
    ir_list body = stmt->body, orelse = stmt->orelse;
    if (!body.count && !orelse.count) {
      rewrite(data, &b, stmt);
      continue;
    }
    stmt->body = stmt->orelse = (ir_list){0};
    ir_append_rewritten(ir_inside(&b, &stmt->body), body, rewrite, data);
    ir_append_rewritten(ir_inside(&b, &stmt->orelse), orelse, rewrite, data);
    IR_PUSH(*b.list, stmt);
  }
}
