/* Fresh storage for what `private` and `firstprivate` clauses name.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/private.h"

#include "gcc/outline/private-rows.h"
#include "gcc/prepare/annotation.h"
#include "gcc/trees/places.h"

namespace offramp {

static const int64_t max_stack_bytes = 1 << 16;

extent extent_of(code &out, const section &data) {
  tree offset = word(0);
  if (!operand_equal_p(data.start, data.base, 0))
    offset = out.save(bytes_between(data.base, data.start));
  return {offset, data.bytes};
}

bool is_direct(const section &data, const marker &mark, const dir_variable *variable) {
  return same_object(data.object, base_object(mark, variable)) &&
         std::none_of(data.dimensions.begin(), data.dimensions.end(),
                      [](const dimension &each) { return each.indirect; });
}

bool check_copyable(const section &data, const marker &mark, const dir_variable *variable) {
  const char *obstacle = nullptr;
  if (may_own_memory(data.element))
    obstacle = "its type holds pointers and is not trivially copyable";
  else if (!is_direct(data, mark, variable))
    obstacle = "its elements are reached through a container or stored pointers";
  if (obstacle)
    error_at(variable->at, "%qs cannot have a private copy, since %s", variable->text, obstacle);
  return !obstacle;
}

bool fits_variable(const section &data, const dir_variable *variable) {
  return !data.is_target && !variable->subscripts.count &&
         !TREE_ADDRESSABLE(strip_array_types(data.element)) &&
         IN_RANGE(int_size_in_bytes(TREE_TYPE(data.object)), 0, max_stack_bytes);
}

/* A device has its own place for private data, but the host's stack may be too small.  The result
   is null unless the BYTES are to be on the heap. */
static tree allocate_on_heap(code &scope, tree bytes, unsigned align) {
  tree is_large = fold_build2(GT_EXPR, boolean_type_node, bytes, size_int(max_stack_bytes));
  if (integer_zerop(is_large))
    return null_pointer_node;
  tree on_host = build2(EQ_EXPR, boolean_type_node, build_copy_test(scope.at), integer_zero_node);
  const ir_location place = embedded_place(scope.at);
  tree call = call_runtime(scope.at, "offramp_allocate_private", ptr_type_node,
                           {string_pointer(place.file), word(place.line), bytes, word(align)});
  tree heap = scope.save(build3(COND_EXPR, ptr_type_node,
                                fold_build2(TRUTH_AND_EXPR, boolean_type_node, on_host, is_large),
                                call, null_pointer_node));
  tree release = build_call_expr_loc(scope.at, builtin_decl_explicit(BUILT_IN_FREE), 1, heap);
  scope.defer(build3(COND_EXPR, void_type_node, is_nonzero(heap), release, NULL_TREE));
  return heap;
}

tree allocate(code &scope, const section &data, const extent &part) {
  tree bytes = fold_convert(sizetype, part.bytes);
  tree heap = allocate_on_heap(scope, bytes, TYPE_ALIGN_UNIT(data.element));
  bytes = fold_build3(COND_EXPR, sizetype, is_nonzero(heap), size_one_node,
                      fold_build2(MAX_EXPR, sizetype, bytes, size_one_node));
  tree last = save_expr(fold_build2(MINUS_EXPR, sizetype, bytes, size_one_node));
  tree storage = stand_in(scope, build_array_type(char_type_node, build_index_type(last)), nullptr);
  SET_DECL_ALIGN(storage, TYPE_ALIGN(data.element));
  DECL_USER_ALIGN(storage) = 1;
  scope.add(build1_loc(scope.at, DECL_EXPR, void_type_node, storage));
  return scope.save(fold_build3(COND_EXPR, ptr_type_node, is_nonzero(heap), heap,
                                as_address(address_of(storage))));
}

tree rebase(code &scope, const section &data, tree base) {
  if (!data.is_target)
    return refer_to(scope, TREE_TYPE(data.object), base, data.name);
  return stand_in(scope, TREE_TYPE(data.object), data.name, base);
}

void evaluate_apart(code &before, code &probe, const section &data,
                    const std::vector<tree *> &values) {
  for (tree *field : values)
    if (!TREE_CONSTANT(*field)) {
      tree value = *field;
      *field = before.temporary(word_type(), "extent");
      probe.assign(*field, value);
    }
  tree evaluation = probe.finish();
  substitute(&evaluation, data.object, rebase(before, data, null_pointer_node));
  before.add(evaluation);
}

static extent private_extent(code &before, const marker &mark, const dir_variable *variable) {
  code probe(before.at);
  section data = evaluate_section(probe, mark, variable);
  extent part = extent_of(probe, data);
  evaluate_apart(before, probe, data, {&part.offset, &part.bytes});
  return part;
}

void make_private(code &before, code &scope, tree *body, const marker &mark,
                  const dir_variable *variable) {
  code unused(mark.at);
  section data = evaluate_section(unused, mark, variable);
  if (is_table_of_rows(data, mark, variable))
    return make_private_rows(before, scope, body, mark, variable);
  if (!check_copyable(data, mark, variable))
    return;
  tree type = TREE_TYPE(data.object), copy;
  if (fits_variable(data, variable)) {
    copy = stand_in(scope, type, variable->text);
    if (is_scalar(type))
      scope.assign(copy, build_zero_cst(TREE_TYPE(copy)));
  } else {
    extent part = private_extent(before, mark, variable);
    copy = rebase(scope, data, displace(allocate(scope, data, part), MINUS_EXPR, part.offset));
  }
  substitute(body, data.object, copy);
}

static bool needs_clearing(tree decl) {
  return VAR_P(decl) && !is_global_var(decl) && !DECL_INITIAL(decl) && !DECL_ARTIFICIAL(decl) &&
         !DECL_HAS_VALUE_EXPR_P(decl) && !TREE_READONLY(decl) && !TREE_THIS_VOLATILE(decl) &&
         is_scalar(TREE_TYPE(decl));
}

void clear_declared_scalars(tree *body) {
  rewrite(body, [](tree node) {
    if (TREE_CODE(node) != DECL_EXPR || !needs_clearing(DECL_EXPR_DECL(node)))
      return NULL_TREE;
    tree decl = DECL_EXPR_DECL(node);
    tree clear = build2(MODIFY_EXPR, void_type_node, decl, build_zero_cst(TREE_TYPE(decl)));
    return build2(COMPOUND_EXPR, void_type_node, node, clear);
  });
}

} // namespace offramp
