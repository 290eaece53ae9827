/* Makes device copies fit to run on host threads against a device's data.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/isolate.h"

// clang-format off
#include "cgraph.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "ssa.h"
#include "tree-cfg.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
// clang-format on

#include "gcc/leo/initialiser.h"
#include "gcc/leo/marking.h"
#include "gcc/lower/routine.h"
#include "gcc/plugin.h"
#include "gcc/prepare/region.h"
#include "gcc/trees/code.h"
#include "gcc/trees/names.h"

/* From ipa-fnsummary.h, which needs different headers before it in each version of GCC. */
void compute_fn_summary(cgraph_node *node, bool early);

namespace offramp {
namespace {

std::vector<tree> copies; /* to be rewritten, or done */
isolated_uses uses;
std::set<tree> listed; /* in any of those */

void list_once(std::vector<tree> &list, tree decl) {
  if (listed.insert(decl).second)
    list.push_back(decl);
}

tree isolated_name(tree function) {
  return get_identifier((std::string(routine_name(function)) + ".isolated").c_str());
}

tree isolated_copy(tree copy) {
  list_once(copies, copy);
  return copy;
}

/* LEO programs often mark a function's definition alone. */
bool is_imported_routine(tree function) {
  return DECL_EXTERNAL(function) && !fndecl_built_in_p(function) &&
         (routine_directive(function) ||
          (!DECL_IN_SYSTEM_HEADER(function) && !DECL_ARTIFICIAL(function) &&
           !DECL_IS_UNDECLARED_BUILTIN(function) && has_offload_code()));
}

/* The unit that defines ROUTINE may have been compiled without the plugin. */
tree imported_routine(tree routine) {
  static std::map<tree, tree> weak_declarations;
  tree &weak = weak_declarations[routine];
  if (!weak) {
    if (routine_directive(routine))
      uses.imports.push_back(routine);
    tree name = isolated_name(routine);
    weak = keep_alive(build_fn_decl(IDENTIFIER_POINTER(name), TREE_TYPE(routine)));
    SET_DECL_ASSEMBLER_NAME(weak, name);
    TREE_NOTHROW(weak) = TREE_NOTHROW(routine);
    DECL_WEAK(weak) = 1;
    DECL_ATTRIBUTES(weak) = build_tree_list(get_identifier("weak"), NULL_TREE);
    DECL_VISIBILITY(weak) = VISIBILITY_DEFAULT;
  }
  return build3(COND_EXPR, build_pointer_type(TREE_TYPE(routine)),
                build2(NE_EXPR, boolean_type_node, address_of(weak),
                       build_zero_cst(build_pointer_type(TREE_TYPE(routine)))),
                address_of(weak), address_of(routine));
}

/* The functions that a pointer may name and that have an isolated form. */
std::vector<tree> pointer_targets() {
  std::vector<tree> targets;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node) {
    tree decl = node->decl;
    if (node->alias || node->inlined_to || original_of(decl) != decl)
      continue;
    bool has_isolated_form = device_copy_of(decl) || is_imported_routine(decl);
    if (has_isolated_form &&
        (node->address_taken || (TREE_PUBLIC(decl) && routine_directive(decl))))
      targets.push_back(decl);
  }
  return targets;
}

/* GENERIC for the function that isolated code should call in place of POINTER. */
tree isolated_target(tree pointer) {
  if (has_offload_code()) {
    tree call =
        call_runtime(UNKNOWN_LOCATION, "offramp_isolated_function", ptr_type_node, {pointer});
    TREE_READONLY(get_callee_fndecl(call)) = 1;
    return fold_convert(TREE_TYPE(pointer), call);
  }
  static const std::vector<tree> targets = pointer_targets();
  tree type = TREE_TYPE(pointer), chosen = pointer;
  for (tree target : targets) {
    tree is_target =
        build2(EQ_EXPR, boolean_type_node, pointer, fold_convert(type, address_of(target)));
    chosen =
        build3(COND_EXPR, type, is_target, fold_convert(type, isolated_routine(target)), chosen);
  }
  return chosen;
}

/* Rewrites the current function. */
class isolator {
public:
  void run();

private:
  gimple_seq prologue = nullptr;
  std::map<tree, tree> addresses; /* by variable */

