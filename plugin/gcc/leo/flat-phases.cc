/* Cuts the body of a team at its barriers, so that each part is a loop over the threads.
   SPDX-License-Identifier: GPL-3.0-or-later

   A barrier under a condition or in a loop stays where it is, and rules a GPU out. */
#include "gcc/leo/flat-parts.h"

#include "gimplify.h"

#include "offramp-serial-abi.h"

namespace offramp {
namespace {

bool is_exclusive(gimple *statement) {
  auto *block = dyn_cast<gbind *>(statement);
  return block && is_team_call(gimple_bind_body(block), IR_CALL_EXCLUSIVE);
}

/* The heap is the driver's, so each thread's own allocations are made there. */
bool uses_heap(const gimple *statement) {
  tree callee = callee_of(statement);
  if (!callee)
    return false;
  return DECL_IS_MALLOC(callee) || DECL_IS_OPERATOR_DELETE_P(callee) ||
         fndecl_built_in_p(callee, BUILT_IN_FREE);
}

bool does_nothing(const gimple *statement) {
  return gimple_clobber_p(statement) || is_gimple_debug(statement) || gimple_nop_p(statement);
}

/* GCC wraps a scope in a `try` to end the lives of its variables. */
bool only_ends_lives(gtry *guard) {
  bool is_idle = gimple_try_kind(guard) == GIMPLE_TRY_FINALLY;
  visit_statements(gimple_try_cleanup(guard), [&](gimple *statement) {
    is_idle &= does_nothing(statement);
    return false;
  });
  return is_idle;
}

/* Appends the statements of BODY to LINE, unlinked and with their scopes opened. */
void straighten(std::vector<gimple *> &line, gimple_seq body) {
  for (gimple_stmt_iterator at = gsi_start(body); !gsi_end_p(at);) {
    gimple *statement = gsi_stmt(at);
    gsi_remove(&at, false);
    auto *block = dyn_cast<gbind *>(statement);
    auto *guard = dyn_cast<gtry *>(statement);
    if (block && !is_exclusive(block)) {
      line.push_back(gimple_build_bind(gimple_bind_vars(block), nullptr, NULL_TREE));
      straighten(line, gimple_bind_body(block));
    } else if (guard && only_ends_lives(guard)) {
      straighten(line, gimple_try_eval(guard));
      straighten(line, gimple_try_cleanup(guard));
    } else {
      statement->prev = statement;
      statement->next = nullptr;
      line.push_back(statement);
    }
  }
}

bool only_declares(gimple *statement) {
  auto *block = dyn_cast<gbind *>(statement);
  return block && !gimple_bind_body(block);
}

/* For each statement of LINE, whether some jump passes over its start. */
std::vector<bool> jumped_over(const std::vector<gimple *> &line) {
  std::map<tree, std::pair<size_t, size_t>> spans;
  for (size_t at = 0; at < line.size(); at++)
    for_each_mention(line[at], [&](tree *decl, gimple * /*statement*/) {
      if (TREE_CODE(*decl) == LABEL_DECL)
        spans.emplace(*decl, std::make_pair(at, at)).first->second.second = at;
    });
  std::vector<bool> passed(line.size() + 1);
  for (const auto &span : spans)
    std::fill(passed.begin() + (ptrdiff_t)span.second.first + 1,
              passed.begin() + (ptrdiff_t)span.second.second + 1, true);
  return passed;
}

struct phase {
  unsigned role;
  gimple_seq body;
  variable_set variables; /* the team's own that it mentions */
};

std::vector<phase> cut(const std::vector<gimple *> &line) {
  const std::vector<bool> is_passed = jumped_over(line);
  std::vector<phase> phases = {{IR_TEAM_PHASE, nullptr, {}}};
  bool has_work = false, is_over = false;
  for (size_t at = 0; at < line.size(); at++) {
    gimple *statement = line[at];
    const bool may_cut = !is_passed[at] && !is_passed[at + 1];
    if (may_cut && is_team_call(statement, IR_CALL_COLLECTIVE)) {
      is_over = true;
      continue;
    }
    if (!does_nothing(statement) && !only_declares(statement)) {
      const bool takes_turns = may_cut && (is_exclusive(statement) || uses_heap(statement));
      if (has_work && (is_over || takes_turns))
        phases.push_back({IR_TEAM_PHASE, nullptr, {}});
      if (takes_turns)
        phases.back().role = IR_TEAM_TURNS;
      has_work = true;
      is_over = takes_turns;
    }
    gimple_seq_add_stmt_without_update(&phases.back().body, statement);
  }
  return phases;
}

/* The variables that several phases mention, each with its place in an array over the threads. */
place_map find_lasting(const team &threads, std::vector<phase> &phases) {
  place_map places;
  variable_set seen;
  for (phase &each : phases) {
    for_each_mention(each.body, [&](tree *decl, gimple * /*statement*/) {
      if (threads.owns(*decl))
        each.variables.insert(*decl);
    });
    for (tree variable : each.variables) {
      if (seen.insert(variable).second || places.count(variable))
        continue;
      tree type = TREE_TYPE(variable);
      tree array = create_tmp_var_raw(build_array_type_nelts(type, OFFRAMP_MAX_TEAM));
      TREE_ADDRESSABLE(array) = 1;
      gimple_add_tmp_var(array);
      places[variable] = build4(ARRAY_REF, type, array, threads.thread, NULL_TREE, NULL_TREE);
    }
  }
  return places;
}

} // namespace

/* An address is no constant any more, so it is computed first. */
void move_to_places(gimple_seq *body, const place_map &places) {
  auto place_of = [&](tree node) {
    auto found = DECL_P(node) ? places.find(node) : places.end();
    return found == places.end() ? NULL_TREE : unshare_expr(found->second);
  };
  rewrite_statements(body, [&](gimple *statement) -> gimple * {
    if (gimple_has_substatements(statement) || is_gimple_debug(statement))
      return nullptr;
    steps out(gimple_location(statement));
    gimple *copy = gimple_copy(statement);
    auto moved = [&](tree node) {
      if (TREE_CODE(node) != ADDR_EXPR || !contains(node, place_of))
        return place_of(node);
      rewrite(&node, place_of);
      return out.save(node);
    };
    for (unsigned i = 0; i < gimple_num_ops(copy); i++)
      rewrite(gimple_op_ptr(copy, i), moved);
    if (auto *load = dyn_cast<gomp_atomic_load *>(copy))
      rewrite(gimple_omp_atomic_load_rhs_ptr(load), moved);
    if (gimple_assign_single_p(copy))
      gimple_assign_set_rhs_code(copy, TREE_CODE(gimple_assign_rhs1(copy)));
    if (!gimple_clobber_p(copy) || DECL_P(gimple_assign_lhs(copy)))
      out.add(copy);
    return out.finish();
  });
}

/* Registers are loaded and stored around each phase.  Other variables may have lent their
   addresses, so they live in the arrays throughout. */
void add_phases(const team &threads, steps &out, gimple_seq body) {
  std::vector<gimple *> line;
  straighten(line, body);
  std::vector<phase> phases = cut(line);
  place_map saved, moved;
  for (const auto &lasting : find_lasting(threads, phases))
    (is_gimple_reg(lasting.first) ? saved : moved).insert(lasting);
  variable_set started;
  for (phase &each : phases) {
    if (!moved.empty())
      move_to_places(&each.body, moved);
    steps turn(out.at);
    for (tree variable : each.variables)
      if (is_gimple_reg(variable) && (saved.count(variable) || DECL_NAME(variable)))
        turn.assign(variable, started.insert(variable).second ? build_zero_cst(TREE_TYPE(variable))
                                                              : saved[variable]);
    turn.add(each.body);
    for (tree variable : each.variables)
      if (saved.count(variable) && &each != &phases.back())
        turn.assign(saved[variable], variable);
    add_team_loop(out, each.role, threads.thread, threads.size, turn.finish());
  }
}

} // namespace offramp
