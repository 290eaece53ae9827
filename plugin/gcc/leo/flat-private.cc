/* The private copies that OpenMP's clauses ask for, in a flat form.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/flat-parts.h"

// clang-format off
#include "gimplify.h"
#include "omp-low.h"
// clang-format on

#include "gcc/outline/reduction.h"
#include "gcc/plugin.h"

namespace offramp {
namespace {

bool is_member(tree variable) {
  return omp_member_access_dummy_var(variable) && !is_reference(variable);
}

/* Why CLAUSE has no place in a flat form, or null. */
const char *obstacle(tree clause) {
  tree variable = OMP_CLAUSE_DECL(clause);
  if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION &&
      (!DECL_P(variable) || !is_number(TREE_TYPE(object_of(variable))) ||
       OMP_CLAUSE_REDUCTION_PLACEHOLDER(clause) || OMP_CLAUSE_REDUCTION_INSCAN(clause)))
    return "it has an OpenMP reduction of something other than a number";
  if ((DECL_HAS_VALUE_EXPR_P(variable) && !is_member(variable)) ||
      int_size_in_bytes(TREE_TYPE(object_of(variable))) < 0)
    return "an OpenMP clause gives each thread a variable-length array or a captured variable";
  return nullptr;
}

/* The variable through which GCC reaches the variable-length array that CLAUSE makes private. */
tree pointer_to_private_array(tree clause) {
  tree array = OMP_CLAUSE_DECL(clause);
  if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_PRIVATE || !DECL_HAS_VALUE_EXPR_P(array) ||
      int_size_in_bytes(TREE_TYPE(array)) >= 0 || TYPE_NEEDS_CONSTRUCTING(TREE_TYPE(array)))
    return NULL_TREE;
  return TREE_OPERAND(DECL_VALUE_EXPR(array), 0);
}

bool makes_copy(tree clause) {
  switch (OMP_CLAUSE_CODE(clause)) {
  case OMP_CLAUSE_PRIVATE: /* A shared variable-length array gets one for the debugger's sake. */
    return !OMP_CLAUSE_PRIVATE_DEBUG(clause);
  case OMP_CLAUSE_FIRSTPRIVATE:
  case OMP_CLAUSE_LASTPRIVATE:
  case OMP_CLAUSE_LINEAR:
  case OMP_CLAUSE_REDUCTION:
    return true;
  default:
    return false;
  }
}

tree new_local(tree like, tree type, bool is_addressable) {
  tree local = build_decl(DECL_SOURCE_LOCATION(like), VAR_DECL, DECL_NAME(like), type);
  TREE_ADDRESSABLE(local) = is_addressable;
  DECL_NOT_GIMPLE_REG_P(local) = DECL_NOT_GIMPLE_REG_P(like);
  DECL_ARTIFICIAL(local) = DECL_IGNORED_P(local) = TREE_USED(local) = 1;
  suppress_warnings(local);
  gimple_add_tmp_var(local);
  return local;
}

gimple *end_of_life(tree variable) {
  return gimple_build_assign(variable, build_clobber(TREE_TYPE(variable)));
}

tree combined(const private_copies::copy &reduction) {
  tree_code code = OMP_CLAUSE_REDUCTION_CODE(reduction.clause);
  tree type = TREE_TYPE(reduction.own), a = reduction.original, b = reduction.own;
  if (code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR)
    return build2(code == TRUTH_ANDIF_EXPR ? TRUTH_AND_EXPR : TRUTH_OR_EXPR, boolean_type_node,
                  is_nonzero(a), is_nonzero(b));
  if (TREE_CODE(type) == BOOLEAN_TYPE && (code == PLUS_EXPR || code == MINUS_EXPR))
    code = BIT_IOR_EXPR;
  return build2(code == MINUS_EXPR ? PLUS_EXPR : code, type, a, b);
}

loop_reduction facts_of(tree clause, tree variable, tree type) {
  static const std::map<tree_code, ir_reduction_op> operators = {
      {PLUS_EXPR, IR_REDUCE_ADD},    {MINUS_EXPR, IR_REDUCE_ADD},
      {MULT_EXPR, IR_REDUCE_MUL},    {MIN_EXPR, IR_REDUCE_MIN},
      {MAX_EXPR, IR_REDUCE_MAX},     {BIT_AND_EXPR, IR_REDUCE_AND},
      {BIT_IOR_EXPR, IR_REDUCE_OR},  {TRUTH_ANDIF_EXPR, IR_REDUCE_LOGICAL_AND},
      {BIT_XOR_EXPR, IR_REDUCE_XOR}, {TRUTH_ORIF_EXPR, IR_REDUCE_LOGICAL_OR}};
  tree name = DECL_NAME(variable);
  return {operator_for(type, operators.at(OMP_CLAUSE_REDUCTION_CODE(clause))),
          ir_format("%s", name ? IDENTIFIER_POINTER(name) : "a member"),
          {},
          0};
}

