/* Building GIMPLE for a function that has no control-flow graph yet.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/steps.h"

// clang-format off
#include "gimple-walk.h"
#include "gimplify.h"
// clang-format on

namespace offramp {

void steps::add(gimple *statement) {
  gimple_seq_add_seq_without_update(&statements, statement);
}

void steps::add(tree generic) {
  if (!generic)
    return;
  generic = unshare_expr(generic);
  gimple_seq made = nullptr;
  gimplify_and_add(generic, &made);
  annotate_all_with_location(made, at);
  add(made);
}

void steps::assign(tree target, tree value) {
  tree type = TREE_TYPE(target);
  add(build2(MODIFY_EXPR, type, target,
             AGGREGATE_TYPE_P(type) ? value : fold_convert(type, value)));
}

tree steps::save(tree value) {
  if (CONSTANT_CLASS_P(value))
    return value;
  tree variable = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
  assign(variable, value);
  return variable;
}

void steps::branch(tree condition, tree if_true, tree if_false) {
  tree value = VAR_P(condition) ? condition : save(condition);
  gimple *test =
      gimple_build_cond(NE_EXPR, value, build_zero_cst(TREE_TYPE(value)), if_true, if_false);
  gimple_set_location(test, at);
  add(test);
  add(gimple_build_label(if_true));
}

void steps::add_if(tree condition, const std::function<void()> &then,
                   const std::function<void()> &otherwise) {
  tree if_false = create_artificial_label(at), end = create_artificial_label(at);
  branch(condition, create_artificial_label(at), if_false);
  then();
  add(gimple_build_goto(end));
  add(gimple_build_label(if_false));
  if (otherwise)
    otherwise();
  add(gimple_build_label(end));
}

void steps::add_while(tree condition, const std::function<void()> &body) {
  tree start = create_artificial_label(at), end = create_artificial_label(at);
  add(gimple_build_label(start));
  branch(condition, create_artificial_label(at), end);
  body();
  add(gimple_build_goto(start));
  add(gimple_build_label(end));
}

gbind *steps::finish() {
  return gimple_build_bind(NULL_TREE, statements, NULL_TREE);
}

tree comparison(tree_code code, tree a, tree b) {
  return fold_build2(code, boolean_type_node, a, fold_convert(TREE_TYPE(a), b));
}

namespace {

template <typename function> const function &callback_of(walk_stmt_info *walk) {
  return *static_cast<const function *>(walk->info);
}

template <typename function> walk_stmt_info walk_with(const function &callback) {
  walk_stmt_info walk = {};
  walk.info = const_cast<function *>(&callback);
  return walk;
}

} // namespace

void visit_statements(gimple_seq sequence, const std::function<bool(gimple *)> &visitor) {
  auto step = [](gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *walk) -> tree {
    *is_done = !callback_of<std::function<bool(gimple *)>>(walk)(gsi_stmt(*at));
    return NULL_TREE;
  };
  walk_stmt_info walk = walk_with(visitor);
  walk_gimple_seq(sequence, step, nullptr, &walk);
}

bool holds(gimple *statement, const std::function<bool(gimple *)> &test) {
  bool found = false;
  if (is_gimple_omp(statement) && gimple_has_substatements(statement))
    visit_statements(gimple_omp_body(statement),
                     [&](gimple *part) { return !(found |= test(part)); });
  return found;
}

void rewrite_statements(gimple_seq *sequence, const std::function<gimple *(gimple *)> &replace) {
  auto step = [](gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *walk) -> tree {
    gimple *original = gsi_stmt(*at);
    gimple *replacement = callback_of<std::function<gimple *(gimple *)>>(walk)(original);
    *is_done = replacement != nullptr;
    if (replacement && replacement != original) {
      gsi_insert_after_without_update(at, replacement, GSI_SAME_STMT);
      gsi_remove(at, false);
    }
    return NULL_TREE;
  };
  walk_stmt_info walk = walk_with(replace);
  walk_gimple_seq_mod(sequence, step, nullptr, &walk);
}

void for_each_mention(gimple_seq sequence, const std::function<void(tree *, gimple *)> &visitor) {
  auto step = [](tree *node, int *descend, void *data) -> tree {
    auto *walk = static_cast<walk_stmt_info *>(data);
    *descend = !TYPE_P(*node) && !DECL_P(*node);
    if (DECL_P(*node))
      callback_of<std::function<void(tree *, gimple *)>>(walk)(node, gsi_stmt(walk->gsi));
    return NULL_TREE;
  };
  walk_stmt_info walk = walk_with(visitor);
  walk_gimple_seq(sequence, nullptr, step, &walk);
}

} // namespace offramp
