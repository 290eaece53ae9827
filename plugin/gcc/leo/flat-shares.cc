/* Finds what the threads of a team each add to shared data, apart from the work that they share.
   SPDX-License-Identifier: GPL-3.0-or-later

   What a thread gathers from its share of the work adds up to the same in a team of any size.
   Anything else is added once for each thread. */
#include "gcc/leo/flat-parts.h"

#include "omp-general.h"

namespace offramp {
namespace {

bool shares_work(const gimple *statement) {
  const enum gimple_code code = gimple_code(statement);
  return code == GIMPLE_OMP_FOR || code == GIMPLE_OMP_SINGLE || code == GIMPLE_OMP_MASTER ||
         code == GIMPLE_OMP_SECTIONS;
}

/* The counter of a loop in BODY is no count of threads. */
bool starts_with_count(gimple_seq body) {
  bool counts = false, has_branched = false;
  visit_statements(body, [&](gimple *statement) {
    has_branched |= gimple_code(statement) == GIMPLE_LABEL;
    counts |= !has_branched && is_gimple_assign(statement) &&
              gimple_assign_rhs_code(statement) == PLUS_EXPR &&
              CONSTANT_CLASS_P(gimple_assign_rhs2(statement));
    return true;
  });
  return counts;
}

class contributions {
public:
  explicit contributions(gimple *construct)
      : clauses(gimple_omp_parallel_clauses(construct)), body(gimple_omp_body(construct)) {
    for_each_mention(body,
                     [&](tree *decl, gimple *statement) { mentions[statement].insert(*decl); });
    for (size_t known = SIZE_MAX; known != gathered.size();) {
      known = gathered.size();
      gather(body, false);
    }
  }

  contribution find() {
    bool gives = omp_find_clause(clauses, OMP_CLAUSE_REDUCTION), counts = false;
    visit_statements(body, [&](gimple *statement) {
      const enum gimple_code code = gimple_code(statement);
      tree result = gimple_get_lhs(statement);
      gives |= code == GIMPLE_OMP_ATOMIC_LOAD || code == GIMPLE_OMP_CRITICAL;
      if (code == GIMPLE_OMP_CRITICAL)
        counts |= starts_with_count(gimple_omp_body(statement)) ||
                  !holds(statement, [&](gimple *part) { return uses_gathered(part); });
      else if (auto *store = dyn_cast<gomp_atomic_store *>(statement))
        counts |= DECL_P(gimple_omp_atomic_store_val(store)) && !uses_gathered(store);
      else if (result && is_listed(result, OMP_CLAUSE_REDUCTION))
        counts |= !uses_gathered(statement, result) && !gimple_clobber_p(statement);
      return !shares_work(statement);
    });
    if (counts)
      return contribution::a_count;
    return gives ? contribution::something : contribution::nothing;
  }

private:
  tree clauses;
  gimple_seq body;
  std::map<const gimple *, variable_set> mentions;
  variable_set gathered; /* a thread's own variables that may depend on its share */

  bool is_listed(tree variable, omp_clause_code code) const {
    for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
      if (OMP_CLAUSE_CODE(clause) == code && OMP_CLAUSE_DECL(clause) == variable)
        return true;
    return false;
  }

  bool uses_gathered(const gimple *statement, tree apart_from = NULL_TREE) {
    const variable_set &used = mentions[statement];
    return std::any_of(used.begin(), used.end(),
                       [&](tree decl) { return decl != apart_from && gathered.count(decl); });
  }

  /* A callee may share work too. */
  void gather(gimple_seq statements, bool is_shared) {
    visit_statements(statements, [&](gimple *statement) {
      if (!is_shared && shares_work(statement)) {
        gather(gimple_omp_body(statement), true);
        return false;
      }
      tree result = gimple_get_lhs(statement);
      tree base = result ? get_base_address(result) : NULL_TREE;
      const bool may_share = is_gimple_call(statement) && !gimple_call_builtin_p(statement);
      if (base && VAR_P(base) && !is_global_var(base) && !is_listed(base, OMP_CLAUSE_SHARED) &&
          (is_shared || may_share || uses_gathered(statement)))
        gathered.insert(base);
      return true;
    });
  }
};

} // namespace

contribution contribution_of_threads(gimple *construct) {
  return contributions(construct).find();
}

} // namespace offramp
