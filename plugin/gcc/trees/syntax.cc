/* What a node of a parsed function's GENERIC is, in C and C++ alike.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/syntax.h"

namespace offramp {

tree bare(tree node) {
  while (
      TREE_CODE(node) == NON_LVALUE_EXPR || TREE_CODE(node) == PAREN_EXPR ||
      (TREE_CODE(node) == VIEW_CONVERT_EXPR &&
       TYPE_MAIN_VARIANT(TREE_TYPE(node)) == TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(node, 0)))))
    node = TREE_OPERAND(node, 0);
  return node;
}

tree unconverted(tree node) {
  node = bare(node);
  while (CONVERT_EXPR_P(node) || TREE_CODE(node) == FLOAT_EXPR || TREE_CODE(node) == FIX_TRUNC_EXPR)
    node = bare(TREE_OPERAND(node, 0));
  return node;
}

bool is_variable(tree node) {
  return VAR_P(node) || TREE_CODE(node) == PARM_DECL;
}

bool is_reference(tree node) {
  return TREE_CODE(TREE_TYPE(node)) == REFERENCE_TYPE;
}

bool has_constant_value(tree variable) {
  return VAR_P(variable) && TREE_READONLY(variable) && !TREE_THIS_VOLATILE(variable) &&
         DECL_INITIAL(variable) && TREE_CONSTANT(DECL_INITIAL(variable));
}

bool is_loop(tree node) {
  return TREE_CODE(node) == FOR_STMT || TREE_CODE(node) == WHILE_STMT || TREE_CODE(node) == DO_STMT;
}

bool is_number(tree type) {
  return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type);
}

bool is_scalar(tree type) {
  return is_number(type) || TREE_CODE(type) == COMPLEX_TYPE || TREE_CODE(type) == POINTER_TYPE;
}

bool is_data_pointer(tree type) {
  return TREE_CODE(type) == POINTER_TYPE && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

tree object_of(tree variable) {
  if (!is_reference(variable))
    return variable;
  tree type = TREE_TYPE(TREE_TYPE(variable));
  tree object = build1(INDIRECT_REF, type, variable);
  TREE_THIS_VOLATILE(object) = TREE_SIDE_EFFECTS(object) = TYPE_VOLATILE(type);
  return object;
}

tree modified_by(tree node) {
  switch (TREE_CODE(node)) {
  case MODIFY_EXPR:
  case INIT_EXPR:
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    return bare(TREE_OPERAND(node, 0));
  default:
    return NULL_TREE;
  }
}

static tree unsaved(tree value) {
  value = tree_strip_nop_conversions(bare(value));
  return TREE_CODE(value) == SAVE_EXPR ? unsaved(TREE_OPERAND(value, 0)) : value;
}

/* A compound assignment saves the parts of its target that divide or have side effects, however
   deep in its arithmetic they are. */
static bool same_value(tree a, tree b) {
  a = unsaved(a);
  b = unsaved(b);
  if (a == b || operand_equal_p(a, b, OEP_MATCH_SIDE_EFFECTS | OEP_LEXICOGRAPHIC))
    return true;
  if (TREE_CODE(a) != TREE_CODE(b) || !(UNARY_CLASS_P(a) || BINARY_CLASS_P(a)) ||
      !tree_nop_conversion_p(TREE_TYPE(a), TREE_TYPE(b)))
    return false;
  return same_value(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) &&
         (UNARY_CLASS_P(a) || same_value(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1)));
}

bool same_object(tree a, tree b) {
  a = bare(a);
  b = bare(b);
  if (a == b)
    return true;
  if (TREE_CODE(a) != TREE_CODE(b) || !REFERENCE_CLASS_P(a))
    return false;
  if (TREE_CODE(a) == COMPONENT_REF)
    return TREE_OPERAND(a, 1) == TREE_OPERAND(b, 1) &&
           same_object(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0));
  if (TYPE_MAIN_VARIANT(TREE_TYPE(a)) != TYPE_MAIN_VARIANT(TREE_TYPE(b)))
    return false;
  if (TREE_CODE(a) == ARRAY_REF)
    return same_object(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) &&
           same_value(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1));
  return INDIRECT_REF_P(a) ? same_value(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) : same_value(a, b);
}

bool is_saved(tree node) {
  return TREE_CODE(node) == SAVE_EXPR || TREE_CODE(node) == TARGET_EXPR;
}

tree reference_behind(tree object) {
  if (!INDIRECT_REF_P(object))
    return NULL_TREE;
  tree pointer = unconverted(TREE_OPERAND(object, 0));
  return is_variable(pointer) && is_reference(pointer) ? pointer : NULL_TREE;
}

tree named_variable(tree object) {
  object = tree_strip_any_location_wrapper(object);
  if (INDIRECT_REF_P(object)) {
    object = TREE_OPERAND(object, 0);
    STRIP_NOPS(object);
    if (TREE_CODE(TREE_TYPE(object)) != REFERENCE_TYPE)
      return NULL_TREE;
  }
  return is_variable(object) ? object : NULL_TREE;
}

tree callee_of(tree node) {
  return TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
}

bool calls_library(tree node, const char *name) {
  return is_named(callee_of(node), name) && DECL_IN_SYSTEM_HEADER(callee_of(node));
}

/* Whether an object of TYPE may own memory outside itself, or have virtual functions. */
static bool holds_pointer(tree type) {
  type = strip_array_types(type);
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && holds_pointer(TREE_TYPE(field)))
        return true;
  return POINTER_TYPE_P(type);
}

bool may_own_memory(tree type) {
  return TREE_ADDRESSABLE(strip_array_types(type)) && holds_pointer(type);
}

bool is_pointer(tree type) {
  return TREE_CODE(type) == POINTER_TYPE;
}

bool is_array(tree type) {
  return TREE_CODE(type) == ARRAY_TYPE;
}

} // namespace offramp
