/* Lifts types and operands.
   SPDX-License-Identifier: GPL-3.0-or-later

   An integer of odd precision is held in the next size up, extended as its sign says. */
#include "gcc/lift/lifter.h"

#include "real.h"

namespace offramp {
namespace {

unsigned bits_of(ir_type type) {
  return 8 * ir_type_bytes(type);
}

ir_expr *shift(ir_op op, ir_expr *value, int64_t count) {
  return ir_binary(op, value, ir_int(IR_I32, count));
}

ir_type floating_type(lifter &l, tree type) {
  const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(type));
  if (format->b == 2 && format->p == 24)
    return IR_F32;
  if (format->b == 2 && format->p == 53)
    return IR_F64;
  if (format->b != 2 || format->p != 64)
    refuse(l, "it uses a floating type other than float, double and long double");
  return IR_F80;
}

ir_expr *integer_constant(ir_type type, tree constant) {
  int64_t low = TREE_INT_CST_LOW(constant);
  if (ir_type_bytes(type) <= 8 || tree_fits_shwi_p(constant))
    return ir_int(type, low);
  int64_t high = wi::extract_uhwi(wi::to_widest(constant), 64, 64);
  ir_expr *top = shift(IR_SHL, ir_convert(IR_U128, ir_int(IR_U64, high)), 64);
  return ir_convert(type, ir_binary(IR_OR, top, ir_convert(IR_U128, ir_int(IR_U64, low))));
}

ir_expr *floating_constant(ir_type type, tree constant) {
  const real_value *real = TREE_REAL_CST_PTR(constant);
  if (real_isnan(real) || real_isinf(real)) {
    long double size = real_isnan(real) ? __builtin_nanl("") : __builtin_infl();
    return ir_float(type, real_isneg(real) ? -size : size);
  }
  char digits[64];
  real_to_hexadecimal(digits, real, sizeof digits, 0, 1);
  return ir_float(type, strtold(digits, nullptr));
}

const char *source_name(tree name) {
  tree identifier = SSA_NAME_IDENTIFIER(name);
  gimple *definition = SSA_NAME_DEF_STMT(name);
  if (!identifier && gimple_assign_single_p(definition) &&
      TREE_CODE(gimple_assign_rhs1(definition)) == COMPONENT_REF)
    identifier = DECL_NAME(TREE_OPERAND(gimple_assign_rhs1(definition), 1));
  if (!identifier || starts_with(IDENTIFIER_POINTER(identifier), "SR."))
    return nullptr;
  /* GCC's own temporaries are named after the user's variable, as in `n.3`. */
  const char *text = IDENTIFIER_POINTER(identifier);
  size_t length = strcspn(text, ".");
  return length ? ir_copy_bytes(text, length) : nullptr;
}

lifted value_of_name(lifter &l, tree name) {
  if (!SSA_NAME_IS_DEFAULT_DEF(name) || l.names.count(name))
    return variables_of(l, name);
  if (SSA_NAME_VAR(name) && TREE_CODE(SSA_NAME_VAR(name)) == PARM_DECL)
    refuse(l, "it takes the address of its own arguments");
  /* Leaving an undefined value unassigned would seem to carry the previous iteration's. */
  ir_expr *zero = ir_zero(type_of(l, TREE_TYPE(name)));
  return {zero, is_complex(TREE_TYPE(name)) ? zero : nullptr};
}

/* A view of a register as another type.  What no operator can do goes through memory. */
lifted view_of(lifter &l, tree type, tree operand, int64_t first_bit) {
  lifted value = value_of(l, operand);
  if (!value.imaginary && !is_complex(type) && value.real->type != IR_F80 &&
      type_of(l, type) != IR_F80)
    return bits_as(l, type, value.real, first_bit);
  if (first_bit % 8)
    refuse(l, "it takes bits from the middle of a floating value");
  ir_expr *address = allocate_for(l, TREE_TYPE(operand), nullptr);
  store_to(l, address, value);
  return load_from(l, ir_binary_int(IR_OFFSET, address, first_bit / 8), type);
}

lifted value_of_reference(lifter &l, tree reference) {
  tree type = TREE_TYPE(reference), whole = TREE_OPERAND(reference, 0);
  if (TREE_CODE(whole) != SSA_NAME &&
      (!is_gimple_min_invariant(whole) || TREE_CODE(whole) == STRING_CST))
    return load_object(l, reference);
  switch (TREE_CODE(reference)) {
  case REALPART_EXPR:
    return value_of(l, whole).real;
  case IMAGPART_EXPR: {
    lifted value = value_of(l, whole);
    return value.imaginary ? value.imaginary : value.real;
  }
  case BIT_FIELD_REF:
    return view_of(l, type, whole, tree_to_shwi(TREE_OPERAND(reference, 2)));
  default:
    return view_of(l, type, whole, 0);
  }
}

/* The operation that gives a 64-bit value: an expression, or the definition of an SSA name. */
struct wide_operation {
  tree_code code = ERROR_MARK;
  tree first = NULL_TREE, second = NULL_TREE;

