/* Host code for the types, expressions and memory references of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/host.h"

#include "gcc/generate/isolate.h"
#include "gcc/plugin.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace offramp {
namespace {

tree real_constant(tree type, long double value) {
  if (!__builtin_isfinite(value)) {
    tree bits = build_int_cstu(host_type(IR_U64), ir_double_bits(static_cast<double>(value)));
    return fold_convert(type, reinterpret_as(double_type_node, bits));
  }
  REAL_VALUE_TYPE real;
  real_from_string3(&real, ir_format("%La", value), TYPE_MODE(type));
  return build_real(type, real);
}

tree symbol_address(const ir_symbol *symbol) {
  tree decl = declaration_of(symbol);
  if (!decl)
    ir_internal_error("host code takes the address of the unknown '%s'", symbol->name);
  return VAR_P(decl) ? isolated_address(decl) : address_of(decl);
}

tree converted(tree type, tree value) {
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return is_nonzero(value);
  if (INTEGRAL_TYPE_P(type) && SCALAR_FLOAT_TYPE_P(TREE_TYPE(value)))
    return fold_build1(FIX_TRUNC_EXPR, type, value);
  if (POINTER_TYPE_P(type) != POINTER_TYPE_P(TREE_TYPE(value)))
    value = fold_convert(sizetype, value);
  return fold_convert(type, value);
}

tree choice(tree condition, tree a, tree b) {
  return build3(COND_EXPR, TREE_TYPE(a), condition, a, b);
}

/* Without trapping math, GCC takes a conversion to an integer and back for trunc, which can give
   -0.  It may see such a pair only after its own rewrites, so each way back says what 0 gives. */
tree exactly_converted(tree type, tree integer) {
  integer = save_expr(integer);
  return choice(is_nonzero(integer), fold_convert(type, integer), build_zero_cst(type));
}

/* A or B, whichever lies beyond the other as ORDER says; B if neither does.  With SKIPS_NAN, a
   number wins over a NaN.  Written out, unlike a call of fmax, this becomes vector code. */
tree extreme(tree_code order, tree a, tree b, bool skips_nan) {
  tree type = TREE_TYPE(a);
  if (!SCALAR_FLOAT_TYPE_P(type))
    return fold_build2(order == LT_EXPR ? MIN_EXPR : MAX_EXPR, type, a, b);
  a = save_expr(a);
  b = save_expr(b);
  tree takes_a = build2(order, boolean_type_node, a, b);
  if (skips_nan)
    takes_a = build2(BIT_IOR_EXPR, boolean_type_node, takes_a,
                     build2(UNORDERED_EXPR, boolean_type_node, b, b));
  return choice(takes_a, a, b);
}

/* The three precisions of a function of <math.h>. */
struct math_family {
  built_in_function f32, f64, f80;
};

