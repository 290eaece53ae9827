/* Building GENERIC: statements with their temporaries, constants, and calls of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/code.h"

#include "cgraph.h"
#include "gimple-expr.h"
#include "gimplify.h"

#include "gcc/plugin.h"
#include "gcc/trees/front-end.h"

namespace offramp {

tree word_type() {
  return long_long_integer_type_node;
}

tree word(int64_t value) {
  return build_int_cst(word_type(), value);
}

tree as_word(tree value) {
  return fold_convert(word_type(), value);
}

tree arithmetic(tree_code operation, tree a, tree b) {
  return fold_build2(operation, word_type(), a, b);
}

tree size_of(tree type) {
  return as_word(unshare_expr(TYPE_SIZE_UNIT(type)));
}

tree is_nonzero(tree value) {
  return fold_build2(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree string_pointer(const char *text) {
  return build_string_literal(strlen(text) + 1, text);
}

tree address_of(tree object) {
  tree base = object;
  while (handled_component_p(base))
    base = TREE_OPERAND(base, 0);
  if (DECL_P(base))
    TREE_ADDRESSABLE(base) = 1;
  return build_fold_addr_expr(object);
}

tree as_address(tree pointer) {
  return fold_convert(ptr_type_node, pointer);
}

tree displace(tree pointer, tree_code code, tree offset) {
  if (code == MINUS_EXPR)
    offset = fold_build1(NEGATE_EXPR, TREE_TYPE(offset), offset);
  return fold_build_pointer_plus(as_address(pointer), offset);
}

tree bytes_between(tree from, tree to) {
  return as_word(
      fold_build2(POINTER_DIFF_EXPR, ptrdiff_type_node, as_address(to), as_address(from)));
}

tree char_array(const char *bytes, size_t length) {
  tree array = build_string(length, bytes);
  TREE_TYPE(array) = build_array_type_nelts(char_type_node, length);
  return array;
}

tree unit_variable(const std::string &symbol, tree type) {
  tree name = get_identifier(symbol.c_str());
  tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, name, type);
  SET_DECL_ASSEMBLER_NAME(variable, name);
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = TREE_USED(variable) = 1;
  return variable;
}

/* It is read-only if it has a VALUE. */
static tree static_variable(const char *name, tree type, tree value) {
  static unsigned count;
  tree variable = unit_variable(name + ("." + std::to_string(count++)), type);
  TREE_STATIC(variable) = 1;
  TREE_READONLY(variable) = value != NULL_TREE;
  DECL_INITIAL(variable) = value;
  varpool_node::finalize_decl(variable);
  /* GCC does this itself before the whole-unit passes, and once they reach SSA. */
  if (symtab->state == IPA)
    varpool_node::get(variable)->analyze();
  return variable;
}

tree static_constant(const char *name, tree value) {
  return static_variable(name, TREE_TYPE(value), value);
}

tree static_bytes(const char *bytes, size_t length) {
  tree variable = static_constant("offramp_bytes", char_array(bytes, length + 1));
  SET_DECL_ALIGN(variable, 16 * BITS_PER_UNIT);
  return variable;
}

tree runtime_function(const char *name, tree result, const std::vector<tree> &parameters) {
  static std::map<std::string, tree> declared;
  tree &function = declared[name];
  if (!function) {
    std::vector<tree> types = parameters;
    tree type = build_function_type_array(result, static_cast<int>(types.size()), types.data());
    function = keep_alive(build_fn_decl(name, type));
    SET_DECL_ASSEMBLER_NAME(function, get_identifier(name));
    adopt_c_function(function);
    /* Whatever -fvisibility says, it is in a shared library. */
    DECL_VISIBILITY(function) = VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(function) = 1;
  }
  return function;
}

tree call_runtime(location_t at, const char *name, tree result,
                  const std::vector<tree> &arguments) {
  std::vector<tree> types, values;
  for (tree argument : arguments) {
    types.push_back(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node : word_type());
    values.push_back(fold_convert(types.back(), argument));
  }
  return build_call_expr_loc_array(at, runtime_function(name, result, types),
                                   static_cast<int>(values.size()), values.data());
}