using mention_counts = std::map<tree, unsigned, by_uid>;

mention_counts count_own_mentions(const team &threads, gimple_seq body) {
  mention_counts counts;
  for_each_mention(body, [&](tree *decl, gimple *statement) {
    if (threads.owns(*decl) && !gimple_clobber_p(statement))
      counts[*decl]++;
  });
  return counts;
}

} // namespace

tree private_copies::make_copy(steps &out, tree variable) {
  tree &replacement = replacements[variable];
  if (replacement)
    return object_of(replacement);
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(object_of(variable)));
  tree own = new_local(variable, type, is_reference(variable) || TREE_ADDRESSABLE(variable));
  replacement = is_reference(variable) ? new_local(variable, TREE_TYPE(variable), false) : own;
  if (is_reference(variable))
    out.assign(replacement, build_fold_addr_expr(own));
  return own;
}

bool private_copies::has(tree variable, omp_clause_code code) const {
  return std::any_of(all.begin(), all.end(), [&](const copy &each) {
    return OMP_CLAUSE_DECL(each.clause) == variable && OMP_CLAUSE_CODE(each.clause) == code;
  });
}

bool private_copies::copies_both_ways() const {
  return std::any_of(last_values.begin(), last_values.end(), [&](const copy &last) {
    return has(OMP_CLAUSE_DECL(last.clause), OMP_CLAUSE_FIRSTPRIVATE);
  });
}

/* A section is `MEM[(T[count] *) base + bytes, more bytes]`, whose base is `&array` or a pointer.
 */
bool private_copies::add_array(steps &out, tree clause) {
  tree whole = OMP_CLAUSE_DECL(clause), type = TREE_TYPE(whole);
  if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_REDUCTION || OMP_CLAUSE_REDUCTION_INSCAN(clause) ||
      OMP_CLAUSE_REDUCTION_PLACEHOLDER(clause) || TREE_CODE(type) != ARRAY_TYPE ||
      !is_number(strip_array_types(type)) || int_size_in_bytes(TREE_TYPE(type)) <= 0)
    return false;
  tree base = whole, offset = word(0);
  if (TREE_CODE(whole) == MEM_REF) {
    base = TREE_OPERAND(whole, 0);
    offset = fold_convert(word_type(), TREE_OPERAND(whole, 1));
  }
  if (TREE_CODE(base) == POINTER_PLUS_EXPR) {
    offset = arithmetic(PLUS_EXPR, offset, fold_convert(word_type(), TREE_OPERAND(base, 1)));
    base = TREE_OPERAND(base, 0);
  }
  tree variable = TREE_CODE(base) == ADDR_EXPR ? TREE_OPERAND(base, 0) : base;
  if (!is_variable(variable) || is_reference(variable) || DECL_HAS_VALUE_EXPR_P(variable))
    return false;
  tree rows =
      arithmetic(PLUS_EXPR, fold_convert(word_type(), TYPE_MAX_VALUE(TYPE_DOMAIN(type))), word(1));
  tree width =
      word(int_size_in_bytes(TREE_TYPE(type)) / int_size_in_bytes(strip_array_types(type)));
  tree start = POINTER_TYPE_P(TREE_TYPE(variable)) ? variable : address_of(variable);
  arrays.push_back({copy_node(clause), variable, out.save(start), out.save(offset),
                    out.save(arithmetic(MULT_EXPR, rows, width))});
  return true;
}

void private_copies::add(steps &out, tree clause) {
  tree variable = OMP_CLAUSE_DECL(clause);
  const omp_clause_code code = OMP_CLAUSE_CODE(clause);
  /* Of the parts of a combined construct, the innermost knows how a counter ends. */
  for (copy &last : last_values)
    if (code == OMP_CLAUSE_LASTPRIVATE && OMP_CLAUSE_DECL(last.clause) == variable)
      last.clause = copy_node(clause);
  if (has(variable, code))
    return;
  if (const char *reason = obstacle(clause))
    return out.add(refusal(OMP_CLAUSE_LOCATION(clause), reason));
  const bool is_new = !replacements.count(variable);
  tree original = is_member(variable) ? DECL_VALUE_EXPR(variable) : object_of(variable);
  const copy made = {copy_node(clause), original, make_copy(out, variable)};
  all.push_back(made);
  if (code == OMP_CLAUSE_REDUCTION) {
    out.assign(made.own, omp_reduction_init(clause, TREE_TYPE(made.own)));
    reductions.push_back(made);
  } else if (code == OMP_CLAUSE_FIRSTPRIVATE) {
    out.add(lang_hooks.decls.omp_clause_copy_ctor(clause, made.own, made.original));
  } else if (is_new) {
    out.add(lang_hooks.decls.omp_clause_default_ctor(clause, made.own, made.original));
  }
  if (code == OMP_CLAUSE_LASTPRIVATE ||
      (code == OMP_CLAUSE_LINEAR && !OMP_CLAUSE_LINEAR_NO_COPYOUT(clause)))
    last_values.push_back(made);
}

