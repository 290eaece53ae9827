/* What only the C or only the C++ front end can answer or do.
   SPDX-License-Identifier: GPL-3.0-or-later

   The functions of the other front end are weak and null, so each use is behind a test. */
#define OFFRAMP_INCLUDE_CP_TREE
#include "gcc/trees/front-end.h"

#include "gimplify.h"

namespace offramp {

bool is_closure_type(tree type) {
  return c_dialect_cxx() && LAMBDA_TYPE_P(type);
}

bool is_yet_to_be_deduced(tree type) {
  return c_dialect_cxx() && type_uses_auto(type);
}

bool is_this_pointer(tree pointer) {
  STRIP_NOPS(pointer);
  return c_dialect_cxx() && is_this_parameter(pointer);
}

bool is_named_constant(tree variable) {
  return c_dialect_cxx() && VAR_P(variable) && DECL_EXTERNAL(variable) &&
         DECL_LANG_SPECIFIC(variable) && DECL_INITIALIZED_IN_CLASS_P(variable) &&
         !DECL_INLINE_VAR_P(variable) && decl_constant_var_p(variable);
}

tree integer_constant(tree expression) {
  tree value = c_fully_fold(expression, true, nullptr);
  STRIP_NOPS(value);
  if (VAR_P(value) && !c_dialect_cxx())
    value = fold(decl_constant_value(value));
  return TREE_CODE(value) == INTEGER_CST ? value : NULL_TREE;
}

tree array_length(tree type) {
  tree last = TYPE_DOMAIN(type) ? TYPE_MAX_VALUE(TYPE_DOMAIN(type)) : NULL_TREE;
  if (!last)
    return NULL_TREE;
  return fold_build2(PLUS_EXPR, ssizetype, fold_convert(ssizetype, unshare_expr(last)),
                     ssize_int(1));
}

/* The attribute has a string, then a list.  Since GCC 16 the list is the array's type.  Before
   that the string spells the bounds from the innermost out, as in "[$100]", and the list has an
   expression for each `$`, from the outermost in. */
tree declared_bound(tree parameter) {
  tree attribute = TREE_CODE(parameter) == PARM_DECL && !c_dialect_cxx()
                       ? lookup_attribute("arg spec", DECL_ATTRIBUTES(parameter))
                       : NULL_TREE;
  if (!attribute)
    return NULL_TREE;
  tree list = TREE_CHAIN(TREE_VALUE(attribute)), first = list ? TREE_VALUE(list) : NULL_TREE;
  if (first && TYPE_P(first))
    return TREE_CODE(first) == ARRAY_TYPE ? array_length(first) : NULL_TREE;

  const std::string bounds = TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute)));
  size_t end = bounds.size() - 1, digits = bounds.find_last_not_of("0123456789", end - 1) + 1;
  if (digits < end)
    return size_int(strtoull(&bounds[digits], nullptr, 10));
  if (!first || bounds[end - 1] != '$' || TREE_SIDE_EFFECTS(first))
    return NULL_TREE;
  return c_fully_fold(first, false, nullptr);
}

bool is_parsing_block() {
  return c_dialect_cxx() ? at_function_scope_p() != 0 : current_function_decl != NULL_TREE;
}

void add_parsed_call(location_t at, tree function, tree arguments) {
  vec<tree, va_gc> *list = make_tree_vector_from_list(arguments);
  if (c_dialect_cxx()) {
    finish_expr_stmt(finish_call_expr(function, &list, false, false, tf_warning_or_error));
  } else {
    for (tree argument : list)
      mark_exp_read(argument);
    add_stmt(build_call_expr_loc_vec(at, function, list));
  }
  release_tree_vector(list);
}

void adopt_c_function(tree function) {
  if (!c_dialect_cxx())
    return;
  retrofit_lang_decl(function);
  SET_DECL_LANGUAGE(function, lang_c);
}

void allow_address(tree declaration) {
  bool is_automatic = TREE_CODE(declaration) == PARM_DECL ||
                      (VAR_P(declaration) && !DECL_HARD_REGISTER(declaration));
  if (!c_dialect_cxx() && is_automatic)
    DECL_LANG_FLAG_4(declaration) = 0; /* C_DECL_REGISTER, whose header excludes cp-tree.h */
}

/* Later releases of GCC copy it for constant evaluation only after plugins have had their turn. */
void save_constexpr_body(tree function) {
  if (!c_dialect_cxx() || !DECL_DECLARED_CONSTEXPR_P(function) || seen_error() ||
      retrieve_constexpr_fundef(function))
    return;
  maybe_save_constexpr_fundef(function);
  cp_function_chain->invalid_constexpr = true; /* or they would copy it again */
}

void stop_constant_evaluation(tree function) {
  DECL_DECLARED_CONSTEXPR_P(function) = 0;
}

void forget_folded_expressions() {
  if (c_dialect_cxx())
    clear_fold_cache();
}

} // namespace offramp
