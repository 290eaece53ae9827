/* Replaces parts of a parsed function's GENERIC, and makes the locals that take their place.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/syntax.h"

namespace offramp {

static bool keeps_identity(tree node) {
  return is_saved(node) || STATEMENT_CLASS_P(node) || TREE_CODE(node) == BIND_EXPR ||
         TREE_CODE(node) == STATEMENT_LIST;
}

static tree with_children(tree node, const std::vector<tree> &children) {
  tree copy = copy_node(node);
  if (TREE_CODE(node) == TREE_LIST || TREE_CODE(node) == OMP_CLAUSE)
    TREE_CHAIN(copy) = TREE_CHAIN(node);
  if (TREE_CODE(node) == CONSTRUCTOR) {
    CONSTRUCTOR_ELTS(copy) = vec_safe_copy(CONSTRUCTOR_ELTS(node));
    TREE_STATIC(copy) = 0;
  }
  size_t next = 0;
  for_each_child(copy, [&](tree *child) { *child = children[next++]; });
  TREE_CONSTANT(copy) = 0;
  if (TREE_CODE(copy) == ADDR_EXPR)
    return fold_convert(TREE_TYPE(copy), address_of(bare(TREE_OPERAND(copy, 0))));
  /* A wrapper may only hold a declaration or a constant. */
  if (location_wrapper_p(copy))
    return TREE_OPERAND(copy, 0);
  return copy;
}

static tree rewritten(tree node, const std::function<tree(tree)> &replace, std::set<tree> &seen);

/* The variable that NODE updates, if that is an OpenMP atomic on a whole variable; or null. */
static tree atomic_variable(tree node) {
  const tree_code code = TREE_CODE(node);
  if (code != OMP_ATOMIC && code != OMP_ATOMIC_CAPTURE_OLD && code != OMP_ATOMIC_CAPTURE_NEW)
    return NULL_TREE;
  tree address = TREE_OPERAND(node, 0);
  return TREE_CODE(address) == ADDR_EXPR && is_variable(bare(TREE_OPERAND(address, 0)))
             ? bare(TREE_OPERAND(address, 0))
             : NULL_TREE;
}

/* GCC finds the old value in an atomic's new one as the very tree that it has for the address.  If
   it did not, the update would be a plain read and then a store. */
static tree with_atomic_moved(tree node, tree variable, tree place,
                              const std::function<tree(tree)> &replace, std::set<tree> &seen) {
  tree copy = copy_node(node), address = TREE_OPERAND(node, 0);
  address = TREE_OPERAND(copy, 0) =
      build1(SAVE_EXPR, TREE_TYPE(address), fold_convert(TREE_TYPE(address), address_of(place)));
  TREE_SIDE_EFFECTS(address) = 1;
  auto in_value = [&](tree part) {
    return part == variable ? build1(INDIRECT_REF, TREE_TYPE(variable), address) : replace(part);
  };
  TREE_OPERAND(copy, 1) = rewritten(TREE_OPERAND(node, 1), in_value, seen);
  return copy;
}

static tree rewritten(tree node, const std::function<tree(tree)> &replace, std::set<tree> &seen) {
  if (tree replacement = replace(node))
    return replacement;
  tree variable = atomic_variable(node), place = variable ? replace(variable) : NULL_TREE;
  if (place && !DECL_P(place))
    return with_atomic_moved(node, variable, place, replace, seen);
  if (keeps_identity(node)) {
    if (seen.insert(node).second)
      for_each_child(node, [&](tree *child) { *child = rewritten(*child, replace, seen); });
    return node;
  }
  std::vector<tree> children;
  bool changed = false;
  for_each_child(node, [&](tree *child) {
    children.push_back(rewritten(*child, replace, seen));
    changed |= children.back() != *child;
  });
  return changed ? with_children(node, children) : node;
}

void rewrite(tree *node, const std::function<tree(tree)> &replace) {
  std::set<tree> seen;
  if (*node)
    *node = rewritten(*node, replace, seen);
}

void substitute(tree *node, tree object, tree replacement) {
  tree reference = reference_behind(object);
  rewrite(node, [&](tree part) {
    if (part == reference)
      return fold_convert(TREE_TYPE(reference), address_of(replacement));
    return same_object(part, object) ? replacement : NULL_TREE;
  });
}

/* The C++ front end takes any variable called `this` for the real one. */
static bool is_identifier(const char *name) {
  return *name && !strpbrk(name, "[(.-*: ") && strcmp(name, "this") != 0;
}

tree stand_in(code &scope, tree type, const char *name, tree value) {
  tree variable = scope.temporary(TYPE_MAIN_VARIANT(type), "local");
  if (name && is_identifier(name)) {
    DECL_NAME(variable) = get_identifier(name);
    DECL_IGNORED_P(variable) = 0;
  }
  if (value)
    scope.assign(variable, value);
  return variable;
}

tree refer_to(code &scope, tree type, tree address, const char *name) {
  return object_of(stand_in(scope, build_reference_type(type), name, address));
}

tree full_expression(tree value) {
  return c_dialect_cxx() ? fold_build_cleanup_point_expr(TREE_TYPE(value), value) : value;
}

} // namespace offramp
