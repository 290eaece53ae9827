/* What `routine` directives say of functions.
   SPDX-License-Identifier: GPL-3.0-or-later

   An unnamed directive is an attribute, which GCC carries to redeclarations, instances and clones.
   A named one is looked up by that name. */
#include "gcc/lower/routine.h"

// clang-format off
#include "cgraph.h"
#include "gimple.h"
#include "gimple-iterator.h"
// clang-format on

#include "gcc/capture/translate.h"
#include "gcc/leo/marking.h"
#include "gcc/plugin.h"
#include "gcc/trees/code.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/names.h"

namespace offramp {
namespace {

std::vector<const directive *> routines;
std::set<const directive *> applied;
std::multimap<std::string, const directive *> named_routines;
std::set<std::string> bind_targets;
/* The unit's functions, and in C++ its variables that hold lambdas, by their unqualified names.
   Most units never ask, so they are indexed only on demand. */
std::multimap<std::string, tree> declarations;
std::vector<tree> unindexed;

std::string unqualified(const std::string &name) {
  return name.substr(name.rfind(':') + 1);
}

/* NAME may leave out any of the outer scopes. */
bool is_called(tree declaration, const std::string &name) {
  if (unqualified(name) == name)
    return name == name_of(declaration);
  const std::string full = std::string("::") + lang_hooks.decl_printable_name(declaration, 1);
  const std::string end = "::" + name;
  return full.size() >= end.size() && full.compare(full.size() - end.size(), end.size(), end) == 0;
}

std::vector<tree> declarations_called(const std::string &name) {
  for (tree declaration : unindexed)
    declarations.emplace(name_of(declaration), declaration);
  unindexed.clear();

  std::vector<tree> found;
  auto range = declarations.equal_range(unqualified(name));
  for (auto entry = range.first; entry != range.second; ++entry)
    if (is_called(entry->second, name))
      found.push_back(entry->second);
  return found;
}

/* By the type of a lambda: the first variable that holds it, and its `operator()`. */
std::map<tree, tree> closure_variables, closure_bodies;

tree closure_of(tree function) {
  tree context = DECL_CONTEXT(function);
  bool is_body =
      context && TYPE_P(context) && is_closure_type(context) && is_named(function, "operator()");
  return is_body ? TYPE_MAIN_VARIANT(context) : NULL_TREE;
}

/* The declaration whose name and attributes are FUNCTION's: for a lambda, its variable. */
tree holder_of(tree function) {
  auto variable = closure_variables.find(closure_of(function));
  return variable == closure_variables.end() ? function : variable->second;
}

/* The function that a call of DECLARATION runs, or null. */
tree body_of(tree declaration) {
  if (TREE_CODE(declaration) == FUNCTION_DECL)
    return declaration;
  auto body = closure_bodies.find(TYPE_MAIN_VARIANT(TREE_TYPE(declaration)));
  return body == closure_bodies.end() ? NULL_TREE : body->second;
}

/* Nothing but device code may call it, so GCC would drop it before that call exists. */
void preserve(tree declaration) {
  if (VAR_P(declaration))
    TREE_USED(declaration) = DECL_READ_P(declaration) = 1;
  tree function = body_of(declaration);
  if (!function)
    return;
  TREE_USED(function) = DECL_PRESERVE_P(function) = 1;
  if (cgraph_node *node = cgraph_node::get(function))
    node->force_output = node->definition;
}

/* Parameters and results that differ only in qualifiers agree. */
bool have_same_signature(tree a, tree b) {
  auto parameters = [](tree function) {
    std::vector<tree> types = {TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(function)))};
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type; type = TREE_CHAIN(type))
      types.push_back(TYPE_MAIN_VARIANT(TREE_VALUE(type)));
    if (closure_of(function))
      types.erase(types.begin() + 1);
    return types;
  };
  const std::vector<tree> first = parameters(a), second = parameters(b);
  return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [](tree x, tree y) { return lang_hooks.types_compatible_p(x, y) != 0; });
}

tree function_with_symbol(const char *symbol, tree type) {
  if (cgraph_node *node = cgraph_node::get_for_asmname(get_identifier(symbol)))
    return node->decl;
  tree function = keep_alive(build_fn_decl(symbol, type));
  SET_DECL_ASSEMBLER_NAME(function, get_identifier(symbol));
  cgraph_node::get_create(function);
  return function;
}

void check_name(const char *name, location_t at) {
  if (declarations_called(name).empty())
    error_at(at, "no function %qs is declared", name);
}

const dir_clause *bind_clause(tree function) {
  const directive *routine = routine_directive(function);
  return routine ? dir_find(routine, DIR_CLAUSE_BIND) : nullptr;
}