  explicit wide_operation(tree value) {
    if (!INTEGRAL_TYPE_P(TREE_TYPE(value)) || TYPE_PRECISION(TREE_TYPE(value)) != 64)
      return;
    if (UNARY_CLASS_P(value) || BINARY_CLASS_P(value)) {
      extract_ops_from_tree(value, &code, &first, &second);
    } else if (TREE_CODE(value) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(value))) {
      code = gimple_assign_rhs_code(SSA_NAME_DEF_STMT(value));
      first = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
      second = gimple_assign_rhs2(SSA_NAME_DEF_STMT(value));
    }
  }
};

} // namespace

ir_type unsigned_of(ir_type type) {
  return ir_integer_type(ir_type_bytes(type), false);
}

ir_expr *as_number(ir_expr *value) {
  return ir_is_integer(value->type) || ir_is_float(value->type)
             ? value
             : ir_convert(unsigned_of(value->type), value);
}

bool is_complex(tree type) {
  return TREE_CODE(type) == COMPLEX_TYPE;
}

bool is_passed_in_memory(tree type) {
  return is_complex(type) || AGGREGATE_TYPE_P(type);
}

ir_type type_of(lifter &l, tree type) {
  if (is_complex(type))
    return type_of(l, TREE_TYPE(type));
  if (POINTER_TYPE_P(type) || TREE_CODE(type) == NULLPTR_TYPE)
    return IR_PTR;
  if (SCALAR_FLOAT_TYPE_P(type))
    return floating_type(l, type);
  if (TREE_CODE(type) == BOOLEAN_TYPE && TYPE_UNSIGNED(type) && int_size_in_bytes(type) == 1)
    return IR_BOOL;
  if (!INTEGRAL_TYPE_P(type) && TREE_CODE(type) != OFFSET_TYPE)
    refuse(l, VECTOR_TYPE_P(type) ? "it uses a vector type"
                                  : ir_format("it uses a value of the kind '%s'",
                                              get_tree_code_name(TREE_CODE(type))));
  else if (int_size_in_bytes(type) > 16)
    refuse(l, "it uses an integer of more than 128 bits");
  else
    return ir_integer_type(int_size_in_bytes(type), !TYPE_UNSIGNED(type));
  return IR_I32;
}

ir_expr *fit_to(lifter &l, tree type, ir_expr *value) {
  ir_type held = type_of(l, type);
  if (held == IR_BOOL)
    return ir_binary_int(IR_NE, ir_binary_int(IR_AND, value, 1), 0);
  int64_t spare = l.refused() ? 0 : bits_of(held) - TYPE_PRECISION(type);
  if (!spare)
    return ir_convert(held, value);
  ir_expr *top = shift(IR_SHL, ir_convert(unsigned_of(held), value), spare);
  return shift(IR_SHR, ir_convert(held, top), spare);
}

ir_expr *convert_to(lifter &l, tree type, ir_expr *value) {
  ir_type to = type_of(l, type);
  if (ir_is_float(to) || (to == value->type && !ir_is_integer(to)))
    return ir_convert(to, value);
  if (to == IR_PTR)
    return ir_convert(to, ir_type_bytes(value->type) == 8 ? value : ir_convert(IR_U64, value));
  if (ir_is_float(value->type))
    return ir_convert(to, value);
  return fit_to(l, type, as_number(value));
}

