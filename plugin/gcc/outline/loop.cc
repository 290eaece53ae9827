/* Lowers `loop`.  The loops stay serial, with private variables made local and markers added.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/loop.h"

#include "gcc/outline/access.h"
#include "gcc/outline/liveness.h"
#include "gcc/outline/region-context.h"
#include "gcc/outline/survey.h"

namespace offramp {

static bool is_bare(const directive *directive) {
  return !dir_levels(directive) && !dir_find(directive, DIR_CLAUSE_INDEPENDENT);
}

/* Where one loop alone is shared out, a directive on one inside it, or in a function that it calls,
   only sizes transfers. */
static bool promises_nothing(const directive *directive) {
  bool may_be_inner = context.in_parallel_loop || !context.in_place;
  return context.shares_scratch || (directive->in_place && may_be_inner && is_bare(directive));
}

static ir_promise promise_of(const directive *directive) {
  if (dir_find(directive, DIR_CLAUSE_SEQ) || context.construct == DIR_SERIAL)
    return IR_LOOP_SEQ;
  if (dir_find(directive, DIR_CLAUSE_AUTO) || promises_nothing(directive))
    return IR_LOOP_AUTO;
  if (dir_find(directive, DIR_CLAUSE_INDEPENDENT) || context.construct == DIR_PARALLEL)
    return IR_LOOP_INDEPENDENT;
  return IR_LOOP_AUTO;
}

static const char *keyword_of(tree jump) {
  if (TREE_CODE(jump) == BREAK_STMT)
    return "break";
  return TREE_CODE(jump) == RETURN_EXPR ? "return" : "goto";
}

static bool writes_through(tree loop, tree object) {
  for (const access &each : accesses_in(loop))
    if (each.how != use::read && count_mentions(each.reference, object))
      return true;
  return false;
}

namespace {

class loop_lowering {
public:
  loop_lowering(const marker &mark, const loop_nest &nest)
      : mark(mark), nest(nest), whole(mark.body), before(mark.at), after(mark.at),
        promise(promise_of(mark.directive)), promised_levels(nest.size()) {
  }

  tree lower(const std::vector<reduction> &own) {
    check_exits();
    for_each_listed(mark, DIR_CLAUSE_PRIVATE,
                    [&](const dir_clause *, const dir_variable *variable) { privatise(variable); });
    for (tree loop : nest) {
      bind_range_variable(whole, loop);
      for (tree counter : counters_of(loop))
        privatise_counter(counter);
    }
    size_t known_atomics = context.atomics.size();
    lower_inner_directives(own);
    clear_declared_scalars(&FOR_BODY(nest[0]));
    if (promise != IR_LOOP_SEQ)
      choose_reductions(own, known_atomics);
    report(own);
    mark_loops();
    before.add(whole);
    return before.finish();
  }

private:
  const marker &mark;
  const loop_nest &nest;
  tree whole;
  code before, after;
  ir_promise promise;
  size_t promised_levels; /* the loops inside these are left to analysis */
  std::vector<reduction> reductions;

  void check_exits() {
    for (tree loop : nest) {
      tree exit = early_exit(loop);
      if (!exit)
        continue;
      if (promise == IR_LOOP_INDEPENDENT)
        warning_at(EXPR_LOC_OR_LOC(exit, mark.at), 0,
                   "%qs leaves a parallel loop, which therefore runs sequentially",
                   keyword_of(exit));
      promise = IR_LOOP_SEQ;
    }
  }

  bool is_counter(tree object) const {
    for (tree loop : nest)
      for (tree counter : counters_of(loop))
        if (same_object(counter, object))
          return true;
    return false;
  }

  /* The copy belongs to the innermost body that holds every use. */
  void privatise(const dir_variable *variable) {
    tree object = base_object(mark, variable);
    unsigned uses = count_mentions(whole, object);
    size_t depth = 0;
    while (promise != IR_LOOP_SEQ && depth < nest.size() &&
           count_mentions(FOR_BODY(nest[depth]), object) == uses)
      depth++;
    if (!is_scalar(TREE_TYPE(object)) || variable->subscripts.count)
      promised_levels = std::min(promised_levels, depth);
    if (depth == 0 || is_counter(object))
      return make_private(before, before, &whole, mark, variable);
    tree *body = &FOR_BODY(nest[depth - 1]);
    code scope(mark.at);
    make_private(before, scope, body, mark, variable);
    scope.add(*body);
    *body = scope.finish();
  }

