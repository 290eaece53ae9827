/* Checks the types, operands and jumps of a function.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"
#include "ir/format.h"
#include "ir/text.h"
#include "ir/walk.h"

#include <setjmp.h>

struct verifier {
  struct ir_function *function;
  const struct ir_stmt *stmt;
  ir_list enclosing;
  const char *error;
  jmp_buf on_error;
};

static __attribute__((noreturn, format(printf, 2, 3))) void fail(struct verifier *v,
                                                                 const char *format, ...) {
  va_list args;
  va_start(args, format);
  v->error = ir_vformat(format, args);
  va_end(args);
  if (v->stmt)
    v->error = ir_format("'%s' of line %d: %s", ir_stmt_formats[v->stmt->kind].keyword,
                         v->stmt->at.line, v->error);
  longjmp(v->on_error, 1);
}

static void require(struct verifier *v, bool holds, const char *otherwise) {
  if (!holds)
    fail(v, "%s", otherwise);
}

static void check_var(struct verifier *v, const struct ir_var *var) {
  require(v, var, "a variable is missing");
  if (var->id >= v->function->vars.count || v->function->vars.items[var->id] != var)
    fail(v, "%%%s.%u belongs to another function", var->name ? var->name : "", var->id);
}

static bool is_number(enum ir_type type) {
  return ir_is_integer(type) || ir_is_float(type);
}

static bool suits_arithmetic(enum ir_op op, enum ir_type type) {
  switch (op) {
  case IR_MIN:
  case IR_MAX:
    return true;
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_NOT:
    return ir_is_integer(type) || type == IR_BOOL;
  case IR_REM:
  case IR_BYTE_SWAP:
    return ir_is_integer(type);
  default:
    return is_number(type);
  }
}

static bool suits_special(enum ir_op op, enum ir_type result, const enum ir_type args[3]) {
  switch (op) {
  case IR_OFFSET:
    return result == IR_PTR && args[0] == IR_PTR && args[1] == IR_I64;
  case IR_SELECT:
    return args[0] == IR_BOOL && args[1] == result && args[2] == result;
  case IR_CONVERT:
    return !(result == IR_PTR && ir_is_float(args[0])) &&
           !(args[0] == IR_PTR && ir_is_float(result));
  case IR_BITCAST:
    return ir_type_bytes(result) == ir_type_bytes(args[0]);
  case IR_LDEXP:
    return ir_is_float(result) && args[0] == result && args[1] == IR_I32;
  case IR_ILOGB:
    return result == IR_I32 && ir_is_float(args[0]);
  case IR_SHUFFLE_XOR:
    return args[0] == result && args[1] == IR_I32;
  default:
    return result == IR_I32 && (args[0] == IR_U32 || args[0] == IR_U64);
  }
}

static bool is_well_typed(enum ir_op op, enum ir_type result, const enum ir_type args[3]) {
  bool uniform = true;
  for (unsigned i = 0; i < ir_op_operands(op); i++)
    uniform &= args[i] == result;
  switch (ir_op_class_of(op)) {
  case IR_CLASS_ARITHMETIC:
    return uniform && suits_arithmetic(op, result);
  case IR_CLASS_SHIFT:
    return ir_is_integer(result) && args[0] == result && ir_is_integer(args[1]);
  case IR_CLASS_COMPARE:
    return result == IR_BOOL && args[0] == args[1];
  case IR_CLASS_MATH:
    return uniform && ir_is_float(result);
  case IR_CLASS_POSITION:
    return result == IR_I32;
  default:
    return suits_special(op, result, args);
  }
}

static void require_lanes(struct verifier *v, const char *what) {
  if (v->function->kind == IR_FUNCTION_HOST || v->function->kind == IR_FUNCTION_REGION)
    fail(v, "'%s' is outside device code", what);
}

static enum ir_type check_expr(struct verifier *v, const struct ir_expr *expr);

static void check_application(struct verifier *v, const struct ir_expr *expr) {
  enum ir_op op = expr->apply.op;
  enum ir_type args[3] = {IR_VOID};
  for (unsigned i = 0; i < ir_op_operands(op); i++)
    args[i] = check_expr(v, expr->apply.args[i]);
  if (!is_well_typed(op, expr->type, args))
    fail(v, "%s.%s cannot take (%s, %s, %s)", ir_op_name(op), ir_type_name(expr->type),
         ir_type_name(args[0]), ir_type_name(args[1]), ir_type_name(args[2]));
  if (op == IR_SHUFFLE_XOR || ir_op_class_of(op) == IR_CLASS_POSITION)
    require_lanes(v, ir_op_name(op));
  if (op == IR_SHUFFLE_XOR)
    require(v, v->stmt->kind == IR_ASSIGN && v->stmt->value == expr,
            "a shuffle is not the whole value of an assignment");
}

static enum ir_type check_expr(struct verifier *v, const struct ir_expr *expr) {
  require(v, expr, "an operand is missing");
  require(v, expr->type != IR_VOID, "an expression is void");
  switch (expr->kind) {
  case IR_INT:
    require(v, ir_is_int(ir_int(expr->type, expr->integer), expr->integer),
            "an integer constant does not fit its type");
    break;
  case IR_FLOAT:
    require(v, ir_is_float(expr->type), "a floating constant has no floating type");
    break;
  case IR_STRING:
  case IR_SYMBOL:
    require(v, expr->type == IR_PTR, "an address is not a ptr");
    break;
  case IR_VAR:
    check_var(v, expr->var);
    require(v, expr->type == expr->var->type, "a variable is read in another type");
    break;
  case IR_APPLY:
    check_application(v, expr);
    break;
  }
  return expr->type;
}

static void check_typed(struct verifier *v, const struct ir_expr *expr, enum ir_type type,
                        const char *role) {
  if (check_expr(v, expr) != type)
    fail(v, "the %s is %s, not %s", role, ir_type_name(expr->type), ir_type_name(type));
}

/* A type of IR_VOID asks for no expression. */
static void check_optional(struct verifier *v, const struct ir_expr *expr, enum ir_type type,
                           const char *role) {
  if (expr || type != IR_VOID)
    check_typed(v, expr, type, role);
}

