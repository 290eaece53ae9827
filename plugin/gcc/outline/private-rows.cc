/* Private copies of rows that are reached through a table of pointers.
   SPDX-License-Identifier: GPL-3.0-or-later

   The rows are one block.  Where the code only reads the table, each pointer is worked out from its
   subscript, so that analysis sees an ordinary array and no device has to store addresses. */
#include "gcc/outline/private-rows.h"

#include "gcc/outline/access.h"

namespace offramp {
namespace {

struct layout {
  tree first_entry; /* the address of the table's first pointer */
  tree first_row;   /* what that points to */
  tree row_bytes;

  tree row(tree number) const {
    return displace(first_row, PLUS_EXPR, arithmetic(MULT_EXPR, number, row_bytes));
  }

  /* The value of ENTRY, an lvalue in the table. */
  tree value_of(tree entry) const {
    tree distance = bytes_between(first_entry, address_of(entry));
    tree number = arithmetic(EXACT_DIV_EXPR, distance, word(sizeof(void *)));
    return fold_convert(TREE_TYPE(entry), row(number));
  }
};

/* The entry of TABLE that NODE is, if it is one. */
bool is_entry(tree node, tree table) {
  if (TREE_CODE(node) == ARRAY_REF)
    return same_object(TREE_OPERAND(node, 0), table);
  if (!INDIRECT_REF_P(node) || !is_data_pointer(TREE_TYPE(node)))
    return false;
  tree address = unconverted(TREE_OPERAND(node, 0));
  return same_object(TREE_CODE(address) == POINTER_PLUS_EXPR ? unconverted(TREE_OPERAND(address, 0))
                                                             : address,
                     table);
}

bool only_reads_entries(tree body, tree table) {
  unsigned reads = 0;
  bool changes = false;
  visit(body, [&](tree node) {
    tree target = TREE_CODE(node) == ADDR_EXPR ? bare(TREE_OPERAND(node, 0)) : modified_by(node);
    changes |= target && is_entry(target, table);
    reads += is_entry(node, table);
    return true;
  });
  return !changes && reads == count_mentions(body, table);
}

/* An entry's subscript may read other entries. */
void compute_entries(tree *body, tree table, const layout &rows) {
  rewrite(body, [&](tree node) {
    if (!is_entry(node, table))
      return NULL_TREE;
    tree entry = copy_node(node);
    for_each_child(entry, [&](tree *part) { compute_entries(part, table, rows); });
    return rows.value_of(entry);
  });
}

void fill_table(code &scope, const layout &rows, tree count) {
  tree number = scope.temporary(word_type(), "row");
  scope.assign(number, word(0));
  code turn(scope.at);
  turn.exit_if(build2(GE_EXPR, boolean_type_node, number, count));
  tree entry =
      displace(rows.first_entry, PLUS_EXPR, arithmetic(MULT_EXPR, number, word(sizeof(void *))));
  turn.assign(
      build1(INDIRECT_REF, ptr_type_node, fold_convert(build_pointer_type(ptr_type_node), entry)),
      rows.row(number));
  turn.assign(number, arithmetic(PLUS_EXPR, number, word(1)));
  scope.add_loop(turn);
}

} // namespace

bool is_table_of_rows(const section &data, const marker &mark, const dir_variable *variable) {
  return data.dimensions.size() == 2 && data.dimensions[0].indirect &&
         !may_own_memory(data.element) && same_object(data.object, base_object(mark, variable));
}

void make_private_rows(code &before, code &scope, tree *body, const marker &mark,
                       const dir_variable *variable) {
  code probe(before.at);
  section data = evaluate_section(probe, mark, variable);
  const dimension &rows = data.dimensions[0], &columns = data.dimensions[1];
  extent table = {arithmetic(MULT_EXPR, rows.lower, rows.stride),
                  arithmetic(MULT_EXPR, rows.length, rows.stride)};
  extent row = {arithmetic(MULT_EXPR, columns.lower, columns.stride),
                arithmetic(MULT_EXPR, columns.length, columns.stride)};
  tree count = rows.length;
  evaluate_apart(before, probe, data,
                 {&table.offset, &table.bytes, &row.offset, &row.bytes, &count});

  section pointers = data;
  pointers.element = ptr_type_node;
  tree block = allocate(scope, data, {word(0), arithmetic(MULT_EXPR, count, row.bytes)});
  const layout places = {allocate(scope, pointers, table), displace(block, MINUS_EXPR, row.offset),
                         row.bytes};
  if (only_reads_entries(*body, data.object))
    compute_entries(body, data.object, places);
  else
    fill_table(scope, places, count);
  substitute(body, data.object,
             rebase(scope, data, displace(places.first_entry, MINUS_EXPR, table.offset)));
}

} // namespace offramp
