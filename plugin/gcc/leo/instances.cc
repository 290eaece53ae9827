/* Where the data that LEO's clauses name lies, and which variables keep their device instances.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/instances.h"

#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

variable_set kept;
tree frame;

/* Whether the clause gives the instance that VARIABLE lies in all of its value. */
bool sets_whole_instance(const marker &mark, const dir_clause *clause,
                         const dir_variable *variable) {
  tree object = base_object(mark, variable);
  if (!named_variable(object))
    return false;
  if (is_followed(TREE_TYPE(object), clause))
    return clause->map_flags != 0;
  return (clause->map_flags & OFFRAMP_MAP_TO) && !clause->terms.into && !clause->terms.length &&
         variable->subscripts.count == 0;
}

void survey_clause(const marker &mark, const dir_clause *clause) {
  IR_EACH (listed, clause->variables) {
    const dir_variable *variable = device_side(clause, listed);
    tree holder = home_of(base_object(mark, variable)).variable;
    if (holder && !is_global_var(holder) && !sets_whole_instance(mark, clause, variable))
      kept.insert(holder);
  }
}

} // namespace

home home_of(tree object) {
  while (handled_component_p(object = bare(object)))
    object = TREE_OPERAND(object, 0);
  if (tree variable = named_variable(object))
    return {variable, NULL_TREE};
  if (!INDIRECT_REF_P(object))
    return {};
  tree pointer = unconverted(TREE_OPERAND(object, 0));
  while (TREE_CODE(pointer) == POINTER_PLUS_EXPR)
    pointer = unconverted(TREE_OPERAND(pointer, 0));
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return home_of(TREE_OPERAND(pointer, 0));
  if (is_this_pointer(pointer) || (is_variable(pointer) && is_reference(pointer)))
    return {pointer, NULL_TREE};
  return {NULL_TREE, pointer};
}

tree instance_object(tree variable) {
  return is_this_pointer(variable) ? build_fold_indirect_ref(variable) : object_of(variable);
}

bool is_followed(tree type, const dir_clause *clause) {
  if (!is_data_pointer(type))
    return false;
  if (COMPLETE_TYPE_P(TREE_TYPE(type)))
    return true;
  return VOID_TYPE_P(TREE_TYPE(type)) && clause &&
         (clause->terms.length || clause->terms.allocates || clause->terms.frees);
}

const dir_variable *device_side(const dir_clause *clause, const dir_variable *variable) {
  return clause->terms.into && (clause->map_flags & OFFRAMP_MAP_TO) ? clause->terms.into : variable;
}

void survey_instances(tree function) {
  kept.clear();
  frame = NULL_TREE;
  visit(DECL_SAVED_TREE(function), [](tree node) {
    marker mark;
    if (directive_called(node) && read_marker(node, &mark))
      IR_EACH (clause, mark.directive->clauses)
        if (clause->kind == DIR_CLAUSE_MOVE)
          survey_clause(mark, clause);
    return true;
  });
}

bool is_kept(tree variable) {
  return kept.count(variable) != 0;
}

tree frame_name() {
  if (kept.empty())
    return null_pointer_node;
  if (!frame)
    frame = code(DECL_SOURCE_LOCATION(current_function_decl)).temporary(ptr_type_node, "frame");
  return frame;
}

/* The name is its own address, held as a value so that OpenMP's tasks may copy it. */
void release_instances(tree function) {
  if (!frame)
    return;
  tree &body = DECL_SAVED_TREE(function);
  tree *start = TREE_CODE(body) == BIND_EXPR ? &BIND_EXPR_BODY(body) : &body;
  code out(DECL_SOURCE_LOCATION(function));
  out.assign(frame, address_of(frame));
  out.add_guarded(*start, call_runtime(out.at, "offramp_leave_frame", void_type_node, {frame}));
  *start = out.finish();
  BIND_EXPR_VARS(*start) = frame;
}

} // namespace offramp
