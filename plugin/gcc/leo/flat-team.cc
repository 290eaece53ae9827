/* Turns OpenMP's constructs, other than loops, into plain statements for a flat form.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/flat-parts.h"

// clang-format off
#include "gimplify.h"
#include "omp-general.h"
#include "tree-inline.h"
// clang-format on

#include "gcc/outline/atomic.h"
#include "offramp-serial-abi.h"

namespace offramp {
namespace {

bool calls(const gimple *statement, const char *name) {
  return is_named(callee_of(statement), name);
}

bool is_barrier(const gimple *statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_GOMP_BARRIER);
}

bool is_query(const gimple *statement) {
  return calls(statement, "omp_get_thread_num") || calls(statement, "omp_get_num_threads");
}

/* A call for the kernel compiler to answer.  ARGUMENT may be null. */
tree question(const char *name, tree argument) {
  tree function = argument ? runtime_function(name, integer_type_node, {integer_type_node})
                           : runtime_function(name, integer_type_node, {});
  DECL_IS_NOVOPS(function) = 1;
  return argument ? build_call_expr(function, 1, fold_convert(integer_type_node, argument))
                  : build_call_expr(function, 0);
}

gimple *flatten_query(const team &threads, gimple *call) {
  const bool wants_size = calls(call, "omp_get_num_threads");
  steps out(gimple_location(call));
  tree answer = wants_size ? threads.size : threads.thread;
  if (wants_size && threads.is_in_single && threads.asked)
    answer = question(IR_CALL_NOMINAL_SIZE, threads.asked);
  else if (!answer)
    answer = question(wants_size ? IR_CALL_TEAM_SIZE : IR_CALL_THREAD_NUMBER, NULL_TREE);
  if (tree result = gimple_call_lhs(call))
    out.assign(result, answer);
  return out.finish();
}

/* `single`, `master` and `sections`: thread 0 does it all. */
gimple *flatten_single(team &threads, gimple *construct, tree clauses, bool ends_in_barrier) {
  steps out(gimple_location(construct)), alone(out.at);
  const private_copies copies(threads, alone, construct, clauses);
  threads.is_in_single = true;
  alone.add(flatten_all(threads, gimple_omp_body(construct)));
  threads.is_in_single = false;
  for (const private_copies::copy &last : copies.last_values)
    alone.add(lang_hooks.decls.omp_clause_assign_op(last.clause, last.original, last.own));
  copies.finish(alone, false);
  if (threads.kind != team::NUMBERED) {
    add_barrier(threads, out);
    out.add(alone.finish());
    return out.finish();
  }
  if (omp_find_clause(clauses, OMP_CLAUSE_COPYPRIVATE))
    return refusal(out.at, "it has a 'copyprivate' clause");
  steps first(out.at);
  first.add_if(comparison(EQ_EXPR, threads.thread, integer_zero_node),
               [&] { first.add(alone.finish()); });
  out.add(exclusively(out.at, first.finish()));
  if (ends_in_barrier && !omp_find_clause(clauses, OMP_CLAUSE_NOWAIT))
    add_barrier(threads, out);
  return out.finish();
}

/* GCC's own copy of an atomic shares its address, which is then rewritten in place. */
gimple *own_copy_of(gimple *construct) {
  gimple *copy = gimple_copy(construct);
  visit_statements(copy, [](gimple *statement) {
    if (auto *load = dyn_cast<gomp_atomic_load *>(statement))
      gimple_omp_atomic_load_set_rhs(load, unshare_expr(gimple_omp_atomic_load_rhs(load)));
    return true;
  });
  return copy_gimple_seq_and_replace_locals(copy);
}

/* The body of a copy of CONSTRUCT, for THREADS. */
gimple_seq team_body(team &threads, gimple *construct) {
  gimple *copy = own_copy_of(construct);
  tree clauses = gimple_omp_parallel_clauses(copy);
  if (gimple_omp_parallel_combined_p(copy)) {
    threads.pending_clauses.push_back(clauses);
    clauses = NULL_TREE;
  }
  steps out(gimple_location(construct));
  const private_copies copies(threads, out, copy, clauses);
  out.add(flatten_all(threads, gimple_omp_body(copy)));
  copies.finish(out, threads.kind == team::NUMBERED);
  return out.finish();
}

