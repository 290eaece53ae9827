/* Makes the copies of functions that are optimised for lifting.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/prepare/device-copy.h"

// clang-format off
#include "cgraph.h"

#include "internal-fn.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "ssa.h"
#include "tree-inline.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "symtab-thunks.h"
// clang-format on

#include "gcc/generate/isolate.h"
#include "gcc/leo/flat.h"
#include "gcc/leo/marking.h"
#include "gcc/lower/routine.h"
#include "gcc/plugin.h"
#include "gcc/prepare/annotation.h"
#include "gcc/remarks/remarks.h"

namespace offramp {

/* A function that would have more statements than this with its callees inlined stays a call, or
   flattening could take exponential time. */
static const int64_t max_inlined_statements = 20000;

struct copy_facts {
  tree original;
  tree options;       /* the original's */
  int64_t statements; /* once flattened */
};

static std::map<tree, tree> copies; /* by original */
static std::map<tree, copy_facts> facts_by_copy;
static std::vector<tree> copies_in_order;

tree device_copy_of(tree function) {
  if (facts_by_copy.count(function))
    return function;
  cgraph_node *node = cgraph_node::get(function);
  auto found = copies.find(node ? node->ultimate_alias_target()->decl : function);
  return found == copies.end() ? NULL_TREE : found->second;
}

tree original_of(tree copy) {
  auto found = facts_by_copy.find(copy);
  return found == facts_by_copy.end() ? copy : found->second.original;
}

/* The options of FUNCTION, with what they say of the language's meaning kept.  What is switched
   off would reshape loops or hide their bounds. */
static tree options_for_lifting(tree function) {
  cl_optimization chosen = *opts_for_fn(function);
  chosen.x_optimize = 1;
  chosen.x_optimize_size = chosen.x_optimize_debug = 0;
  chosen.x_flag_no_inline = 0;
  chosen.x_flag_early_inlining = 1;
  chosen.x_flag_tree_ccp = chosen.x_flag_tree_forwprop = chosen.x_flag_tree_fre = 1;
  chosen.x_flag_tree_sra = chosen.x_flag_tree_pta = 1;
  chosen.x_flag_tree_dce = chosen.x_flag_tree_dse = chosen.x_flag_ssa_phiopt = 1;
  chosen.x_flag_tree_vrp = chosen.x_flag_thread_jumps = chosen.x_flag_tree_bit_ccp = 0;
  chosen.x_flag_partial_inlining = chosen.x_flag_tree_switch_conversion = 0;
  chosen.x_flag_optimize_sibling_calls = chosen.x_flag_errno_math = 0;
  tree node = make_node(OPTIMIZATION_NODE);
  *TREE_OPTIMIZATION(node) = chosen;
  return node;
}

void keep_inline_body(tree function) {
  if (DECL_EXTERNAL(function) && !opt_for_fn(function, optimize))
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = options_for_lifting(function);
}

/* ATTRIBUTES without those that forbid copying or inlining, which speak of host code. */
static tree without_barriers(tree attributes) {
  attributes = copy_list(attributes);
  for (const char *name : {"noclone", "noinline", "noipa", "optimize", "target_clones"})
    attributes = remove_attribute(name, attributes);
  return attributes;
}

static cgraph_node *clone_body(cgraph_node *node) {
  tree attributes = DECL_ATTRIBUTES(node->decl);
  DECL_ATTRIBUTES(node->decl) = without_barriers(attributes);
  cgraph_node *clone =
      node->create_version_clone_with_body(vNULL, nullptr, nullptr, nullptr, nullptr, "device");
  DECL_ATTRIBUTES(node->decl) = attributes;
  if (!clone)
    return nullptr;
  tree copy = clone->decl;
  DECL_ATTRIBUTES(copy) = tree_cons(get_identifier("flatten"), NULL_TREE, DECL_ATTRIBUTES(copy));
  DECL_UNINLINABLE(copy) = 0;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(copy) = options_for_lifting(node->decl);
  /* Nothing refers to it until it is lifted, and then its address may be taken. */
  clone->force_output = true;
  clone->local = false;
  return clone;
}

/* LEO code may call whatever a table of functions or a class's virtual table holds. */
static bool copy_addressed_function(gimple *, tree operand, tree, void *) {
  static std::set<tree> tables;
  operand = get_base_address(operand);
  if (TREE_CODE(operand) == FUNCTION_DECL)
    make_device_copy(operand);
  else if (VAR_P(operand) && is_global_var(operand) && tables.insert(operand).second &&
           has_offload_code())
    for (tree target : initial_targets(operand))
      copy_addressed_function(nullptr, target, target, nullptr);
  return false;
}

