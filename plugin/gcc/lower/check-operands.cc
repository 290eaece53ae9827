/* Checks the types and values of a directive's operands.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/check.h"

#include "gcc/leo/moves.h"
#include "gcc/lower/data-clause.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

bool is_integer(const marker &mark, dir_operand number) {
  return !number || INTEGRAL_TYPE_P(TREE_TYPE(mark.operand(number)));
}

bool check_constant(const marker &mark, dir_operand number, const char *name, location_t at,
                    int limit) {
  tree value = number ? integer_constant(mark.operand(number)) : integer_one_node;
  if (!value || tree_int_cst_sgn(value) <= 0)
    error_at(at, "%qs needs a positive integer constant", name);
  else if (compare_tree_int(value, limit) > 0)
    error_at(at, "%qs can be at most %d", name, limit);
  else
    return true;
  return false;
}

bool check_values(const marker &mark, const dir_clause *clause) {
  if (clause->kind == DIR_CLAUSE_STATUS)
    return check_status(mark, clause);
  std::vector<dir_operand> values(clause->values.items,
                                  clause->values.items + clause->values.count);
  if (clause->kind == DIR_CLAUSE_HINT && clause->hint == IR_HINT_TILE)
    for (dir_operand number : values)
      if (number && integer_constant(mark.operand(number)) &&
          !check_constant(mark, number, clause->name, clause->at, INT_MAX))
        return false;
  if (clause->kind == DIR_CLAUSE_COLLAPSE || clause->kind == DIR_CLAUSE_TILE)
    return std::all_of(values.begin(), values.end(), [&](dir_operand number) {
      return check_constant(mark, number, clause->name, clause->at,
                            clause->kind == DIR_CLAUSE_TILE ? INT_MAX : int(DIR_MAX_LOOPS));
    });
  values.insert(values.end(), {clause->device_number, clause->chunk});
  for (dir_operand number : values)
    if (!is_integer(mark, number)) {
      error_at(clause->at, "%qs needs an integer, not %qT", clause->name,
               TREE_TYPE(mark.operand(number)));
      return false;
    }
  return check_constant(mark, clause->dimension, "dim", clause->at, DIR_GANG_DIMENSIONS);
}

/* Whether VARIABLE is a pointer, once its indices are applied.  A range may end it. */
bool names_pointer(tree type, const dir_variable *variable) {
  const auto &subscripts = variable->subscripts;
  for (size_t i = 0; i < subscripts.count; i++) {
    if (!subscripts.items[i]->is_index)
      return i + 1 == subscripts.count && is_pointer(type);
    if (RECORD_OR_UNION_TYPE_P(type))
      return false;
    type = TREE_TYPE(type);
  }
  return is_pointer(type);
}

int rank_of(tree array) {
  return TREE_CODE(array) == ARRAY_TYPE ? 1 + rank_of(TREE_TYPE(array)) : 0;
}

/* What lies behind a pointer may have any rank. */
const char *rank_problem(tree type, unsigned rank) {
  if (!rank || POINTER_TYPE_P(strip_array_types(type)) || RECORD_OR_UNION_TYPE_P(type) ||
      rank_of(type) == (int)rank)
    return nullptr;
  return ir_format("has rank %d, but its order is for rank %u", rank_of(type), rank);
}

const char *clause_problem(const marker &mark, const dir_clause *clause,
                           const dir_variable *variable) {
  tree object = base_object(mark, variable), type = TREE_TYPE(object);
  const auto &subscripts = variable->subscripts;
  if (variable->base_is_value && !is_pointer(type))
    return "is neither a variable nor a pointer";
  if (clause->kind == DIR_CLAUSE_HINT)
    return rank_problem(type, clause->rank);
  if (clause->map_flags & OFFRAMP_MAP_POINTER_ONLY)
    return names_pointer(type, variable) && !variable->base_is_value ? nullptr : "is not a pointer";
  if (clause->kind == DIR_CLAUSE_DEVICEPTR)
    return is_pointer(type) ? nullptr : "is not a pointer";
  if (clause->kind == DIR_CLAUSE_USE_DEVICE) {
    bool picks_part =
        subscripts.count && (RECORD_OR_UNION_TYPE_P(type) ||
                             (subscripts.items[0]->is_index && names_pointer(type, variable)));
    bool is_value = variable->base_is_value && !is_this_pointer(object);
    return is_value || picks_part || TREE_SIDE_EFFECTS(object) ? "is not a variable or a member"
                                                               : nullptr;
  }
  if (subscripts.count || only_looks_up(clause) || clause->kind == DIR_CLAUSE_CACHE)
    return nullptr;
  if (variable->base_is_value && !is_this_pointer(object))
    return "needs a range, such as [0:n]";
  /* The unit that defines a variable declares it for the others. */
  if (!COMPLETE_TYPE_P(type) && mark.directive->construct != DIR_DECLARE)
    return "has an unknown size";
  return nullptr;
}

bool check_variable(const marker &mark, const dir_clause *clause, const dir_variable *variable) {
  const char *problem = nullptr;
  IR_EACH (subscript, variable->subscripts)
    if (!is_integer(mark, subscript->lower) || !is_integer(mark, subscript->length) ||
        !is_integer(mark, subscript->step))
      problem = "has a bound that is not an integer";
  if (!problem && !variable->base_is_value &&
      !POINTER_TYPE_P(TREE_TYPE(mark.operand(variable->base))))
    problem = "is a member, with no object";
  if (!problem && (clause->kind != DIR_CLAUSE_HINT || needs_extent(mark, variable)))
    problem = section_problem(mark, variable);
  if (!problem)
    problem = clause->kind == DIR_CLAUSE_MOVE ? move_problem(mark, clause, variable)
                                              : clause_problem(mark, clause, variable);
  if (problem)
    error_at(variable->at, "%qs in %qs %s", variable->text, clause->name, problem);
  return !problem;
}

/* The runtime's record has room for one. */
bool check_device_numbers(const marker &mark) {
  const dir_clause *earlier = nullptr;
  IR_EACH (clause, mark.directive->clauses) {
    if (clause->kind != DIR_CLAUSE_WAIT)
      continue;
    if (earlier && (earlier->devices & clause->devices) &&
        (earlier->device_number || clause->device_number)) {
      error_at(clause->at, "a %<wait%> with %<devnum%> must be the only one of its directive");
      return false;
    }
    earlier = clause;
  }
  return true;
}

} // namespace

bool check_operands(const marker &mark) {
  if (std::any_of(mark.operands.begin(), mark.operands.end(),
                  [](tree operand) { return error_operand_p(operand); }))
    return false;
  bool is_right = check_device_numbers(mark);
  IR_EACH (clause, mark.directive->clauses) {
    is_right &= check_values(mark, clause);
    IR_EACH (variable, clause->variables)
      is_right &= check_variable(mark, clause, variable);
    for (const dir_variable *variable : {clause->terms.room, clause->terms.into})
      is_right &= !variable || check_variable(mark, clause, variable);
  }
  return is_right;
}

} // namespace offramp