void add_team_of_one(steps &out, gimple *construct, unsigned role, tree count, tree asked) {
  tree once = create_tmp_var(integer_type_node);
  team threads(team::ONE);
  threads.asked = asked;
  gimple_seq body = team_body(threads, construct);
  localise_in_iterations(threads, body);
  add_team_loop(out, role, once, count, body);
}

tree ask_if_alone(steps &out, bool is_certain) {
  return out.save(question(IR_CALL_IS_ALONE, build_int_cst(integer_type_node, is_certain)));
}

void add_both_forms(steps &out, gimple *construct, tree wanted) {
  const contribution given = contribution_of_threads(construct);
  tree alone = ask_if_alone(out, false), asked = wanted ? wanted : integer_zero_node;
  add_team_of_one(out, construct,
                  given == contribution::a_count ? IR_TEAM_ALONE | IR_TEAM_COUNTED : IR_TEAM_ALONE,
                  alone, given == contribution::nothing ? asked : NULL_TREE);
  out.add_if(comparison(EQ_EXPR, alone, integer_zero_node), [&] {
    if (!wanted)
      wanted = build_call_expr(runtime_function("omp_get_max_threads", integer_type_node, {}), 0);
    tree limit = build_int_cst(integer_type_node, OFFRAMP_MAX_TEAM);
    tree size = out.save(
        fold_build2(MIN_EXPR, integer_type_node, fold_convert(integer_type_node, wanted), limit));
    team threads(team::NUMBERED, create_tmp_var(integer_type_node, "thread"), size);
    add_phases(threads, out, team_body(threads, construct));
  });
}

tree operand_of_clause(tree clauses, omp_clause_code code) {
  tree clause = omp_find_clause(clauses, code);
  return clause ? OMP_CLAUSE_OPERAND(clause, 0) : NULL_TREE;
}

/* With one thread the loops promise nothing.  Nested teams have one, as by OpenMP's default. */
gimple *flatten_parallel(const team &outer, gimple *construct) {
  steps out(gimple_location(construct));
  tree clauses = gimple_omp_parallel_clauses(construct);
  tree condition = operand_of_clause(clauses, OMP_CLAUSE_IF);
  tree wanted = operand_of_clause(clauses, OMP_CLAUSE_NUM_THREADS);
  tree forks = outer.kind == team::CALLERS ? boolean_true_node : boolean_false_node;
  if (condition)
    forks = fold_build2(TRUTH_AND_EXPR, boolean_type_node, forks, is_nonzero(condition));
  if (wanted)
    forks = fold_build2(TRUTH_AND_EXPR, boolean_type_node, forks,
                        comparison(GT_EXPR, wanted, integer_one_node));
  auto parallel = [&] { add_both_forms(out, construct, wanted); };
  auto serial = [&] {
    add_team_of_one(out, construct, IR_TEAM_SERIAL, ask_if_alone(out, true), NULL_TREE);
  };
  if (integer_onep(forks))
    parallel();
  else if (integer_zerop(forks))
    serial();
  else
    out.add_if(forks, parallel, serial);
  return out.finish();
}

/* GCC would make a loop of compare-and-swap from `x += e`, where devices have one instruction. */
gimple *flatten_atomic(team &threads, gomp_atomic_load *load) {
  gimple *update = load->next, *store = update ? update->next : nullptr;
  tree old = gimple_omp_atomic_load_lhs(load);
  if (!store || !is_gimple_assign(update) || gimple_code(store) != GIMPLE_OMP_ATOMIC_STORE ||
      gimple_omp_atomic_need_value_p(store) || !has_floating_add(TREE_TYPE(old)) ||
      gimple_omp_atomic_store_val(as_a<gomp_atomic_store *>(store)) != gimple_assign_lhs(update))
    return nullptr;
  const tree_code code = gimple_assign_rhs_code(update);
  if (code != PLUS_EXPR && code != MINUS_EXPR)
    return nullptr;
  tree left = gimple_assign_rhs1(update), right = gimple_assign_rhs2(update);
  if (code == PLUS_EXPR && right == old)
    std::swap(left, right);
  if (left != old || right == old)
    return nullptr;
  steps out(gimple_location(load));
  out.assign(old, floating_add(out.at, gimple_omp_atomic_load_rhs(load), code, right));
  threads.finished_store = store;
  return out.finish();
}