math_family family_of(ir_op op) {
#define FAMILY(name)                                                                               \
  case IR_##name:                                                                                  \
    return {BUILT_IN_##name##F, BUILT_IN_##name, BUILT_IN_##name##L};
#define IF_MATH(name) FAMILY(name)
#define IF_ARITHMETIC(name)
#define IF_SHIFT(name)
#define IF_COMPARE(name)
#define IF_SPECIAL(name)
#define IF_POSITION(name)
#define IR_OP(name, text, operands, class_) IF_##class_(name)
  switch (op) {
#include "ir/ops.def"
    FAMILY(LDEXP)
    FAMILY(ILOGB)
  default:
    ir_internal_error("host code cannot evaluate '%s'", ir_op_name(op));
  }
}

/* GCC's own declaration says that the function may write errno, whatever the caller's options. */
tree without_errno(built_in_function function) {
  static std::map<built_in_function, tree> declared;
  tree &decl = declared[function];
  if (!decl) {
    decl = keep_alive(copy_node(builtin_decl_explicit(function)));
    TREE_READONLY(decl) = 1;
    DECL_PURE_P(decl) = 0;
  }
  return decl;
}

tree call_math(location_t at, const ir_expr *expr, tree *args) {
  math_family family = family_of(expr->apply.op);
  ir_type type = expr->apply.args[0]->type;
  tree function = without_errno(type == IR_F32   ? family.f32
                                : type == IR_F64 ? family.f64
                                                 : family.f80);
  return build_call_expr_loc_array(at, function, ir_op_operands(expr->apply.op), args);
}

tree swapped_bytes(location_t at, tree value) {
  static const built_in_function by_size[] = {BUILT_IN_BSWAP16, BUILT_IN_BSWAP32, BUILT_IN_BSWAP64,
                                              BUILT_IN_BSWAP128};
  int size = exact_log2(int_size_in_bytes(TREE_TYPE(value)));
  return size ? call_builtin(at, by_size[size - 1], {value}) : value;
}

/* Zero has as many zeros as bits. */
tree counted_bits(location_t at, built_in_function of_u32, built_in_function of_u64, tree value) {
  unsigned bits = TYPE_PRECISION(TREE_TYPE(value));
  value = save_expr(value);
  tree count = call_builtin(at, bits == 32 ? of_u32 : of_u64, {value});
  if (of_u32 == BUILT_IN_POPCOUNT)
    return count;
  return choice(is_nonzero(value), count, build_int_cst(TREE_TYPE(count), bits));
}

/* ERROR_MARK unless one operator of GCC's does it. */
tree_code plain_operator(ir_op op, ir_type type) {
  static const std::map<ir_op, tree_code> codes = {
      {IR_ADD, PLUS_EXPR},      {IR_SUB, MINUS_EXPR},     {IR_MUL, MULT_EXPR},
      {IR_DIV, TRUNC_DIV_EXPR}, {IR_REM, TRUNC_MOD_EXPR}, {IR_NEG, NEGATE_EXPR},
      {IR_AND, BIT_AND_EXPR},   {IR_OR, BIT_IOR_EXPR},    {IR_XOR, BIT_XOR_EXPR},
      {IR_NOT, BIT_NOT_EXPR},   {IR_SHL, LSHIFT_EXPR},    {IR_SHR, RSHIFT_EXPR},
      {IR_EQ, EQ_EXPR},         {IR_NE, NE_EXPR},         {IR_LT, LT_EXPR},
      {IR_LE, LE_EXPR},         {IR_GT, GT_EXPR},         {IR_GE, GE_EXPR}};
  if (op == IR_DIV && ir_is_float(type))
    return RDIV_EXPR;
  if (op == IR_NOT && type == IR_BOOL)
    return TRUTH_NOT_EXPR;
  auto found = codes.find(op);
  return found == codes.end() ? ERROR_MARK : found->second;
}

tree application(host_scope &scope, const ir_expr *expr) {
  const ir_op op = expr->apply.op;
  tree type = host_type(expr->type), args[3] = {};
  for (unsigned i = 0; i < ir_op_operands(op); i++)
    args[i] = host_expr(scope, expr->apply.args[i]);
  if (tree_code code = plain_operator(op, expr->type))
    return args[1] ? fold_build2_loc(scope.at, code, type, args[0], args[1])
                   : fold_build1_loc(scope.at, code, type, args[0]);
  switch (op) {
  case IR_ABS:
    return TYPE_UNSIGNED(type) ? args[0] : fold_build1(ABS_EXPR, type, args[0]);
  case IR_MIN:
  case IR_FMIN:
    return extreme(LT_EXPR, args[0], args[1], op == IR_FMIN);
  case IR_MAX:
  case IR_FMAX:
    return extreme(GT_EXPR, args[0], args[1], op == IR_FMAX);
  case IR_BYTE_SWAP:
    return swapped_bytes(scope.at, args[0]);
  case IR_OFFSET:
    return fold_build_pointer_plus(args[0], args[1]);
  case IR_SELECT:
    return choice(args[0], args[1], args[2]);
  case IR_CONVERT:
    return scope.truncates[expr->type] && ir_is_integer(expr->apply.args[0]->type)
               ? exactly_converted(type, args[0])
               : converted(type, args[0]);
  case IR_BITCAST:
    return reinterpret_as(type, args[0]);
  case IR_POPCOUNT:
    return counted_bits(scope.at, BUILT_IN_POPCOUNT, BUILT_IN_POPCOUNTLL, args[0]);
  case IR_LEADING_ZEROS:
    return counted_bits(scope.at, BUILT_IN_CLZ, BUILT_IN_CLZLL, args[0]);
  case IR_TRAILING_ZEROS:
    return counted_bits(scope.at, BUILT_IN_CTZ, BUILT_IN_CTZLL, args[0]);
  default:
    return call_math(scope.at, expr, args);
  }
}

/* Lifting numbers each class by the scalar type that has it.  Real types, unlike new alias sets,
   keep their meaning through link-time optimisation. */
tree alias_pointer_type(int alias_class) {
  if (alias_class < IR_I8 || alias_class > IR_PTR)
    return build_pointer_type(char_type_node);
  return build_pointer_type(host_type(static_cast<ir_type>(alias_class)));
}

} // namespace

