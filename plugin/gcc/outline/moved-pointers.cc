/* Hands back to the host the pointers that a `kernels` region changes.
   SPDX-License-Identifier: GPL-3.0-or-later

   The region sees device addresses, so it works out the host's from those it started with.  That
   is exact for a pointer that only steps along its own data, and for pointers that only take one
   another's values, as in a swap. */
#include "gcc/outline/moved-pointers.h"

#include "gcc/lower/scope.h"
#include "gcc/outline/access.h"
#include "gcc/outline/liveness.h"
#include "gcc/outline/survey.h"

namespace offramp {

/* The pointer variable that VALUE reads, or null. */
static tree pointer_named(tree value) {
  tree variable = named_variable(unconverted(value));
  return variable && is_data_pointer(TREE_TYPE(object_of(variable))) ? variable : NULL_TREE;
}

/* The two pointer variables that NODE gives to std::swap; or none. */
static std::vector<tree> swapped_by(tree node) {
  if (!calls_library(node, "swap") || call_expr_nargs(node) != 2)
    return {};
  std::vector<tree> pair;
  for (int i = 0; i < 2; i++) {
    tree address = unconverted(CALL_EXPR_ARG(node, i));
    pair.push_back(pointer_named(TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0)
                                                                 : object_of(address)));
  }
  return pair[0] && pair[1] ? pair : std::vector<tree>();
}

/* What BODY may put in the pointer VARIABLE.  An unknown value is the error mark. */
static std::vector<tree> values_of(tree body, tree variable) {
  std::vector<tree> values;
  tree object = object_of(variable);
  visit(body, [&](tree node) {
    std::vector<tree> pair = swapped_by(node);
    if (std::count(pair.begin(), pair.end(), variable))
      values.insert(values.end(), {object_of(pair[0]), object_of(pair[1])});
    else if (TREE_CODE(node) == DECL_EXPR && DECL_EXPR_DECL(node) == variable)
      values.push_back(DECL_INITIAL(variable) ? DECL_INITIAL(variable) : object);
    else if (TREE_CODE(node) == ADDR_EXPR && same_object(TREE_OPERAND(node, 0), object))
      values.push_back(error_mark_node);
    else if (modified_by(node) && same_object(modified_by(node), object))
      values.push_back(TREE_CODE(node) == MODIFY_EXPR || TREE_CODE(node) == INIT_EXPR
                           ? TREE_OPERAND(node, 1)
                           : build2(POINTER_PLUS_EXPR, ptr_type_node, object, size_one_node));
    return pair.empty();
  });
  return values;
}

static bool only_steps(tree body, tree variable) {
  for (tree value : values_of(body, variable)) {
    while (TREE_CODE(unconverted(value)) == POINTER_PLUS_EXPR)
      value = TREE_OPERAND(unconverted(value), 0);
    if (pointer_named(value) != variable)
      return false;
  }
  return true;
}

/* Adds to SOURCES the variables whose values can reach VARIABLE.  Fails if any other value can. */
static bool add_sources(variable_set &sources, tree body, tree variable) {
  if (!sources.insert(variable).second)
    return true;
  for (tree value : values_of(body, variable)) {
    /* clear_declared_scalars adds zeros that nothing reads. */
    if (integer_zerop(value) && declared_in(body).count(variable))
      continue;
    if (!pointer_named(value) || !add_sources(sources, body, pointer_named(value)))
      return false;
  }
  return true;
}

static tree stepped_address(launch &region, code &before, tree object) {
  tree distance = bytes_between(before.save(as_address(object)), object);
  return arithmetic(PLUS_EXPR, region.pass_value(as_word(object), nullptr), distance);
}

/* The host's value for VARIABLE after BODY, or null.  It needs what this adds to BEFORE. */
static tree host_address(launch &region, code &before, tree body, tree variable) {
  tree object = object_of(variable);
  if (only_steps(body, variable))
    return stepped_address(region, before, object);
  variable_set sources, live = live_before(build2(COMPOUND_EXPR, void_type_node, body, object));
  if (!add_sources(sources, body, variable))
    return NULL_TREE;
  tree address = word(0);
  for (tree source : sources) {
    if (!live.count(source) || declared_in(body).count(source))
      continue;
    tree start = object_of(source);
    tree has_it =
        fold_build2(EQ_EXPR, boolean_type_node, as_address(object), before.save(as_address(start)));
    address =
        build3(COND_EXPR, word_type(), has_it, region.pass_value(as_word(start), nullptr), address);
  }
  return address;
}

static bool must_return(const marker &mark, tree variable) {
  return is_data_pointer(TREE_TYPE(object_of(variable))) &&
         visible_attribute(mark, variable) != data_attribute::mapped &&
         (!is_plain_local(variable) || is_live_after(mark.directive, variable));
}

tree return_moved_pointers(launch &region, tree body) {
  const marker &mark = region.mark;
  code whole(mark.at), after(mark.at);
  variable_set declared = declared_in(body);
  for (tree variable : changed_in(body)) {
    if (declared.count(variable) || !must_return(mark, variable))
      continue;
    tree address = host_address(region, whole, body, variable);
    if (!address) {
      error_at(mark.at, "the host may read pointer %qE after %<kernels%> has changed it",
               DECL_NAME(variable));
      inform(mark.at, "use a pointer that is declared inside the region");
      continue;
    }
    const char *name = name_of(variable);
    region.record.leave_detached(variable);
    tree place = region.pass_object(object_of(variable), name);
    after.assign(refer_to(after, word_type(), place, name), address);
  }
  whole.add(body);
  whole.add(after.finish());
  return whole.finish();
}

} // namespace offramp