gimple *flatten_call(team &threads, gimple *call) {
  if (is_query(call))
    return flatten_query(threads, call);
  if (gimple_call_builtin_p(call, BUILT_IN_GOMP_CANCEL) ||
      gimple_call_builtin_p(call, BUILT_IN_GOMP_CANCELLATION_POINT))
    return refusal(gimple_location(call), "it has an OpenMP 'cancel' construct");
  if (!is_barrier(call))
    return nullptr;
  steps out(gimple_location(call));
  add_barrier(threads, out);
  return out.finish();
}

/* Flattening mentions variables outside their scopes.  Their clobbers still tell where they end. */
tree take_declarations(gimple_seq body) {
  tree declarations = NULL_TREE;
  visit_statements(body, [&](gimple *statement) {
    if (auto *scope = dyn_cast<gbind *>(statement)) {
      declarations = chainon(gimple_bind_vars(scope), declarations);
      gimple_bind_set_vars(scope, NULL_TREE);
      gimple_bind_set_block(scope, NULL_TREE);
    }
    return true;
  });
  return declarations;
}

} // namespace

gcall *team_call(location_t at, const char *name) {
  tree function = runtime_function(name, void_type_node, {});
  DECL_IS_NOVOPS(function) = 1;
  gcall *call = gimple_build_call(function, 0);
  gimple_set_location(call, at);
  return call;
}

bool is_team_call(const gimple *statement, const char *name) {
  return statement && calls(statement, name);
}

gcall *refusal(location_t at, const char *reason) {
  tree function = runtime_function(IR_CALL_REFUSAL, void_type_node, {ptr_type_node});
  gcall *call = gimple_build_call(function, 1, string_pointer(reason));
  gimple_set_location(call, at);
  return call;
}

gbind *exclusively(location_t at, gimple_seq body) {
  steps out(at);
  out.add(team_call(at, IR_CALL_EXCLUSIVE));
  out.add(body);
  return out.finish();
}

void add_barrier(team &threads, steps &out) {
  if (threads.kind != team::ONE)
    out.add(team_call(out.at, IR_CALL_COLLECTIVE));
}

bool depends_on_team(const gimple *statement) {
  return is_query(statement) || is_barrier(statement) ||
         (is_gimple_omp(statement) && gimple_has_substatements(const_cast<gimple *>(statement)));
}

gimple *flatten(team &threads, gimple *statement) {
  const location_t at = gimple_location(statement);
  switch (gimple_code(statement)) {
  case GIMPLE_CALL:
    return flatten_call(threads, statement);
  case GIMPLE_OMP_PARALLEL:
    return flatten_parallel(threads, statement);
  case GIMPLE_OMP_FOR:
    return flatten_loop(threads, as_a<gomp_for *>(statement));
  case GIMPLE_OMP_SINGLE:
    return flatten_single(threads, statement, gimple_omp_single_clauses(statement), true);
  case GIMPLE_OMP_SECTIONS:
    return flatten_single(threads, statement, gimple_omp_sections_clauses(statement), true);
  case GIMPLE_OMP_MASTER:
    return flatten_single(threads, statement, NULL_TREE, false);
  case GIMPLE_OMP_SECTION:
    return gimple_build_bind(NULL_TREE, flatten_all(threads, gimple_omp_body(statement)),
                             NULL_TREE);
  case GIMPLE_OMP_CRITICAL:
    return exclusively(at, flatten_all(threads, gimple_omp_body(statement)));
  case GIMPLE_OMP_ATOMIC_LOAD:
    return flatten_atomic(threads, as_a<gomp_atomic_load *>(statement));
  case GIMPLE_OMP_ATOMIC_STORE:
    return statement == threads.finished_store ? gimple_build_nop() : nullptr;
  default:
    if (!depends_on_team(statement))
      return nullptr;
    return refusal(at, ir_format("it has an OpenMP '%s' construct",
                                 gimple_code_name[gimple_code(statement)] + strlen("gimple_omp_")));
  }
}

gimple_seq flatten_all(team &threads, gimple_seq body) {
  rewrite_statements(&body, [&](gimple *statement) { return flatten(threads, statement); });
  return body;
}

gimple *flat_form_of(gimple *construct) {
  /* GCC cannot copy what is under one. */
  if (holds(construct, [](gimple *part) { return gimple_code(part) == GIMPLE_OMP_SCAN; }))
    return refusal(gimple_location(construct), "it has an OpenMP 'scan' directive");
  team callers(team::CALLERS);
  gimple_seq body = flatten_all(callers, own_copy_of(construct));
  localise_in_iterations(callers, body);
  return gimple_build_bind(take_declarations(body), body, NULL_TREE);
}

} // namespace offramp