tree bound_function(tree function) {
  const dir_clause *bind = bind_clause(function);
  if (!bind)
    return NULL_TREE;
  std::vector<tree> candidates = declarations_called(bind->symbol);
  std::stable_partition(candidates.begin(), candidates.end(), [&](tree candidate) {
    return DECL_CONTEXT(candidate) == DECL_CONTEXT(holder_of(function));
  });
  for (tree candidate : candidates) {
    tree body = body_of(candidate);
    if (!body || !have_same_signature(function, body))
      continue;
    if (closure_of(body) && !is_empty_type(closure_of(body)))
      error_at(bind->at, "%qs in %<bind%> is a lambda that captures variables", bind->symbol);
    return body;
  }
  if (!candidates.empty())
    error_at(bind->at, "%qs does not have the parameters and result of %qD", bind->symbol,
             function);
  else if (bind->symbol_is_string)
    return function_with_symbol(bind->symbol, TREE_TYPE(function));
  else
    check_name(bind->symbol, bind->at);
  return NULL_TREE;
}

} // namespace

const directive *routine_directive(tree function) {
  tree holder = holder_of(function);
  const directive *found = nullptr;
  /* A prototype's `bind` holds even if the definition's directive leaves it out. */
  auto consider = [&](const directive *routine) {
    if (!found || dir_find(routine, DIR_CLAUSE_BIND))
      found = routine;
  };
  for (tree attribute = lookup_attribute(OFFRAMP_ATTRIBUTE, DECL_ATTRIBUTES(holder)); attribute;
       attribute = lookup_attribute(OFFRAMP_ATTRIBUTE, TREE_CHAIN(attribute)))
    consider(numbered_directive(TREE_VALUE(TREE_VALUE(attribute))));
  auto range = named_routines.equal_range(name_of(holder));
  for (auto entry = range.first; entry != range.second; ++entry)
    if (is_called(holder, entry->second->routine))
      consider(entry->second);
  return found ? found : marking_of(function);
}

gcall *apply_bind(gcall *call, tree caller) {
  tree callee = gimple_call_fndecl(call), bound = bound_function(callee);
  if (!bound)
    return call;
  /* A lambda takes its closure first.  One that `bind` names never looks at it. */
  auto_vec<tree> arguments;
  if (closure_of(bound))
    arguments.safe_push(string_pointer(""));
  for (unsigned i = closure_of(callee) ? 1 : 0; i < gimple_call_num_args(call); i++)
    arguments.safe_push(gimple_call_arg(call, i));

  push_cfun(DECL_STRUCT_FUNCTION(caller));
  gcall *replacement = gimple_build_call_vec(bound, arguments);
  gimple_call_set_lhs(replacement, gimple_call_lhs(call));
  gimple_call_copy_flags(replacement, call);
  gimple_set_location(replacement, gimple_location(call));
  gimple_move_vops(replacement, call);
  gimple_stmt_iterator place = gsi_for_stmt(call);
  gsi_replace(&place, replacement, true);
  pop_cfun();
  return replacement;
}

void note_routine(const directive *routine) {
  routines.push_back(routine);
  if (routine->routine)
    named_routines.emplace(unqualified(routine->routine), routine);
  if (const dir_clause *bind = dir_find(routine, DIR_CLAUSE_BIND)) {
    bind_targets.insert(unqualified(bind->symbol));
    for (tree target : declarations_called(bind->symbol))
      preserve(target);
  }
}

void apply_routine(const directive *routine, tree declaration) {
  bool may_hold_lambda = VAR_P(declaration) && is_yet_to_be_deduced(TREE_TYPE(declaration));
  if (TREE_CODE(declaration) == FUNCTION_DECL || may_hold_lambda)
    applied.insert(routine);
}

void apply_routine_to_lambda(const directive *routine) {
  applied.insert(routine); /* It is a routine anyway. */
  if (const dir_clause *bind = dir_find(routine, DIR_CLAUSE_BIND))
    error_at(bind->at,
             "with %<bind%>, the directive must precede a variable that holds the lambda");
}

void note_declaration(tree declaration) {
  /* C++ has lexed every directive before it parses a declaration. */
  if (c_dialect_cxx() && routines.empty())
    return;
  bool holds_lambda = VAR_P(declaration) && is_closure_type(TREE_TYPE(declaration));
  if (!holds_lambda && TREE_CODE(declaration) != FUNCTION_DECL)
    return;
  unindexed.push_back(keep_alive(declaration));
  if (holds_lambda)
    closure_variables.emplace(TYPE_MAIN_VARIANT(TREE_TYPE(declaration)), declaration);
  else if (tree closure = closure_of(declaration))
    closure_bodies[closure] = declaration;
  if (!bind_targets.empty() && bind_targets.count(name_of(declaration)))
    preserve(declaration);
  /* A lambda is `constexpr` unasked, so GCC could run its host version for a call on the device. */
  tree body = holds_lambda ? body_of(declaration) : NULL_TREE;
  if (body && bind_clause(body))
    stop_constant_evaluation(body);
}

void check_routines() {
  for (const directive *routine : routines) {
    const dir_clause *bind = dir_find(routine, DIR_CLAUSE_BIND);
    if (routine->routine)
      check_name(routine->routine, routine->at);
    else if (!applied.count(routine))
      error_at(routine->at, "expected a function after %<routine%>");
    if (bind && !bind->symbol_is_string)
      check_name(bind->symbol, bind->at);
  }
}

} // namespace offramp