ir_expr *bits_as(lifter &l, tree type, ir_expr *value, int64_t first_bit) {
  if (ir_is_float(value->type))
    value = ir_apply(IR_BITCAST, unsigned_of(value->type), value, nullptr, nullptr);
  value = shift(IR_SHR, as_number(value), first_bit);
  ir_type to = type_of(l, type);
  if (!ir_is_float(to))
    return convert_to(l, type, value);
  return ir_apply(IR_BITCAST, to, ir_convert(unsigned_of(to), value), nullptr, nullptr);
}

lifted variables_of(lifter &l, tree name) {
  lifted &variables = l.names[name];
  if (!variables.real) {
    ir_type type = type_of(l, TREE_TYPE(name));
    variables.real = ir_ref(ir_new_var(l.b.function, type, source_name(name)));
    if (is_complex(TREE_TYPE(name)))
      variables.imaginary = ir_ref(ir_new_var(l.b.function, type, source_name(name)));
  }
  return variables;
}

void define(lifter &l, tree name, lifted value) {
  lifted variables = variables_of(l, name);
  if (l.refused())
    return;
  ir_type type = variables.real->type;
  ir_emit_assign(&l.b, variables.real->var, ir_convert(type, value.real));
  if (variables.imaginary)
    ir_emit_assign(&l.b, variables.imaginary->var, ir_convert(type, value.imaginary));
}

bool all_uses(tree name, bool (*test)(const gimple *)) {
  imm_use_iterator i;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, i, name)
    if (!is_gimple_debug(USE_STMT(use)) && !test(USE_STMT(use)))
      return false;
  return true;
}

lifted value_of(lifter &l, tree operand) {
  tree type = TREE_TYPE(operand);
  ir_type held = type_of(l, type);
  tree_code code = TREE_CODE(operand);
  if (l.refused())
    return {ir_zero(held), is_complex(type) ? ir_zero(held) : nullptr};
  switch (code) {
  case SSA_NAME:
    return value_of_name(l, operand);
  case INTEGER_CST:
    return integer_constant(held, operand);
  case REAL_CST:
    return floating_constant(held, operand);
  case COMPLEX_CST:
    return {scalar_of(l, TREE_REALPART(operand)), scalar_of(l, TREE_IMAGPART(operand))};
  case ADDR_EXPR:
    return address_of_object(l, TREE_OPERAND(operand, 0));
  case REALPART_EXPR:
  case IMAGPART_EXPR:
  case VIEW_CONVERT_EXPR:
  case BIT_FIELD_REF:
    return value_of_reference(l, operand);
  default:
    if (!EXPR_P(operand) || REFERENCE_CLASS_P(operand))
      return load_object(l, operand);
    int count = TREE_OPERAND_LENGTH(operand);
    return lift_operation(l, code, type, TREE_OPERAND(operand, 0),
                          count > 1 ? TREE_OPERAND(operand, 1) : NULL_TREE,
                          count > 2 ? TREE_OPERAND(operand, 2) : NULL_TREE);
  }
}

ir_expr *scalar_of(lifter &l, tree operand) {
  return value_of(l, operand).real;
}

/* GCC counts bytes in an unsigned type, and spells a[i - 1] as (i + 2^62 - 1) * 4.  Multiplying
   the constants out gives signed arithmetic that does not overflow. */
ir_expr *bytes_of(lifter &l, tree operand) {
  uint64_t scale = 1, constant = 0;
  for (;;) {
    wide_operation step(operand);
    bool by_constant = step.second && TREE_CODE(step.second) == INTEGER_CST;
    uint64_t amount = by_constant ? TREE_INT_CST_LOW(step.second) : 0;
    if (step.code == MULT_EXPR && amount)
      scale *= amount;
    else if (step.code == EXACT_DIV_EXPR && amount && scale == amount)
      scale = 1;
    else if (step.code == PLUS_EXPR && amount)
      constant += scale * amount;
    else if (step.code == NEGATE_EXPR)
      scale = -scale;
    else if (!CONVERT_EXPR_CODE_P(step.code) || !INTEGRAL_TYPE_P(TREE_TYPE(step.first)))
      break;
    operand = step.first;
  }
  ir_expr *term = ir_convert(IR_I64, scalar_of(l, operand));
  return ir_binary_int(IR_ADD, ir_binary_int(IR_MUL, term, scale), constant);
}

} // namespace offramp
