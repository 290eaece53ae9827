/* The constructor of a unit, which acts on its `declare` directives and makes room on the stack.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/declare.h"

#include "cgraph.h"
#include "gimplify.h"

#include "gcc/lower/record.h"
#include "gcc/plugin.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/syntax.h"

namespace offramp {
namespace {

/* One variable, as a directive of its own. */
struct static_data {
  marker mark;
  tree variable;
};
std::vector<static_data> declared_data, declared_targets;

bool needs_large_stack;
const int64_t large_array_bytes = 1 << 20;

/* Before the user's constructors, which may run regions. */
const int constructor_priority = MAX_RESERVED_INIT_PRIORITY + 1;

bool needs_block(const dir_clause *clause) {
  return (clause->map_flags & (OFFRAMP_MAP_FROM | OFFRAMP_MAP_PRESENT)) != 0;
}

/* The constructor runs before any code could set a bound, or give a pointer a target. */
bool keeps_subscripts(marker &mark, const dir_variable *variable) {
  bool are_constant = TREE_CODE(TREE_TYPE(base_object(mark, variable))) == ARRAY_TYPE;
  IR_EACH (subscript, variable->subscripts)
    for (dir_operand number : {subscript->lower, subscript->length})
      if (number && are_constant) {
        mark.operands[number - 1] = integer_constant(mark.operand(number));
        are_constant = mark.operand(number) != NULL_TREE;
      }
  return are_constant;
}

/* MARK with nothing but ITEM of CLAUSE. */
static_data single_out(marker mark, const dir_clause *clause, const dir_variable *item,
                       tree variable) {
  auto *only_clause = new dir_clause(*clause);
  only_clause->variables = {};
  IR_PUSH(only_clause->variables, new dir_variable(*item));
  auto *single = new directive(*mark.directive);
  single->clauses = {};
  IR_PUSH(single->clauses, only_clause);

  mark.directive = single;
  mark.body = NULL_TREE; /* GCC frees it before the constructor is made. */
  mark.operands[item->base - 1] = address_of(variable);
  std::for_each(mark.operands.begin(), mark.operands.end(), keep_alive);
  return {mark, variable};
}

void add_static_data(marker mark, const dir_clause *clause, const dir_variable *item, tree variable,
                     bool is_in_block) {
  if (is_data_pointer(TREE_TYPE(variable)) && item->subscripts.count && !is_in_block) {
    dir_clause entering = *clause;
    entering.map_flags |= OFFRAMP_MAP_TO;
    declared_targets.push_back(single_out(mark, &entering, item, variable));
  }
  dir_variable whole = *item;
  if (!keeps_subscripts(mark, item))
    whole.subscripts = {};
  declared_data.push_back(single_out(mark, clause, &whole, variable));
  /* Only device code of another unit may use it.  One that is `extern` is kept by its uses. */
  if (!DECL_EXTERNAL(variable))
    varpool_node::get_create(variable)->force_output = DECL_PRESERVE_P(variable) = 1;
}

/* The variable with static storage that ITEM is, or null. */
tree static_variable(const marker &mark, const dir_variable *item) {
  tree object = base_object(mark, item);
  return VAR_P(object) && is_global_var(object) && !DECL_THREAD_LOCAL_P(object) ? object
                                                                                : NULL_TREE;
}

/* In a block only a `static` of the function's own does, and whatever `link` names. */
bool lasts_for_program(const dir_clause *clause, tree variable, bool is_in_block) {
  return !is_in_block || clause->kind == DIR_CLAUSE_LINK ||
         (variable && TREE_STATIC(variable) && decl_function_context(variable) &&
          !needs_block(clause));
}

bool check_variable(const dir_clause *clause, const dir_variable *item, tree variable) {
  if (needs_block(clause))
    error_at(item->at, "%qs in %<declare%> must be inside a function", clause->name);
  else if (!variable)
    error_at(item->at, "%qs in %qs must be a whole variable with static storage", item->text,
             clause->name);
  return !needs_block(clause) && variable;
}

} // namespace

bool check_declare(const marker &mark, bool is_in_block) {
  bool is_right = true;
  IR_EACH (clause, mark.directive->clauses)
    IR_EACH (item, clause->variables) {
      tree variable = static_variable(mark, item);
      if (lasts_for_program(clause, variable, is_in_block))
        is_right &= check_variable(clause, item, variable);
    }
  return is_right;
}

void declare_static_data(const marker &mark, bool is_in_block) {
  IR_EACH (clause, mark.directive->clauses)
    IR_EACH (item, clause->variables) {
      tree variable = static_variable(mark, item);
      if (clause->kind == DIR_CLAUSE_HINT || !lasts_for_program(clause, variable, is_in_block) ||
          is_named_constant(variable))
        continue;
      bool is_address = clause->kind == DIR_CLAUSE_DEVICEPTR;
      declare_attribute(variable, is_address ? data_attribute::deviceptr : data_attribute::mapped);
      if (clause->kind == DIR_CLAUSE_MAP)
        add_static_data(mark, clause, item, variable, is_in_block);
    }
}

void enter_declared_target(code &out, tree variable) {
  for (const static_data &data : declared_targets) {
    if (data.variable != variable)
      continue;
    marker mark = data.mark;
    for (tree &operand : mark.operands)
      operand = unshare_expr(operand);
    directive_record record(out, mark);
    out.add(call_runtime(out.at, "offramp_declare_target", void_type_node, {record.finish()}));
  }
}

void make_room_on_stack(tree variable) {
  needs_large_stack |= VAR_P(variable) && !is_global_var(variable) &&
                       !IN_RANGE(int_size_in_bytes(TREE_TYPE(variable)), 0, large_array_bytes);
}

void emit_static_data() {
  tree statements = NULL_TREE;
  if (needs_large_stack)
    append_to_statement_list(
        call_runtime(UNKNOWN_LOCATION, "offramp_enlarge_stack", void_type_node, {}), &statements);
  for (const static_data &data : declared_data) {
    if (!varpool_node::get(data.variable) || !COMPLETE_TYPE_P(TREE_TYPE(data.variable)))
      continue;
    code out(data.mark.at);
    directive_record record(out, data.mark);
    out.add(call_runtime(out.at, "offramp_declare", void_type_node, {record.finish()}));
    append_to_statement_list(out.finish(), &statements);
  }
  if (statements)
    cgraph_build_static_cdtor('I', statements, constructor_priority);
}

} // namespace offramp
