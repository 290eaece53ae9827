/* What several passes ask of GIMPLE statements, or do with them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/statements.h"

// clang-format off
#include "internal-fn.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "ssa.h"
// clang-format on

namespace offramp {

tree callee_of(const gimple *statement) {
  return is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
}

std::vector<gimple *> statements_in(tree function) {
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION(function))
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at))
      statements.push_back(gsi_stmt(at));
  return statements;
}

void remove_statement(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  unlink_stmt_vdef(statement);
  gsi_remove(&at, true);
  release_defs(statement);
}

bool is_sanitiser_check(const gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_lhs(statement))
    return false;
  if (gimple_call_internal_p(statement))
    return strstr(internal_fn_name(gimple_call_internal_fn(statement)), "SAN_");
  tree function = gimple_call_fndecl(statement);
  return function && fndecl_built_in_p(function, BUILT_IN_NORMAL) &&
         DECL_FUNCTION_CODE(function) > BEGIN_SANITIZER_BUILTINS &&
         DECL_FUNCTION_CODE(function) < END_SANITIZER_BUILTINS;
}

} // namespace offramp
