/* The shape of the loops under a `loop` directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/loop-nest.h"

#include "gcc/outline/access.h"

namespace offramp {

/* The one `for` among the statements of BODY, where its initialisation stands too; or null. */
static tree only_loop(tree body) {
  tree found = NULL_TREE;
  for (tree statement : statements_of(body)) {
    if (TREE_CODE(statement) != FOR_STMT)
      continue;
    if (found)
      return NULL_TREE;
    found = statement;
  }
  return found;
}

loop_nest find_nest(const marker &mark) {
  loop_nest nest;
  tree body = mark.body;
  while (nest.size() < mark.loop_count()) {
    tree loop = only_loop(body);
    if (loop) {
      nest.push_back(loop);
      body = FOR_BODY(loop);
      continue;
    }
    if (nest.empty())
      error_at(mark.at, "%qs must be followed by a %<for%> loop", mark.directive->name);
    else
      error_at(mark.at,
               "%qs covers %u loops, but loop %u does not hold exactly one %<for%> loop "
               "with no directive of its own",
               mark.directive->name, mark.loop_count(), (unsigned)nest.size());
    return {};
  }
  return nest;
}

tree early_exit(tree loop) {
  tree exit = NULL_TREE;
  std::set<tree> labels;
  visit(FOR_BODY(loop), [&](tree node) {
    if (TREE_CODE(node) == BREAK_STMT)
      exit = node;
    return !is_loop(node) && (TREE_CODE(node) != SWITCH_STMT || directive_of(node));
  });
  visit(FOR_BODY(loop), [&](tree node) {
    if (TREE_CODE(node) == LABEL_EXPR)
      labels.insert(LABEL_EXPR_LABEL(node));
    return true;
  });
  visit(FOR_BODY(loop), [&](tree node) {
    if (TREE_CODE(node) == RETURN_EXPR ||
        (TREE_CODE(node) == GOTO_EXPR && !labels.count(GOTO_DESTINATION(node))))
      exit = node;
    return true;
  });
  return exit;
}

std::vector<tree> counters_of(tree loop) {
  std::vector<tree> counters;
  for (const access &each : accesses_in(FOR_EXPR(loop))) {
    tree object = is_variable(each.reference) ? object_of(each.reference) : each.reference;
    /* An iterator is stepped by a call that gets its address. */
    bool stepped = each.how == use::write ||
                   (each.how == use::address && !TREE_READONLY(object) &&
                    TREE_CODE(TREE_TYPE(object)) == RECORD_TYPE && is_variable(each.reference));
    if (stepped && count_mentions(FOR_COND(loop), object))
      counters.push_back(object);
  }
  return counters;
}

/* Takes the variables in WANTED from the scope BIND, and puts them before *CHAIN. */
static void take_variables(tree bind, const variable_set &wanted, tree *chain) {
  for (tree *link = &BIND_EXPR_VARS(bind); *link;) {
    tree variable = *link;
    if (!VAR_P(variable) || !wanted.count(variable)) {
      link = &DECL_CHAIN(variable);
      continue;
    }
    *link = DECL_CHAIN(variable);
    DECL_CHAIN(variable) = *chain;
    *chain = variable;
  }
  if (BIND_EXPR_BLOCK(bind))
    BLOCK_VARS(BIND_EXPR_BLOCK(bind)) = BIND_EXPR_VARS(bind);
}

void bind_range_variable(tree around, tree loop) {
  variable_set declared = declared_in(FOR_BODY(loop));
  tree variables = NULL_TREE;
  visit(around, [&](tree node) {
    if (TREE_CODE(node) == BIND_EXPR)
      take_variables(node, declared, &variables);
    return node != loop;
  });
  if (!variables)
    return;
  FOR_BODY(loop) = build3(BIND_EXPR, void_type_node, variables, FOR_BODY(loop),
                          build_block(variables, NULL_TREE, NULL_TREE, NULL_TREE));
  TREE_SIDE_EFFECTS(FOR_BODY(loop)) = 1;
}

static bool is_plain_arithmetic(tree node) {
  return UNARY_CLASS_P(node) || BINARY_CLASS_P(node) || COMPARISON_CLASS_P(node) ||
         TREE_CODE(node) == MODIFY_EXPR || TREE_CODE(node) == CLEANUP_POINT_EXPR ||
         TREE_CODE(node) == EXPR_STMT || TREE_CODE(node) == ANNOTATE_EXPR;
}

namespace {

class bound_hoister {
public:
  bound_hoister(code &before, tree loop) : before(before), counters(counters_of(loop)) {
    for (const access &each : accesses_in(loop))
      if (!each.indirect && each.how == use::write)
        varying.insert(each.variable);
    for (tree declared : declared_in(FOR_BODY(loop)))
      varying.insert(declared);
  }

  /* Follows the counter down through *NODE, and hoists what it is combined with. */
  void hoist_in(tree *node) {
    if (!*node || !mentions_counter(*node))
      return;
    rewrite(node, [&](tree part) {
      if (mentions_counter(part))
        return is_plain_arithmetic(part) || is_operator_call(part) ? NULL_TREE : part;
      return can_hoist(part) ? hoisted(part) : part;
    });
  }

private:
  code &before;
  std::vector<tree> counters;
  variable_set varying;

  /* Such as `it != v.end()`. */
  static bool is_operator_call(tree node) {
    return TREE_CODE(node) == CALL_EXPR && c_dialect_cxx();
  }

  static tree temporary_behind(tree node) {
    node = unconverted(node);
    return TREE_CODE(node) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(node, 0)) == TARGET_EXPR
               ? TREE_OPERAND(node, 0)
               : NULL_TREE;
  }

  bool mentions_counter(tree node) const {
    return std::any_of(counters.begin(), counters.end(),
                       [&](tree counter) { return count_mentions(node, counter); });
  }

  bool can_hoist(tree node) const {
    if (TREE_CONSTANT(node) || !TREE_TYPE(node) ||
        contains(node, [](tree part) { return modified_by(part) || TREE_CODE(part) == SAVE_EXPR; }))
      return false;
    for (tree variable : variables_in(node))
      if (varying.count(variable))
        return false;
    if (tree temporary = temporary_behind(node))
      return !TREE_ADDRESSABLE(TREE_TYPE(temporary));
    return is_scalar(TREE_TYPE(node)) && TREE_CODE(unconverted(node)) != ADDR_EXPR;
  }

  tree hoisted(tree node) {
    tree temporary = temporary_behind(node), value = temporary ? temporary : node;
    tree saved = stand_in(before, TREE_TYPE(value), nullptr);
    before.add(full_expression(build2_loc(before.at, INIT_EXPR, void_type_node, saved, value)));
    return temporary ? fold_convert(TREE_TYPE(node), address_of(saved)) : saved;
  }
};

} // namespace

void hoist_bounds(code &before, tree loop) {
  bound_hoister hoister(before, loop);
  hoister.hoist_in(&FOR_COND(loop));
  hoister.hoist_in(&FOR_EXPR(loop));
}

} // namespace offramp
