/* Reading and rewriting the GENERIC of a parsed function, in C and C++ alike.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/syntax.h"

namespace offramp {

static std::set<tree> outer_sizes;

tree bare(tree node) {
  while (
      TREE_CODE(node) == NON_LVALUE_EXPR || TREE_CODE(node) == PAREN_EXPR ||
      (TREE_CODE(node) == VIEW_CONVERT_EXPR &&
       TYPE_MAIN_VARIANT(TREE_TYPE(node)) == TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(node, 0)))))
    node = TREE_OPERAND(node, 0);
  return node;
}

tree unconverted(tree node) {
  node = bare(node);
  while (CONVERT_EXPR_P(node) || TREE_CODE(node) == FLOAT_EXPR || TREE_CODE(node) == FIX_TRUNC_EXPR)
    node = bare(TREE_OPERAND(node, 0));
  return node;
}

bool is_variable(tree node) {
  return VAR_P(node) || TREE_CODE(node) == PARM_DECL;
}

bool is_reference(tree node) {
  return TREE_CODE(TREE_TYPE(node)) == REFERENCE_TYPE;
}

bool has_constant_value(tree variable) {
  return VAR_P(variable) && TREE_READONLY(variable) && !TREE_THIS_VOLATILE(variable) &&
         DECL_INITIAL(variable) && TREE_CONSTANT(DECL_INITIAL(variable));
}

bool is_loop(tree node) {
  return TREE_CODE(node) == FOR_STMT || TREE_CODE(node) == WHILE_STMT || TREE_CODE(node) == DO_STMT;
}

bool is_scalar(tree type) {
  return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE ||
         TREE_CODE(type) == POINTER_TYPE;
}

bool is_data_pointer(tree type) {
  return TREE_CODE(type) == POINTER_TYPE && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

tree object_of(tree variable) {
  if (!is_reference(variable))
    return variable;
  tree type = TREE_TYPE(TREE_TYPE(variable));
  tree object = build1(INDIRECT_REF, type, variable);
  TREE_THIS_VOLATILE(object) = TREE_SIDE_EFFECTS(object) = TYPE_VOLATILE(type);
  return object;
}

tree modified_by(tree node) {
  switch (TREE_CODE(node)) {
  case MODIFY_EXPR:
  case INIT_EXPR:
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    return bare(TREE_OPERAND(node, 0));
  default:
    return NULL_TREE;
  }
}

static tree unsaved(tree value) {
  value = tree_strip_nop_conversions(bare(value));
  return TREE_CODE(value) == SAVE_EXPR ? unsaved(TREE_OPERAND(value, 0)) : value;
}

/* A compound assignment saves the parts of its target that divide or have side effects, however
   deep in its arithmetic they are. */
static bool same_value(tree a, tree b) {
  a = unsaved(a);
  b = unsaved(b);
  if (a == b || operand_equal_p(a, b, OEP_MATCH_SIDE_EFFECTS | OEP_LEXICOGRAPHIC))
    return true;
  if (TREE_CODE(a) != TREE_CODE(b) || !(UNARY_CLASS_P(a) || BINARY_CLASS_P(a)) ||
      !tree_nop_conversion_p(TREE_TYPE(a), TREE_TYPE(b)))
    return false;
  return same_value(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) &&
         (UNARY_CLASS_P(a) || same_value(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1)));
}

bool same_object(tree a, tree b) {
  a = bare(a);
  b = bare(b);
  if (a == b)
    return true;
  if (TREE_CODE(a) != TREE_CODE(b) || !REFERENCE_CLASS_P(a))
    return false;
  if (TREE_CODE(a) == COMPONENT_REF)
    return TREE_OPERAND(a, 1) == TREE_OPERAND(b, 1) &&
           same_object(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0));
  if (TYPE_MAIN_VARIANT(TREE_TYPE(a)) != TYPE_MAIN_VARIANT(TREE_TYPE(b)))
    return false;
  if (TREE_CODE(a) == ARRAY_REF)
    return same_object(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) &&
           same_value(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1));
  return INDIRECT_REF_P(a) ? same_value(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) : same_value(a, b);
}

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

/* Whether NODE is evaluated once, however often it appears. */
static bool is_saved(tree node) {
  return TREE_CODE(node) == SAVE_EXPR || TREE_CODE(node) == TARGET_EXPR;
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

/* The reference variable that OBJECT is reached through, or null. */
static tree reference_behind(tree object) {
  if (!INDIRECT_REF_P(object))
    return NULL_TREE;
  tree pointer = unconverted(TREE_OPERAND(object, 0));
  return is_variable(pointer) && is_reference(pointer) ? pointer : NULL_TREE;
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

/* The C++ front end takes any variable called `this` for the real one. */
static bool is_identifier(const char *name) {
  return *name && !strpbrk(name, "[(.-*: ") && strcmp(name, "this") != 0;
}

tree stand_in(code &scope, tree type, const char *name) {
  tree variable = scope.temporary(TYPE_MAIN_VARIANT(type), "local");
  if (name && is_identifier(name)) {
    DECL_NAME(variable) = get_identifier(name);
    DECL_IGNORED_P(variable) = 0;
  }
  return variable;
}

tree refer_to(code &scope, tree type, tree address, const char *name) {
  tree reference = stand_in(scope, build_reference_type(type), name);
  scope.assign(reference, address);
  return object_of(reference);
}

tree full_expression(tree value) {
  return c_dialect_cxx() ? fold_build_cleanup_point_expr(TREE_TYPE(value), value) : value;
}

} // namespace offramp