  /* A serial loop keeps a local counter, whose last value programs do read. */
  void privatise_counter(tree counter) {
    if (is_variable(counter)) {
      context.counters.insert(counter);
      if (declared_in(whole).count(counter) || (promise == IR_LOOP_SEQ && is_plain_local(counter)))
        return;
    } else if (promise == IR_LOOP_SEQ) {
      return;
    }
    if (TREE_ADDRESSABLE(TREE_TYPE(counter)) || !is_visible_before(counter))
      return;
    const char *name = is_variable(counter) ? name_of(counter) : nullptr;
    tree copy = stand_in(before, TREE_TYPE(counter), name);
    substitute(&whole, counter, copy);
    if (live_before(whole).count(copy))
      before.assign(copy, counter);
  }

  bool is_visible_before(tree object) const {
    variable_set declared = declared_in(whole);
    return !contains(object, [&](tree part) { return is_variable(part) && declared.count(part); });
  }

  void lower_inner_directives(const std::vector<reduction> &own) {
    std::vector<reduction> outer = context.open_reductions;
    bool was_parallel = context.in_parallel_loop;
    context.open_reductions.insert(context.open_reductions.end(), own.begin(), own.end());
    context.in_parallel_loop |= promise != IR_LOOP_SEQ;
    lower_directives(&whole);
    context.open_reductions = outer;
    context.in_parallel_loop = was_parallel;
  }

  /* A reduction around this loop holds for it too, if it updates the variable. */
  void inherit_reductions(std::vector<reduction> &wanted) {
    for (size_t i = context.open_reductions.size(); i--;) {
      const reduction &outer = context.open_reductions[i];
      tree object = outer.data.object;
      auto is_same = [&](const reduction &other) { return same_object(other.data.object, object); };
      if (std::any_of(wanted.begin(), wanted.end(), is_same) || !count_mentions(nest[0], object))
        continue;
      if (outer.is_scalar ? writes_through(nest[0], object) : !context.in_parallel_loop)
        wanted.push_back(outer);
      else if (!outer.is_scalar)
        promised_levels = 0;
    }
  }

  void choose_reductions(std::vector<reduction> wanted, size_t known_atomics) {
    inherit_reductions(wanted);
    for (reduction &each : wanted) {
      if (!suits(each, nest) || is_atomic(each.data.object, known_atomics)) {
        promise = IR_LOOP_SEQ;
        reductions.clear();
        return;
      }
      if (count_mentions(nest[0], each.data.object))
        reductions.push_back(each);
    }
  }

  void report(const std::vector<reduction> &own) const {
    for (const reduction &each : own)
      if (tree variable = named_variable(each.data.object))
        context.reduced.insert(variable);
    if (promise != IR_LOOP_INDEPENDENT)
      return;
    for (const access &each : accesses_in(nest[0]))
      if (each.how == use::write && !each.indirect)
        context.set_in_parallel.insert(each.variable);
  }

  int annotate(size_t level) const {
    loop_annotation loop = {
        EXPR_LOC_OR_LOC(nest[level], mark.at), promise, dir_levels(mark.directive), {}};
    loop.is_presumed =
        promise == IR_LOOP_INDEPENDENT && !mark.directive->in_place && is_bare(mark.directive);
    if (promise == IR_LOOP_INDEPENDENT && level >= promised_levels)
      loop.promise = IR_LOOP_AUTO;
    for (const reduction &each : reductions)
      loop.reductions.push_back(each.facts);
    return add_loop_annotation(loop);
  }

  /* Puts LOOP, with its token, after what START has. */
  void add_token(code &start, tree loop, int annotation) const {
    tree token = start.temporary(integer_type_node, "token");
    start.assign(token, integer_zero_node);
    code body(mark.at);
    body.assign(token, build_loop_marker(annotation, -1, token));
    if (FOR_BODY(loop))
      body.add(FOR_BODY(loop));
    FOR_BODY(loop) = body.finish();
    start.add(loop);
  }

  void mark_loops() {
    int first = annotate(0);
    for (size_t level = 1; level < nest.size(); level++)
      annotate(level);
    for (size_t level = nest.size(); level--;) {
      tree loop = nest[level];
      code start(mark.at);
      if (promise == IR_LOOP_INDEPENDENT)
        hoist_bounds(start, loop);
      for (size_t k = 0; level == 0 && k < reductions.size(); k++)
        mark_reduction(start, after, reductions[k], (int)k, nest, first);
      add_token(start, loop, first + (int)level);
      if (level == 0)
        start.add(after.finish());
      tree block = start.finish();
      rewrite(&whole, [&](tree node) { return node == loop ? block : NULL_TREE; });
    }
  }
};

} // namespace

tree lower_loop_with(const marker &mark, const std::vector<reduction> &reductions) {
  loop_nest nest = find_nest(mark);
  if (!nest.empty())
    return loop_lowering(mark, nest).lower(reductions);
  tree body = mark.body;
  lower_directives(&body);
  return body;
}

tree lower_loop(const marker &mark) {
  code out(mark.at);
  out.add(lower_loop_with(mark, evaluate_reductions(out, mark)));
  return out.finish();
}

} // namespace offramp
