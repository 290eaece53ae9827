/* The pass that gives OpenMP's constructs their flat forms, and their removal after lifting.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/flat.h"

#include "gcc/leo/flat-parts.h"

// clang-format off
#include "context.h"
#include "gimplify.h"
#include "ssa.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-into-ssa.h"
// clang-format on

#include "gcc/leo/marking.h"
#include "gcc/outline/launch.h"
#include "gcc/plugin.h"
#include "gcc/prepare/device-copy.h"

namespace offramp {
namespace {

tree lifting_test;

tree build_lifting_test() {
  lifting_test = runtime_function("__offramp_is_being_lifted", boolean_type_node, {});
  DECL_IS_NOVOPS(lifting_test) = 1;
  return build_call_expr(lifting_test, 0);
}

/* Such a construct is host code, or is the outlining of a region itself. */
bool holds_region(gimple *construct) {
  return holds(construct, [](gimple *statement) {
    return callee_of(statement) && is_launch_marker(callee_of(statement));
  });
}

/* A `section` or a `scan` must stay right inside its construct, even if that holds a region. */
bool gets_flat_form(gimple *statement) {
  const enum gimple_code code = gimple_code(statement);
  return depends_on_team(statement) && code != GIMPLE_OMP_SECTION && code != GIMPLE_OMP_SCAN &&
         !holds_region(statement);
}

/* A copy of STATEMENT that takes its place as what defines its SSA names. */
gimple *successor_of(gimple *statement) {
  gimple *copy = gimple_copy(statement);
  visit_statements(copy, [](gimple *part) {
    if (tree result = gimple_get_lhs(part))
      gimple_set_lhs(part, result);
    return true;
  });
  return copy;
}

/* Two calls may not define one SSA name. */
gimple *with_flat_form(gimple *statement) {
  steps out(gimple_location(statement));
  push_gimplify_context();
  tree result = gimple_get_lhs(statement);
  if (result)
    gimple_set_lhs(statement, create_tmp_var(TREE_TYPE(result)));
  out.add_if(
      out.save(build_lifting_test()), [&] { out.add(flat_form_of(statement)); },
      [&] { out.add(successor_of(statement)); });
  if (result)
    out.add(gimple_build_assign(result, gimple_get_lhs(statement)));
  gbind *both = out.finish();
  pop_gimplify_context(both);
  return both;
}

const pass_data flat_data = {
    GIMPLE_PASS, "offramp_flat", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

class flat_pass : public gimple_opt_pass {
public:
  flat_pass() : gimple_opt_pass(flat_data, g) {
  }

  bool gate(function * /*current*/) override {
    return flag_openmp && has_offload_code() && !seen_error();
  }

  unsigned execute(function *current) override {
    gimple_seq body = gimple_body(current->decl);
    rewrite_statements(&body, [](gimple *statement) {
      return gets_flat_form(statement) ? with_flat_form(statement) : nullptr;
    });
    gimple_set_body(current->decl, body);
    return 0;
  }
};

std::vector<gimple *> lifting_tests() {
  std::vector<gimple *> tests;
  for (gimple *statement : statements_in(cfun->decl))
    if (asks_if_lifted(statement))
      tests.push_back(statement);
  return tests;
}

} // namespace

bool is_lifting_test(tree function) {
  return function && function == lifting_test;
}

bool asks_if_lifted(const gimple *statement) {
  return is_lifting_test(callee_of(statement));
}

void remove_flat_forms() {
  const std::vector<gimple *> tests = lifting_tests();
  for (gimple *test : tests) {
    if (tree result = gimple_call_lhs(test))
      replace_uses_by(result, boolean_false_node);
    remove_statement(test);
  }
  if (tests.empty())
    return;
  cleanup_tree_cfg(TODO_update_ssa);
  free_dominance_info(CDI_DOMINATORS);
}

void start_flattening() {
  register_pass_info place = {new flat_pass, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_pass(&place);
}

} // namespace offramp
