/* Looks through the GENERIC of a parsed function.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/syntax.h"

namespace offramp {

static std::set<tree> outer_sizes;

void forget_outer_sizes() {
  outer_sizes.clear();
}

void add_outer_size(tree size) {
  std::vector<tree> saved;
  visit(size, [&](tree part) {
    if (TREE_CODE(part) == SAVE_EXPR)
      saved.push_back(part);
    return true;
  });
  outer_sizes.insert(saved.begin(), saved.end());
}

bool is_outer_size(tree node) {
  return TREE_CODE(node) == SAVE_EXPR && outer_sizes.count(node);
}

void for_each_size(tree type, const std::function<void(tree *)> &visitor) {
  if (type == error_mark_node || !variably_modified_type_p(type, NULL_TREE))
    return;
  auto offer = [&](tree *size) {
    if (*size && !CONSTANT_CLASS_P(*size))
      visitor(size);
  };
  offer(&TYPE_SIZE(type));
  offer(&TYPE_SIZE_UNIT(type));
  if (TREE_CODE(type) == ARRAY_TYPE && TYPE_DOMAIN(type))
    offer(&TYPE_MAX_VALUE(TYPE_DOMAIN(type)));
  if (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type))
    for_each_size(TREE_TYPE(type), visitor);
}

/* A type is shared with whatever else has it, so only the saved values in its sizes, which are
   rewritten in place, count as children of a declaration or of a reduced section. */
static void for_each_saved_size(tree type, const std::function<void(tree *)> &visitor) {
  for_each_size(type, [&](tree *size) {
    visit(*size, [&](tree part) {
      if (TREE_CODE(part) != SAVE_EXPR)
        return true;
      visitor(&part);
      return false;
    });
  });
}

static void for_each_declared_child(tree decl, const std::function<void(tree *)> &visitor) {
  if (!VAR_P(decl) && TREE_CODE(decl) != TYPE_DECL)
    return;
  for_each_saved_size(TREE_TYPE(decl), visitor);
  if (VAR_P(decl) && !is_global_var(decl) && DECL_INITIAL(decl))
    visitor(&DECL_INITIAL(decl));
}

void for_each_child(tree node, const std::function<void(tree *)> &visitor) {
  auto offer = [&](tree *child) {
    if (*child)
      visitor(child);
  };
  switch (TREE_CODE(node)) {
  case STATEMENT_LIST:
    for (tree_stmt_iterator at = tsi_start(node); !tsi_end_p(at); tsi_next(&at))
      offer(tsi_stmt_ptr(at));
    return;
  case BIND_EXPR:
    return offer(&BIND_EXPR_BODY(node));
  case DECL_EXPR:
    return for_each_declared_child(DECL_EXPR_DECL(node), visitor);
  case CONSTRUCTOR:
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(node); i++)
      offer(&CONSTRUCTOR_ELT(node, i)->value);
    return;
  case TREE_LIST:
    offer(&TREE_VALUE(node));
    return offer(&TREE_CHAIN(node));
  case TREE_VEC:
    for (int i = 0; i < TREE_VEC_LENGTH(node); i++)
      offer(&TREE_VEC_ELT(node, i));
    return;
  case OMP_CLAUSE:
    if (OMP_CLAUSE_CODE(node) == OMP_CLAUSE_REDUCTION && !DECL_P(OMP_CLAUSE_DECL(node)))
      for_each_saved_size(TREE_TYPE(OMP_CLAUSE_DECL(node)), visitor);
    for (int i = 0; i < omp_clause_num_ops[OMP_CLAUSE_CODE(node)]; i++)
      offer(&OMP_CLAUSE_OPERAND(node, i));
    return offer(&OMP_CLAUSE_CHAIN(node));
  case SIZEOF_EXPR:
    return;
  default:
    if (EXPR_P(node) && !is_outer_size(node))
      for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
        offer(&TREE_OPERAND(node, i));
  }
}

static void visit_once(tree node, const std::function<bool(tree)> &visitor, std::set<tree> &seen) {
  if ((!is_saved(node) || seen.insert(node).second) && visitor(node))
    for_each_child(node, [&](tree *child) { visit_once(*child, visitor, seen); });
}

void visit(tree node, const std::function<bool(tree)> &visitor) {
  std::set<tree> seen;
  if (node)
    visit_once(node, visitor, seen);
}

bool contains(tree node, const std::function<bool(tree)> &predicate) {
  bool found = false;
  visit(node, [&](tree part) {
    found = found || predicate(part);
    return !found;
  });
  return found;
}

unsigned count_mentions(tree node, tree object) {
  tree reference = reference_behind(object);
  unsigned count = 0;
  visit(node, [&](tree part) {
    bool match = part == reference || same_object(part, object);
    count += match;
    return !match;
  });
  return count;
}

static void add_statements(tree node, std::vector<tree> &statements) {
  switch (TREE_CODE(node)) {
  case DEBUG_BEGIN_STMT:
    return;
  case CLEANUP_STMT:
    return add_statements(TREE_OPERAND(node, 0), statements);
  case NOP_EXPR:
  case CONVERT_EXPR:
    if (IS_EMPTY_STMT(node))
      return;
    /* Fall through. */
  case STATEMENT_LIST:
  case BIND_EXPR:
  case EXPR_STMT:
  case CLEANUP_POINT_EXPR:
    return for_each_child(node, [&](tree *child) { add_statements(*child, statements); });
  default:
    statements.push_back(bare(node));
  }
}

std::vector<tree> statements_of(tree body) {
  std::vector<tree> statements;
  if (body)
    add_statements(body, statements);
  return statements;
}

variable_set declared_in(tree node) {
  variable_set declared;
  auto add = [&](tree decl) {
    if (decl && VAR_P(decl) && !DECL_EXTERNAL(decl))
      declared.insert(decl);
  };
  visit(node, [&](tree part) {
    if (TREE_CODE(part) == BIND_EXPR)
      for (tree decl = BIND_EXPR_VARS(part); decl; decl = DECL_CHAIN(decl))
        add(decl);
    else if (TREE_CODE(part) == DECL_EXPR || TREE_CODE(part) == TARGET_EXPR ||
             TREE_CODE(part) == VEC_INIT_EXPR)
      add(TREE_OPERAND(part, 0));
    else if (TREE_CODE(part) == AGGR_INIT_EXPR)
      add(TREE_OPERAND(part, 2)); /* the object under construction */
    return true;
  });
  return declared;
}

variable_set variables_in(tree node) {
  variable_set variables;
  visit(node, [&](tree part) {
    if (is_variable(part))
      variables.insert(part);
    return true;
  });
  return variables;
}

} // namespace offramp