private_copies::private_copies(team &threads, steps &out, gimple *construct, tree clauses) {
  std::vector<tree> lists = {clauses};
  if (gimple_code(construct) != GIMPLE_OMP_PARALLEL) {
    lists.insert(lists.begin(), threads.pending_clauses.begin(), threads.pending_clauses.end());
    threads.pending_clauses.clear();
  }
  const bool is_loop = gimple_code(construct) == GIMPLE_OMP_FOR;
  for (tree list : lists)
    for (tree clause = list; clause; clause = OMP_CLAUSE_CHAIN(clause)) {
      if (!makes_copy(clause))
        continue;
      if (tree pointer = is_loop ? pointer_to_private_array(clause) : NULL_TREE)
        scratch[make_copy(out, pointer)] = OMP_CLAUSE_DECL(clause);
      else if (!is_loop || threads.kind == team::NUMBERED || !add_array(out, clause))
        add(out, clause);
    }

  gimple *const next = construct->next;
  construct->next = nullptr;
  for_each_mention(construct, [&](tree *decl, gimple * /*statement*/) {
    auto found = replacements.find(*decl);
    if (found != replacements.end())
      *decl = found->second;
  });
  construct->next = next;
}

gimple_seq private_copies::with_scratch(location_t at, gimple_seq body) const {
  if (scratch.empty())
    return body;
  steps out(at);
  tree top = out.save(build_call_expr(builtin_decl_implicit(BUILT_IN_STACK_SAVE), 0));
  for (const auto &each : scratch) {
    tree memory =
        build_alloca_call_expr(TYPE_SIZE_UNIT(TREE_TYPE(each.second)), DECL_ALIGN(each.second), -1);
    CALL_ALLOCA_FOR_VAR_P(memory) = 1;
    out.assign(each.first, memory);
  }
  out.add(body);
  out.add(build_call_expr(builtin_decl_implicit(BUILT_IN_STACK_RESTORE), 1, top));
  return out.finish();
}

void private_copies::finish(steps &out, bool in_turns) const {
  if (!reductions.empty()) {
    steps totals(out.at);
    for (const copy &reduction : reductions)
      totals.assign(reduction.original, combined(reduction));
    out.add(in_turns ? exclusively(out.at, totals.finish()) : totals.finish());
  }
  variable_set ended;
  for (const copy &each : all) {
    if (!VAR_P(each.own) || !ended.insert(each.own).second)
      continue;
    out.add(lang_hooks.decls.omp_clause_dtor(each.clause, each.own));
    if (!is_gimple_reg(each.own))
      out.add(end_of_life(each.own));
  }
}

loop_reduction reduction_facts(const private_copies::copy &reduction) {
  return facts_of(reduction.clause, OMP_CLAUSE_DECL(reduction.clause), TREE_TYPE(reduction.own));
}

loop_reduction reduction_facts(const private_copies::array &reduction) {
  tree type = TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(OMP_CLAUSE_DECL(reduction.clause))));
  loop_reduction facts = facts_of(reduction.clause, reduction.variable, type);
  facts.parts.push_back({keep_alive(type), 0});
  facts.stride = int_size_in_bytes(type);
  return facts;
}

/* Nothing gives such a variable a value before a thread's first iteration, so no iteration can
   count on one. */
void localise_in_iterations(const team &threads, gimple_seq body) {
  mention_counts everywhere = count_own_mentions(threads, body);
  for (gbind *iteration : threads.iterations) {
    variable_set locals;
    for (const auto &inside : count_own_mentions(threads, gimple_bind_body(iteration)))
      if (inside.second == everywhere[inside.first])
        locals.insert(inside.first);
    variable_set outliving;
    rewrite_statements(&body, [&](gimple *statement) -> gimple * {
      if (statement == iteration)
        return statement;
      if (!gimple_clobber_p(statement) || !locals.count(gimple_assign_lhs(statement)))
        return nullptr;
      outliving.insert(gimple_assign_lhs(statement));
      return gimple_build_nop();
    });
    steps out(gimple_location(iteration));
    for (tree local : locals)
      if (is_gimple_reg(local) && DECL_NAME(local))
        out.assign(local, build_zero_cst(TREE_TYPE(local)));
    out.add(gimple_bind_body(iteration));
    for (tree local : outliving)
      out.add(end_of_life(local));
    gimple_bind_set_body(iteration, out.finish());
  }
}

} // namespace offramp
