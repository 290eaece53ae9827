/* Keeps the clauses of OpenMP right while a LEO region's variables are replaced.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/offload-openmp.h"

#include "gimplify.h"

#include "gcc/outline/access.h"
#include "gcc/outline/outer.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

bool is_clause(tree node, omp_clause_code kind) {
  return TREE_CODE(node) == OMP_CLAUSE && OMP_CLAUSE_CODE(node) == kind;
}

bool is_reduction(tree node) {
  return is_clause(node, OMP_CLAUSE_REDUCTION) || is_clause(node, OMP_CLAUSE_TASK_REDUCTION) ||
         is_clause(node, OMP_CLAUSE_IN_REDUCTION);
}

/* Where the address stands, if NODE is a clause that reduces a section of an array; or null. */
tree *section_address(tree node) {
  if (!is_reduction(node) || TREE_CODE(OMP_CLAUSE_DECL(node)) != MEM_REF)
    return nullptr;
  tree *address = &TREE_OPERAND(OMP_CLAUSE_DECL(node), 0);
  return TREE_CODE(*address) == POINTER_PLUS_EXPR ? &TREE_OPERAND(*address, 0) : address;
}

/* CLAUSE named a variable, and has to name the one that has taken its place. */
void name_variable(tree clause) {
  if (tree *address = section_address(clause)) {
    tree bare_address = unconverted(*address);
    *address = TREE_CODE(bare_address) == ADDR_EXPR
                   ? build1(ADDR_EXPR, TREE_TYPE(*address), TREE_OPERAND(bare_address, 0))
                   : bare_address;
    return;
  }
  tree named = unconverted(OMP_CLAUSE_DECL(clause));
  if (TREE_CODE(named) == ADDR_EXPR)
    named = bare(TREE_OPERAND(named, 0));
  if (INDIRECT_REF_P(named))
    named = unconverted(TREE_OPERAND(named, 0));
  if (is_variable(named))
    OMP_CLAUSE_DECL(clause) = named;
}

/* GCC names a member through PROXY, a variable that stands for a part of the host's `this`. */
tree with_local_member(tree construct, tree proxy) {
  tree member = DECL_VALUE_EXPR(proxy);
  code out(EXPR_LOCATION(construct));
  tree local = stand_in(out, TREE_TYPE(member), nullptr);
  substitute(&construct, proxy, local);
  substitute(&construct, member, local);
  copy_object(out, local, unshare_expr(member));
  out.add(construct);
  if (changed_in(construct).count(local) && !TREE_READONLY(member))
    copy_object(out, unshare_expr(member), local);
  return out.finish();
}

} // namespace

void copy_object(code &out, tree to, tree from) {
  if (is_scalar(TREE_TYPE(to)))
    out.assign(to, from);
  else
    out.add(copy_bytes(out.at, address_of(to), address_of(from),
                       unshare_expr(TYPE_SIZE_UNIT(TREE_TYPE(to)))));
}

void localise_members(tree *body) {
  for (tree proxy : declared_in(*body)) {
    if (!DECL_HAS_VALUE_EXPR_P(proxy) || !contains(DECL_VALUE_EXPR(proxy), is_this_pointer))
      continue;
    rewrite(body, [&](tree node) {
      if (TREE_CODE(node) == DECL_EXPR && DECL_EXPR_DECL(node) == proxy)
        return build_empty_stmt(EXPR_LOCATION(node));
      bool is_construct = TREE_CODE(node) >= OMP_PARALLEL && TREE_CODE(node) <= OMP_SINGLE;
      return is_construct && count_mentions(node, proxy) ? with_local_member(node, proxy)
                                                         : NULL_TREE;
    });
  }
}

/* Such a clause has placeholders, and an initialiser that looks like a declaration. */
variable_set declared_in_region(tree body) {
  variable_set declared = declared_in(body), bound;
  visit(body, [&](tree node) {
    if (TREE_CODE(node) == BIND_EXPR)
      for (tree decl = BIND_EXPR_VARS(node); decl; decl = DECL_CHAIN(decl))
        bound.insert(decl);
    if (!is_reduction(node))
      return true;
    if (DECL_P(OMP_CLAUSE_DECL(node)) && !bound.count(OMP_CLAUSE_DECL(node)))
      declared.erase(OMP_CLAUSE_DECL(node));
    for (tree placeholder :
         {OMP_CLAUSE_REDUCTION_PLACEHOLDER(node), OMP_CLAUSE_REDUCTION_DECL_PLACEHOLDER(node)})
      if (placeholder)
        declared.insert(placeholder);
    return true;
  });
  return declared;
}

bool is_privatised(tree body, tree variable) {
  return contains(body, [&](tree node) {
    if (tree *address = section_address(node))
      return count_mentions(*address, variable) != 0;
    return openmp_names(node, variable) && !is_clause(node, OMP_CLAUSE_SHARED);
  });
}

bool is_listed_as_private(tree body, tree variable) {
  return contains(body, [&](tree node) {
    return is_clause(node, OMP_CLAUSE_PRIVATE) && OMP_CLAUSE_DECL(node) == variable;
  });
}

/* `default(none)` would ask the user to list the variables that lowering adds. */
void mend_clauses(tree body) {
  visit(body, [](tree node) {
    if (TREE_CODE(node) != OMP_CLAUSE)
      return true;
    const omp_clause_code kind = OMP_CLAUSE_CODE(node);
    if (kind >= OMP_CLAUSE_PRIVATE && kind <= OMP_CLAUSE_ALIGNED)
      name_variable(node);
    if (kind == OMP_CLAUSE_DEFAULT && OMP_CLAUSE_DEFAULT_KIND(node) == OMP_CLAUSE_DEFAULT_NONE)
      OMP_CLAUSE_DEFAULT_KIND(node) = OMP_CLAUSE_DEFAULT_SHARED;
    return true;
  });
}

} // namespace offramp
