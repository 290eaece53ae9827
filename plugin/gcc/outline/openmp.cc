/* OpenMP's directives inside compute constructs.  They are meant for a build without OpenACC, so
   a region is to be the same whether or not -fopenmp is given.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/openmp.h"

#include "gcc/lower/marker.h"
#include "gcc/trees/syntax.h"

namespace offramp {

tree plain_bound(tree type, tree bound) {
  if (TREE_CODE(bound) != TREE_VEC)
    return bound;
  auto part = [&](int number) { return fold_convert(type, TREE_VEC_ELT(bound, number)); };
  return fold_build2(PLUS_EXPR, type, fold_build2(MULT_EXPR, type, part(0), part(1)), part(2));
}

static tree with_plain_bound(tree step) {
  TREE_OPERAND(step, 1) = plain_bound(TREE_TYPE(TREE_OPERAND(step, 0)), TREE_OPERAND(step, 1));
  return step;
}

static tree joined(tree first, tree second) {
  tree list = alloc_stmt_list();
  append_to_statement_list(first, &list);
  append_to_statement_list(second, &list);
  return list;
}

/* In a combined construct, only the innermost part has the loops. */
static tree serial_loops(tree construct) {
  tree body = OMP_FOR_BODY(construct), starts = OMP_FOR_INIT(construct);
  for (int level = starts ? TREE_VEC_LENGTH(starts) : 0; level--;) {
    tree loop = make_node(FOR_STMT);
    TREE_TYPE(loop) = void_type_node;
    TREE_SIDE_EFFECTS(loop) = 1;
    SET_EXPR_LOCATION(loop, EXPR_LOCATION(construct));
    /* The bound is evaluated once: for an iterator, it is the distance that is left. */
    code block(EXPR_LOCATION(construct));
    tree test = FOR_COND(loop) = with_plain_bound(TREE_VEC_ELT(OMP_FOR_COND(construct), level));
    TREE_OPERAND(test, 1) = block.save(TREE_OPERAND(test, 1));
    FOR_EXPR(loop) = TREE_VEC_ELT(OMP_FOR_INCR(construct), level);
    FOR_BODY(loop) = body;
    block.add(with_plain_bound(TREE_VEC_ELT(starts, level)));
    block.add(loop);
    body = block.finish();
  }
  return joined(OMP_FOR_PRE_BODY(construct), body);
}

static tree serial_form(tree node) {
  tree serial;
  switch (TREE_CODE(node)) {
  case OMP_FOR:
  case OMP_LOOP:
  case OMP_SIMD:
    serial = serial_loops(node);
    break;
  case OMP_CRITICAL:
  case OMP_MASTER:
  case OMP_PARALLEL:
  case OMP_SECTION:
  case OMP_SECTIONS:
  case OMP_SINGLE:
    serial = joined(NULL_TREE, OMP_BODY(node));
    break;
  default:
    return NULL_TREE;
  }
  rewrite(&serial, serial_form);
  return serial;
}

void drop_openmp_in_regions(tree body) {
  visit(body, [](tree node) {
    const directive *directive = directive_of(node);
    if (!directive || !dir_is_compute(directive))
      return true;
    if (!dir_is_offload(directive))
      rewrite(marked_body(node), serial_form);
    return false;
  });
}

} // namespace offramp