tree host_type(ir_type type) {
  switch (type) {
  case IR_VOID:
    return void_type_node;
  case IR_BOOL:
    return boolean_type_node;
  case IR_F32:
    return float_type_node;
  case IR_F64:
    return double_type_node;
  case IR_F80:
    return long_double_type_node;
  case IR_PTR:
    return ptr_type_node;
  default:
    return build_nonstandard_integer_type(8 * ir_type_bytes(type), !ir_is_signed(type));
  }
}

tree reinterpret_as(tree type, tree value) {
  return fold_build1(VIEW_CONVERT_EXPR, type, value);
}

tree call_builtin(location_t at, built_in_function function, std::vector<tree> arguments) {
  tree decl = builtin_decl_explicit(function), parameter = TYPE_ARG_TYPES(TREE_TYPE(decl));
  for (tree &argument : arguments) {
    argument = fold_convert(TREE_VALUE(parameter), argument);
    parameter = TREE_CHAIN(parameter);
  }
  return build_call_expr_loc_array(at, decl, static_cast<int>(arguments.size()), arguments.data());
}

tree host_expr(host_scope &scope, const ir_expr *expr) {
  tree type = host_type(expr->type);
  switch (expr->kind) {
  case IR_INT:
    return build_int_cst(type, expr->integer);
  case IR_FLOAT:
    return real_constant(type, expr->real);
  case IR_STRING:
    return fold_convert(type, address_of(static_bytes(expr->string.bytes, expr->string.length)));
  case IR_VAR:
    return scope.variable(expr->var);
  case IR_SYMBOL:
    return fold_convert(type, symbol_address(expr->symbol));
  default:
    return fold_convert(type, application(scope, expr));
  }
}

tree host_memory(host_scope &scope, const ir_memory &memory, tree type, unsigned offset) {
  unsigned align = BITS_PER_UNIT * least_bit_hwi(memory.align | offset);
  if (align != TYPE_ALIGN(type))
    type = build_aligned_type(type, align);
  tree object = build2_loc(scope.at, MEM_REF, type, host_expr(scope, memory.address),
                           build_int_cst(alias_pointer_type(memory.alias_class), offset));
  TREE_THIS_VOLATILE(object) = TREE_SIDE_EFFECTS(object) = memory.is_volatile;
  /* This is how GCC records `restrict`.  It recomputes clique 1 itself, and leaves the others. */
  MR_DEPENDENCE_CLIQUE(object) = cfun->last_clique = 2;
  MR_DEPENDENCE_BASE(object) = memory.read_only ? 1 : 2;
  return object;
}

} // namespace offramp
