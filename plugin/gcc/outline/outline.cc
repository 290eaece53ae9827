/* Lowers `parallel`, `kernels` and `serial`.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/outline.h"

#include "gcc/lower/scope.h"
#include "gcc/outline/access.h"
#include "gcc/outline/hints.h"
#include "gcc/outline/loop.h"
#include "gcc/outline/moved-pointers.h"
#include "gcc/outline/outer.h"
#include "gcc/outline/region-context.h"

namespace offramp {

region_context context;

/* Only `num_gangs` on `parallel` can change what a program computes; the rest are hints. */
static void evaluate_sizes(launch &region) {
  const marker &mark = region.mark;
  IR_EACH (clause, mark.directive->clauses) {
    if (clause->kind != DIR_CLAUSE_NUM_GANGS && clause->kind != DIR_CLAUSE_NUM_WORKERS &&
        clause->kind != DIR_CLAUSE_VECTOR_LENGTH)
      continue;
    tree product = word(1);
    for (size_t i = 0; i < clause->values.count; i++)
      product = arithmetic(MULT_EXPR, product, as_word(mark.operand(clause->values.items[i])));
    product = region.out.save(full_expression(product));
    if (clause->kind == DIR_CLAUSE_NUM_GANGS && mark.directive->construct == DIR_PARALLEL)
      region.set_num_gangs(product);
  }
}

static extent pass_extent(launch &region, const extent &part) {
  return {region.pass_value(part.offset, nullptr), region.pass_value(part.bytes, nullptr)};
}

/* A reduction on a compute construct implies `copy`. */
static std::vector<reduction> map_reductions(launch &region) {
  std::vector<reduction> reductions = evaluate_reductions(region.out, region.mark);
  for (reduction &each : reductions) {
    tree variable = named_variable(each.data.object);
    if (variable)
      context.reduced.insert(variable);
    if (each.is_scalar)
      continue;
    if (variable && visible_attribute(region.mark, variable) == data_attribute::none)
      region.record.add_map(each.data, OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM);
    each.part = pass_extent(region, each.part);
  }
  return reductions;
}

static bool may_change(tree body, const section &data) {
  tree variable = named_variable(data.object);
  if (!variable)
    return true;
  if (data.is_target)
    return !only_reads_through(body, variable);
  return changed_in(body).count(variable);
}

static void make_firstprivate(launch &region, code &scope, tree *body,
                              const dir_variable *variable) {
  code unused(scope.at);
  section data = evaluate_section(unused, region.mark, variable);
  if (!check_copyable(data, region.mark, variable))
    return;
  if (is_scalar(TREE_TYPE(data.object)) && !data.is_target)
    return substitute(body, data.object, pass_scalar(region, scope, data.object, variable->text));

  data = evaluate_section(region.out, region.mark, variable);
  data.pointer = NULL_TREE; /* The original pointer is not to be attached to the copy. */
  tree base = region.pass_section(data, region.record.add_map(data, OFFRAMP_MAP_PRIVATE));
  bool needs_copy = may_change(*body, data);
  if (needs_copy && fits_variable(data, variable)) {
    tree copy = stand_in(scope, TREE_TYPE(data.object), variable->text);
    scope.add(build2_loc(scope.at, MODIFY_EXPR, void_type_node, copy, rebase(scope, data, base)));
    return substitute(body, data.object, copy);
  }
  if (needs_copy) {
    extent part = pass_extent(region, extent_of(region.out, data));
    tree start = allocate(scope, data, part);
    scope.add(copy_bytes(scope.at, start, displace(base, PLUS_EXPR, part.offset), part.bytes));
    base = displace(start, MINUS_EXPR, part.offset);
  }
  substitute(body, data.object, rebase(scope, data, base));
}

/* The body of REGION with its directives lowered, still in terms of the outer variables. */
static tree lower_body(launch &region) {
  marker mark = region.mark;
  code scope(mark.at);
  take_hints(region, &mark.body);
  std::vector<reduction> reductions = map_reductions(region);
  for_each_listed(mark, DIR_CLAUSE_FIRSTPRIVATE, [&](const dir_clause *, const dir_variable *each) {
    make_firstprivate(region, scope, &mark.body, each);
  });
  if (mark.directive->has_loop) {
    scope.add(lower_loop_with(mark, reductions));
  } else {
    for_each_listed(mark, DIR_CLAUSE_PRIVATE, [&](const dir_clause *, const dir_variable *each) {
      make_private(scope, scope, &mark.body, mark, each);
    });
    context.open_reductions = reductions;
    lower_directives(&mark.body);
    scope.add(mark.body);
  }
  tree body = scope.finish();
  clear_declared_scalars(&body);
  return body;
}

tree lower_compute(const marker &mark) {
  context = {};
  context.construct = mark.directive->construct;
  context.in_place = mark.directive->in_place;
  code out(mark.at);
  launch region(out, mark);
  evaluate_sizes(region);
  tree body = lower_body(region);
  if (context.construct == DIR_KERNELS)
    body = return_moved_pointers(region, body);
  region.finish(close_over(region, body));
  context = {};
  return out.finish();
}

} // namespace offramp