  tree address(tree variable);
  void rewrite(tree *operand);
  static tree visit(tree *operand, int *walk_subtrees, void *data);
  void rewrite_call(gimple_stmt_iterator *at, gcall *call);
  void rewrite_statement(gimple_stmt_iterator *at);
};

/* VALUE as an operand, computed in SEQUENCE without a branch. */
tree computed(tree value, gimple_seq *sequence) {
  if (TREE_CODE(value) == COND_EXPR) {
    tree operands[3];
    for (int i = 0; i < 3; i++)
      operands[i] = computed(TREE_OPERAND(value, i), sequence);
    tree chosen = make_ssa_name(TREE_TYPE(value));
    gimple_seq_add_stmt(
        sequence, gimple_build_assign(chosen, COND_EXPR, operands[0], operands[1], operands[2]));
    return chosen;
  }
  gimple_seq steps = nullptr;
  tree operand = force_gimple_operand(value, &steps, true, NULL_TREE);
  gimple_seq_add_seq_without_update(sequence, steps);
  return operand;
}

tree computed_before(gimple_stmt_iterator *at, tree value) {
  gimple_seq steps = nullptr;
  tree operand = computed(value, &steps);
  gsi_insert_seq_before(at, steps, GSI_SAME_STMT);
  return operand;
}

tree isolator::address(tree variable) {
  tree &known = addresses[variable];
  if (!known)
    known = computed(isolated_address(variable), &prologue);
  return known;
}

void isolator::rewrite(tree *operand) {
  walk_tree(operand, visit, this, nullptr);
}

tree isolator::visit(tree *operand, int *walk_subtrees, void *data) {
  isolator &self = *static_cast<isolator *>(data);
  tree node = *operand;
  if (may_be_on_device(node)) {
    *operand = build2(MEM_REF, TREE_TYPE(node), self.address(node),
                      build_zero_cst(build_pointer_type(TREE_TYPE(node))));
    TREE_THIS_VOLATILE(*operand) = TREE_SIDE_EFFECTS(*operand) = TREE_THIS_VOLATILE(node);
  } else if (TREE_CODE(node) == ADDR_EXPR &&
             may_be_on_device(get_base_address(TREE_OPERAND(node, 0)))) {
    /* A constant address can stand anywhere, a PHI included, so it is computed on entry. */
    const bool was_constant = is_gimple_min_invariant(node);
    node = unshare_expr(node);
    self.rewrite(&TREE_OPERAND(node, 0));
    recompute_tree_invariant_for_addr_expr(node);
    *operand = was_constant ? computed(node, &self.prologue) : node;
  } else {
    uses.has_thread_locals |=
        VAR_P(node) && DECL_THREAD_LOCAL_P(node) && !DECL_IN_SYSTEM_HEADER(node);
    *walk_subtrees = !TYPE_P(node) && !DECL_P(node);
    return NULL_TREE;
  }
  *walk_subtrees = 0;
  return NULL_TREE;
}

/* Code that has no copy, such as qsort or libgomp, is given isolated functions to call. */
void isolate_callbacks(gimple_stmt_iterator *at, gcall *call) {
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree argument = gimple_call_arg(call, i);
    if (!FUNCTION_POINTER_TYPE_P(TREE_TYPE(argument)))
      continue;
    tree copy =
        TREE_CODE(argument) == ADDR_EXPR ? device_copy_of(TREE_OPERAND(argument, 0)) : NULL_TREE;
    if (copy)
      gimple_call_set_arg(call, i, address_of(isolated_copy(copy)));
    else if (has_offload_code())
      gimple_call_set_arg(call, i, computed_before(at, isolated_target(argument)));
  }
}

/* CALL is one of the GOMP_parallel family, whose first arguments are a function and its data. */
void isolate_team(gimple_stmt_iterator *at, gcall *call, bool has_reductions) {
  tree type = build_array_type_nelts(ptr_type_node, sizeof(offramp_team) / sizeof(int64_t));
  tree team = create_tmp_var(type, "team");
  tree prepare = runtime_function("offramp_prepare_team", void_type_node,
                                  {ptr_type_node, ptr_type_node, ptr_type_node, word_type()});
  gsi_insert_before(at,
                    gimple_build_call(prepare, 4, address_of(team), gimple_call_arg(call, 0),
                                      gimple_call_arg(call, 1), word(has_reductions)),
                    GSI_SAME_STMT);
  tree join = runtime_function("offramp_join_team", void_type_node, {ptr_type_node});
  gimple_call_set_arg(call, 0, address_of(join));
  gimple_call_set_arg(call, 1, address_of(team));
  mark_virtual_operands_for_renaming(cfun);
}

/* A LEO device has an environment, threads and locks of its own.  Null for other functions. */
tree substitute_for(const std::string &name, tree function) {
  static const std::map<std::string, const char *> substitutes = {
      {"getenv", "offramp_isolated_getenv"},
      {"pthread_create", "offramp_isolated_pthread_create"},
      {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
       "offramp_isolated_start_thread"},
      {"GOMP_critical_start", "offramp_isolated_critical_start"},
      {"GOMP_critical_end", "offramp_isolated_critical_end"}};
  const auto found = substitutes.find(name);
  if (found == substitutes.end() || !has_offload_code())
    return NULL_TREE;
  return runtime_function(found->second, TREE_TYPE(TREE_TYPE(function)), {});
}

