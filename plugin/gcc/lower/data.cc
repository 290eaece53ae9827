/* Lowers the directives that move data, wait or choose devices.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/data.h"

#include "gcc/lower/record.h"
#include "gcc/lower/site.h"
#include "gcc/prepare/annotation.h"

namespace offramp {
namespace {

/* Inside `host_data`, USE takes the place of each expression that is the same as ORIGINAL. */
struct substitution {
  tree original, use;
};

bool is_same(tree node, tree original) {
  if (DECL_P(original) || TREE_CODE(node) != TREE_CODE(original))
    return node == original;
  return operand_equal_p(node, original, OEP_ADDRESS_OF);
}

tree substitute(tree *node, int *descend, void *data) {
  for (const substitution &change : *static_cast<std::vector<substitution> *>(data))
    if (is_same(*node, change.original)) {
      *node = DECL_P(change.use) ? change.use : copy_node(change.use);
      *descend = 0;
      return NULL_TREE;
    }
  /* The address of a static array may have been part of it. */
  if (EXPR_P(*node))
    TREE_CONSTANT(*node) = 0;
  return NULL_TREE;
}

/* How the body is to reach DATA, whose device address is ADDRESS. */
substitution device_view(code &out, const section &data, tree address, data_scope &scope) {
  tree type = TREE_TYPE(data.object);
  tree pointer = out.temporary(data.is_target ? type : build_pointer_type(type), data.name);
  out.assign(pointer, address);
  scope.device_pointers.push_back(pointer);
  if (!data.variable || data.variable == data.object)
    return {data.object, data.is_target ? pointer : build1(INDIRECT_REF, type, pointer)};

  tree reference = out.temporary(TREE_TYPE(data.variable), data.name);
  out.assign(reference, data.is_target ? address_of(pointer) : pointer);
  scope.device_pointers.push_back(reference);
  return {data.variable, reference};
}

} // namespace

tree lower_data(const marker &mark) {
  code out(mark.at);
  /* A function that regions call has its data where they have it, so there is nothing to move. */
  tree moves = holds_compute_construct(mark.body)
                   ? integer_one_node
                   : out.save(fold_build2(EQ_EXPR, integer_type_node, build_callee_test(mark.at),
                                          integer_zero_node));
  directive_record record(out, mark);
  tree address = out.save(record.finish());
  auto call = [&](const char *function) {
    return fold_build3(COND_EXPR, void_type_node, is_nonzero(moves),
                       call_runtime(mark.at, function, void_type_node, {address}),
                       build_empty_stmt(mark.at));
  };
  out.add(call("offramp_data_begin"));

  const data_scope scope(mark, record.sections());
  tree body = mark.body;
  lower_directives(&body);
  out.add_guarded(body, call("offramp_data_end"));
  return out.finish();
}

tree lower_host_data(const marker &mark) {
  code out(mark.at);
  directive_record record(out, mark);
  out.add(call_runtime(mark.at, "offramp_use_device", void_type_node, {record.finish()}));

  data_scope scope(mark, {});
  std::vector<substitution> changes;
  for (const section &data : record.sections())
    changes.push_back(
        device_view(out, data, record.base_of(static_cast<int>(changes.size())), scope));
  tree body = mark.body;
  walk_tree(&body, substitute, &changes, nullptr);
  lower_directives(&body);
  out.add(body);
  return out.finish();
}

tree lower_standalone(const marker &mark, const char *function) {
  code out(mark.at);
  directive_record record(out, mark);
  out.add(call_runtime(mark.at, function, void_type_node, {record.finish()}));
  return out.finish();
}

tree lower_device_directive(const marker &mark, const char *function) {
  const dir_clause *clause = dir_find(mark.directive, DIR_CLAUSE_DEVICE_TYPE);
  const std::vector<int> types =
      clause ? device_types(clause->devices) : std::vector<int>{OFFRAMP_NO_VALUE};
  code out(mark.at);
  out.add_if(evaluate_condition(out, mark), [&] {
    std::vector<tree> arguments = {
        out.save(site_address(mark)), NULL_TREE,
        optional_operand(out, mark, DIR_CLAUSE_DEVICE_NUM, word(OFFRAMP_NO_VALUE))};
    if (mark.directive->construct == DIR_SET)
      arguments.push_back(
          optional_operand(out, mark, DIR_CLAUSE_DEFAULT_ASYNC, word(OFFRAMP_NO_VALUE)));
    for (int type : types) {
      arguments[1] = word(type);
      out.add(call_runtime(mark.at, function, void_type_node, arguments));
    }
  });
  return out.finish();
}

} // namespace offramp