static void check_alignment(struct verifier *v, unsigned align) {
  require(v, align && !(align & (align - 1)), "the alignment is not a power of two");
}

static void check_memory(struct verifier *v, const struct ir_memory *memory) {
  check_typed(v, memory->address, IR_PTR, "address");
  check_alignment(v, memory->align);
}

static void check_dest(struct verifier *v, const struct ir_stmt *stmt) {
  bool needed = stmt->kind == IR_ASSIGN || stmt->kind == IR_LOAD || stmt->kind == IR_ALLOC ||
                stmt->kind == IR_FOR;
  bool allowed = needed || stmt->kind == IR_CALL ||
                 (stmt->kind == IR_ATOMIC && stmt->atomic.op != IR_ATOMIC_STORE);
  require(v, allowed || !stmt->dest, "it has no result to assign");
  if (needed || stmt->dest)
    check_var(v, stmt->dest);
}

static void check_atomic(struct verifier *v, const struct ir_stmt *stmt) {
  enum ir_atomic_op op = stmt->atomic.op;
  enum ir_type type = stmt->atomic.type;
  check_memory(v, &stmt->atomic.memory);
  check_optional(v, stmt->atomic.value, op == IR_ATOMIC_LOAD ? IR_VOID : type, "value");
  check_optional(v, stmt->atomic.expected, op == IR_ATOMIC_COMPARE_EXCHANGE ? type : IR_VOID,
                 "expected value");
  require(v, !stmt->dest || stmt->dest->type == type, "the result has another type");
  bool only_moves = op == IR_ATOMIC_LOAD || op == IR_ATOMIC_STORE || op == IR_ATOMIC_EXCHANGE;
  require(v,
          only_moves ? type != IR_VOID
                     : ir_is_integer(type) || (op == IR_ATOMIC_ADD && ir_is_float(type)),
          "the operation does not suit its type");
}

static void check_facts(struct verifier *v, const struct ir_loop_facts *facts) {
  IR_EACH (reduction, facts->reductions) {
    check_var(v, reduction->var);
    require(v, reduction->var->type == (reduction->count ? IR_PTR : reduction->type),
            "a reduction's variable has the wrong type");
    if (reduction->count)
      require(v, ir_is_integer(check_expr(v, reduction->count)), "a count is not an integer");
  }
}