/* GCC would turn a short memcpy into a move of an integer that may be too wide for a device. */
tree copy_bytes(location_t at, tree to, tree from, tree bytes) {
  if (!tree_fits_uhwi_p(bytes) || integer_zerop(bytes))
    return build_call_expr_loc(at, builtin_decl_explicit(BUILT_IN_MEMCPY), 3, to, from,
                               fold_convert(size_type_node, bytes));
  tree type = build_array_type_nelts(char_type_node, tree_to_uhwi(bytes));
  tree start = build_int_cst(build_pointer_type(char_type_node), 0);
  return build2_loc(at, MODIFY_EXPR, void_type_node, build2(MEM_REF, type, to, start),
                    build2(MEM_REF, type, from, start));
}

void code::add(tree statement) {
  append_to_statement_list_force(statement, &statements);
}

void code::assign(tree target, tree value) {
  tree type = TREE_TYPE(target);
  tree store = build2_loc(at, MODIFY_EXPR, type, target, fold_convert_loc(at, type, value));
  suppress_warnings(store);
  add(store);
}

void code::add_guarded(tree body, tree cleanup) {
  add(build2_loc(at, TRY_FINALLY_EXPR, void_type_node, body, cleanup));
}

void code::defer(tree cleanup) {
  deferrals.push_back({statements, cleanup});
  statements = alloc_stmt_list();
}

void code::add_if(tree condition, const std::function<void()> &fill) {
  if (integer_nonzerop(condition)) {
    fill();
    return;
  }
  tree outer = statements, older = variables;
  statements = alloc_stmt_list();
  fill();
  tree guarded = statements;
  statements = outer;
  for (tree variable = variables; variable != older; variable = DECL_CHAIN(variable))
    if (!AGGREGATE_TYPE_P(TREE_TYPE(variable)))
      assign(variable, build_zero_cst(TREE_TYPE(variable)));
  add(build3_loc(at, COND_EXPR, void_type_node, is_nonzero(condition), guarded, NULL_TREE));
}

void code::add_loop(code &turn) {
  tree loop = build1_loc(at, LOOP_EXPR, void_type_node, turn.finish());
  TREE_SIDE_EFFECTS(loop) = 1;
  add(loop);
}

void code::exit_if(tree condition) {
  add(build1(EXIT_EXPR, void_type_node, condition));
}

tree code::temporary(tree type, const char *name) {
  /* GCC's function for a constructor comes after its body, too late to own any variable. */
  if (!current_function_decl)
    return static_variable("offramp_temporary", type, NULL_TREE);
  tree variable = create_tmp_var_raw(type, name);
  DECL_CONTEXT(variable) = current_function_decl;
  DECL_SOURCE_LOCATION(variable) = at;
  DECL_CHAIN(variable) = variables;
  suppress_warnings(variable);
  variables = variable;
  return variable;
}

tree code::save(tree value) {
  if (CONSTANT_CLASS_P(value))
    return value;
  tree variable = temporary(TREE_TYPE(value), nullptr);
  assign(variable, value);
  return variable;
}

tree code::finish() {
  for (; !deferrals.empty(); deferrals.pop_back()) {
    tree guarded = statements;
    statements = deferrals.back().earlier_statements;
    add_guarded(guarded, deferrals.back().cleanup);
  }
  tree block = build3_loc(at, BIND_EXPR, void_type_node, variables,
                          statements ? statements : alloc_stmt_list(), NULL_TREE);
  TREE_SIDE_EFFECTS(block) = 1;
  /* A debugger finds variables through scopes. */
  tree named = variables;
  while (named && DECL_IGNORED_P(named))
    named = DECL_CHAIN(named);
  if (named)
    BIND_EXPR_BLOCK(block) = build_block(variables, NULL_TREE, NULL_TREE, NULL_TREE);
  return block;
}

} // namespace offramp