void isolator::rewrite_call(gimple_stmt_iterator *at, gcall *call) {
  tree callee = gimple_call_fndecl(call), pointer = gimple_call_fn(call);
  if (tree copy = callee ? device_copy_of(callee) : NULL_TREE) {
    gimple_call_set_fndecl(call, isolated_copy(copy));
  } else if (callee && is_imported_routine(callee)) {
    if (!routine_directive(callee))
      isolate_callbacks(at, call);
    gimple_call_set_fn(call, computed(imported_routine(callee), &prologue));
  } else if (callee) {
    isolate_callbacks(at, call);
    const std::string name = routine_name(callee);
    if (DECL_STRUCT_FUNCTION(callee) && copy_forbidden(DECL_STRUCT_FUNCTION(callee)) &&
        has_offload_code())
      sorry_at(gimple_location(call),
               "device code that calls %qD, which keeps the address of a label", callee);
    if (tree substitute = substitute_for(name, callee))
      gimple_call_set_fndecl(call, substitute);
    if (starts_with(name, "GOMP_parallel") && gimple_call_num_args(call) > 2)
      isolate_team(at, call, name == "GOMP_parallel_reductions");
  } else if (pointer) {
    if (TREE_CODE(pointer) == OBJ_TYPE_REF)
      pointer = OBJ_TYPE_REF_EXPR(pointer);
    gimple_call_set_fn(call, computed_before(at, isolated_target(pointer)));
  }
}

tree find_device_variable(tree *operand, int * /*walk_subtrees*/, void * /*data*/) {
  return may_be_on_device(*operand) ? *operand : NULL_TREE;
}

bool note_written(gimple * /*unused*/, tree base, tree /*unused*/, void * /*unused*/) {
  uses.written.insert(get_base_address(base));
  return false;
}

void isolator::rewrite_statement(gimple_stmt_iterator *at) {
  gimple *statement = gsi_stmt(*at);
  if (gimple_debug_bind_p(statement)) {
    if (walk_tree(gimple_debug_bind_get_value_ptr(statement), find_device_variable, nullptr,
                  nullptr))
      gimple_debug_bind_reset_value(statement);
  } else if (!is_gimple_debug(statement)) {
    walk_stmt_load_store_addr_ops(statement, nullptr, nullptr, note_written, note_written);
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
      rewrite(gimple_op_ptr(statement, i));
    if (gimple_assign_single_p(statement))
      gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
    if (auto *call = dyn_cast<gcall *>(statement))
      rewrite_call(at, call);
  }
  update_stmt(statement);
}

void isolator::run() {
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++) {
        if (i == 0)
          walk_stmt_load_store_addr_ops(at.phi(), nullptr, nullptr, nullptr, note_written);
        tree value = gimple_phi_arg_def(at.phi(), i);
        rewrite(&value);
        SET_PHI_ARG_DEF(at.phi(), i, value);
      }
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      rewrite_statement(&at);
  }
  if (prologue)
    gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), prologue);
  update_ssa(TODO_update_ssa_only_virtuals);
}

void isolate(tree copy) {
  push_cfun(DECL_STRUCT_FUNCTION(copy));
  isolator().run();
  cgraph_edge::rebuild_edges();
  compute_fn_summary(cgraph_node::get(copy), true);
  free_dominance_info(CDI_DOMINATORS);
  pop_cfun();
}

} // namespace

const char *routine_name(tree function) {
  return linker_name(original_of(function));
}

tree isolated_routine(tree routine) {
  tree copy = device_copy_of(routine);
  return copy ? address_of(isolated_copy(copy)) : imported_routine(routine);
}

tree isolated_address(tree variable) {
  if (!may_be_on_device(variable))
    return address_of(variable);
  list_once(uses.variables, variable);
  tree call = call_runtime(UNKNOWN_LOCATION, "offramp_isolated_address", ptr_type_node,
                           {address_of(variable)});
  /* Its answer holds for as long as any isolated function runs. */
  TREE_READONLY(get_callee_fndecl(call)) = 1;
  TREE_SIDE_EFFECTS(call) = 0;
  return fold_convert(build_pointer_type(TREE_TYPE(variable)), call);
}

void export_isolated(tree copy) {
  tree original = original_of(copy);
  symtab->change_decl_assembler_name(isolated_copy(copy), isolated_name(copy));
  TREE_PUBLIC(copy) = 1;
  DECL_WEAK(copy) = DECL_WEAK(original);
  DECL_VISIBILITY(copy) = DECL_VISIBILITY(original);
  cgraph_node *node = cgraph_node::get(copy);
  node->externally_visible = true;
  node->unique_name = false;
  node->resolution = LDPR_UNKNOWN;
}

isolated_uses finish_isolation() {
  if (has_offload_code())
    for (tree target : pointer_targets())
      if (tree copy = device_copy_of(target)) {
        isolated_copy(copy);
        uses.pointer_targets.push_back(target);
      }
  if (device_initialiser())
    isolated_copy(device_copy_of(device_initialiser()));
  /* The list grows meanwhile. */
  for (size_t i = 0; i < copies.size(); i++)
    isolate(copies[i]);
  return uses;
}

} // namespace offramp