/* After the body, whose variables are then known to be this function's. */
static void check_for(struct verifier *v, const struct ir_stmt *loop) {
  enum ir_type type = loop->dest->type;
  require(v, type == IR_I32 || type == IR_I64, "the counter is neither i32 nor i64");
  check_typed(v, loop->loop.lower, type, "lower bound");
  check_typed(v, loop->loop.upper, type, "upper bound");
  check_typed(v, loop->loop.step, type, "step");
  require(v, loop->loop.step->kind != IR_INT || loop->loop.step->integer > 0,
          "the step is not positive");
  struct ir_set assigned = ir_assigned(loop->body);
  require(v, !ir_set_has(assigned, loop->dest), "the body assigns the counter");
  ir_set_add(&assigned, loop->dest);
  require(v,
          !ir_expr_reads(loop->loop.upper, assigned) && !ir_expr_reads(loop->loop.step, assigned),
          "the loop changes its upper bound or its step");
}

static void check_jump(struct verifier *v, const struct ir_stmt *jump) {
  IR_EACH_REVERSE (outer, v->enclosing)
    if (outer == jump->target) {
      require(v, ir_is_loop(outer) || (outer->kind == IR_BLOCK && jump->kind == IR_BREAK),
              "the target is the wrong kind of statement");
      return;
    }
  fail(v, "the target does not enclose it");
}

static void check_operands(struct verifier *v, const struct ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_ASSIGN:
    check_typed(v, stmt->value, stmt->dest->type, "value");
    break;
  case IR_LOAD:
    check_memory(v, &stmt->load);
    break;
  case IR_STORE:
    check_memory(v, &stmt->store.to);
    check_expr(v, stmt->store.value);
    break;
  case IR_COPY:
    check_memory(v, &stmt->copy.to);
    check_memory(v, &stmt->copy.from);
    check_typed(v, stmt->copy.bytes, IR_I64, "size");
    break;
  case IR_FILL:
    check_memory(v, &stmt->fill.to);
    check_typed(v, stmt->fill.byte, IR_U8, "byte");
    check_typed(v, stmt->fill.bytes, IR_I64, "size");
    break;
  case IR_ATOMIC:
    check_atomic(v, stmt);
    break;
  case IR_ALLOC:
    require(v, stmt->dest->type == IR_PTR, "the result is not a ptr");
    check_alignment(v, stmt->alloc.align);
    if (stmt->alloc.bytes || v->function->kind != IR_FUNCTION_KERNEL)
      check_typed(v, stmt->alloc.bytes, IR_I64, "size");
    break;
  case IR_CALL:
    require(v, stmt->call.callee && stmt->call.callee->kind != IR_SYMBOL_VARIABLE,
            "the callee is not a function");
    for (size_t i = 0; i < stmt->call.args.count; i++)
      check_expr(v, stmt->call.args.items[i]);
    break;
  case IR_IF:
    check_typed(v, stmt->condition, IR_BOOL, "condition");
    break;
  case IR_FOR:
    check_for(v, stmt);
    break;
  case IR_BREAK:
  case IR_CONTINUE:
    check_jump(v, stmt);
    break;
  case IR_RETURN:
    require(v, v->function->kind != IR_FUNCTION_REGION, "a region cannot return");
    check_optional(v, stmt->value, v->function->result, "value");
    break;
  case IR_BARRIER:
    require_lanes(v, "barrier");
    break;
  case IR_LOOP:
  case IR_BLOCK:
  case IR_FENCE:
  case IR_TRAP:
    break;
  }
}

static void check_list(struct verifier *v, ir_list list) {
  IR_EACH (stmt, list) {
    IR_PUSH(v->enclosing, stmt);
    check_list(v, stmt->body);
    check_list(v, stmt->orelse);
    v->enclosing.count--;
    v->stmt = stmt;
    require(v, ir_has_body(stmt) || !stmt->body.count, "it cannot have a body");
    require(v, stmt->kind == IR_IF || !stmt->orelse.count, "it cannot have an else");
    check_dest(v, stmt);
    check_operands(v, stmt);
    if (ir_is_loop(stmt))
      check_facts(v, &stmt->loop.facts);
  }
}

static void check_variables(struct verifier *v) {
  IR_EACH (var, v->function->vars) {
    check_var(v, var);
    require(v, var->type != IR_VOID, "a variable is void");
  }
  struct ir_set params = {0};
  IR_EACH (param, v->function->params) {
    check_var(v, param);
    require(v, !ir_set_has(params, param), "a parameter is listed twice");
    ir_set_add(&params, param);
  }
  require(v, !v->function->context || ir_set_has(params, v->function->context),
          "the context is not a parameter");
}

const char *ir_verify(struct ir_function *function) {
  struct verifier *v = IR_NEW(struct verifier);
  v->function = function;
  if (setjmp(v->on_error))
    return v->error;
  check_variables(v);
  check_list(v, function->body);
  return NULL;
}