/* Sanitisers have begun their work by now, and what they add takes the address of every variable
   that they watch.  A call that does not return ends its block, and so has to stay. */
static void remove_sanitiser_checks(tree copy) {
  push_cfun(DECL_STRUCT_FUNCTION(copy));
  for (gimple *statement : statements_in(copy))
    if (is_sanitiser_check(statement) && !gimple_call_noreturn_p(statement))
      remove_statement(statement);
  pop_cfun();
}

/* Makes COPY call copies, and returns how many statements it would have with those inlined. */
static int64_t redirect_calls(tree copy) {
  std::vector<gimple *> statements = statements_in(copy);
  auto size = (int64_t)statements.size();
  for (gimple *&statement : statements) {
    walk_stmt_load_store_addr_ops(statement, nullptr, copy_addressed_function, nullptr,
                                  copy_addressed_function);
    tree callee = callee_of(statement);
    if (!callee)
      continue;
    statement = apply_bind(as_a<gcall *>(statement), copy);
    callee = gimple_call_fndecl(statement);
    if (tree inner = make_device_copy(callee)) {
      callee = inner;
      size += DECL_UNINLINABLE(inner) ? 0 : facts_by_copy[inner].statements;
    }
    gimple_call_set_fndecl(statement, callee);
  }
  push_cfun(DECL_STRUCT_FUNCTION(copy));
  for (gimple *statement : statements)
    update_stmt(statement);
  answer_copy_tests();
  cgraph_edge::rebuild_edges();
  pop_cfun();
  return size;
}

/* A copy of NODE that goes by the names of ORIGINAL. */
static tree new_copy(cgraph_node *node, tree original) {
  cgraph_node *clone = clone_body(node);
  if (!clone)
    return NULL_TREE;
  tree copy = keep_alive(clone->decl);
  copies[keep_alive(original)] = copy;
  copies_in_order.push_back(copy);
  tree options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl);
  facts_by_copy[copy] = {original, keep_alive(options ? options : optimization_default_node), 0};
  remove_sanitiser_checks(copy);
  int64_t statements = redirect_calls(copy);
  facts_by_copy[copy].statements = statements;
  if (statements > max_inlined_statements && !DECL_DISREGARD_INLINE_LIMITS(copy))
    DECL_UNINLINABLE(copy) = 1;
  return copy;
}

/* GCC would write the thunk straight to assembly, as a jump to the host's function. */
static void give_body_to_thunk(cgraph_node *thunk) {
  push_cfun(nullptr);
  expand_thunk(thunk, false, true);
  pop_cfun();
  thunk->thunk = false;
  thunk_info::remove(thunk);
  push_cfun(thunk->get_fun());
  cgraph_edge::rebuild_edges();
  pop_cfun();
}

tree make_device_copy(tree function) {
  if (tree known = device_copy_of(function))
    return known;
  cgraph_node *node = cgraph_node::get(function);
  node = node ? node->ultimate_alias_target() : nullptr;
  if (node && node->thunk && has_offload_code())
    give_body_to_thunk(node);
  if (!node || !node->has_gimple_body_p() || fndecl_built_in_p(function, BUILT_IN_NORMAL))
    return NULL_TREE;
  remark_on_routine(node->decl);
  return new_copy(node, node->decl);
}

std::vector<tree> make_copies_of_aliases(tree function) {
  std::vector<tree> made;
  cgraph_node *node = cgraph_node::get(function);
  ipa_ref *alias;
  FOR_EACH_ALIAS (node, alias)
    if (TREE_PUBLIC(alias->referring->decl))
      made.push_back(new_copy(node, alias->referring->decl));
  return made;
}

void release_device_copies() {
  for (tree copy : copies_in_order) {
    cgraph_node *node = cgraph_node::get(copy);
    push_cfun(DECL_STRUCT_FUNCTION(copy));
    remove_flat_forms();
    remove_loop_markers();
    cgraph_edge::rebuild_edges();
    pop_cfun();
    node->force_output = false;
    DECL_ATTRIBUTES(copy) = remove_attribute("flatten", DECL_ATTRIBUTES(copy));
    /* Code that was optimised once cannot go back to -O0. */
    tree options = facts_by_copy[copy].options;
    if (TREE_OPTIMIZATION(options)->x_optimize > 1)
      DECL_FUNCTION_SPECIFIC_OPTIMIZATION(copy) = options;
  }
}

} // namespace offramp
