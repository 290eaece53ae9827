/* Ties what `reduction` clauses name to the loops that compute it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/reduction.h"

#include "gcc/outline/access.h"
#include "gcc/outline/survey.h"
#include "gcc/plugin.h"

namespace offramp {

/* A struct with more scalars than this is reduced by a serial loop. */
static const size_t max_parts = 256;

static bool operator_suits(ir_reduction_op op, tree type) {
  type = strip_array_types(type);
  if (TREE_CODE(type) == RECORD_TYPE) {
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !operator_suits(op, TREE_TYPE(field)))
        return false;
    return true;
  }
  if (op == IR_REDUCE_AND || op == IR_REDUCE_OR || op == IR_REDUCE_XOR)
    return INTEGRAL_TYPE_P(type);
  if (TREE_CODE(type) == COMPLEX_TYPE)
    return op != IR_REDUCE_MIN && op != IR_REDUCE_MAX;
  return is_number(type);
}

/* Lists the scalars of a TYPE that lies at OFFSET.  Fails if they cannot be reduced one by one. */
static bool add_parts(loop_reduction &facts, tree type, int64_t offset) {
  int64_t bytes = int_size_in_bytes(type);
  if (bytes < 0 || facts.parts.size() >= max_parts)
    return false;
  if (TREE_CODE(type) == RECORD_TYPE) {
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL &&
          (DECL_BIT_FIELD_TYPE(field) ||
           !add_parts(facts, TREE_TYPE(field), offset + int_byte_position(field))))
        return false;
    return true;
  }
  if (TREE_CODE(type) == COMPLEX_TYPE && facts.op != IR_REDUCE_ADD)
    return false;
  if (TREE_CODE(type) == COMPLEX_TYPE || TREE_CODE(type) == ARRAY_TYPE) {
    for (int64_t at = 0; at < bytes; at += int_size_in_bytes(TREE_TYPE(type)))
      if (!add_parts(facts, TREE_TYPE(type), offset + at))
        return false;
    return true;
  }
  facts.parts.push_back({keep_alive(TYPE_MAIN_VARIANT(type)), offset});
  return true;
}

ir_reduction_op operator_for(tree type, ir_reduction_op op) {
  if (TREE_CODE(type) != BOOLEAN_TYPE)
    return op;
  if (op == IR_REDUCE_ADD || op == IR_REDUCE_MAX)
    return IR_REDUCE_OR;
  return op == IR_REDUCE_MUL || op == IR_REDUCE_MIN ? IR_REDUCE_AND : op;
}

static void describe_memory(code &out, reduction &result, const marker &mark,
                            const dir_variable *variable) {
  tree element = strip_array_types(result.data.element);
  result.part = extent_of(out, result.data);
  result.facts.stride = int_size_in_bytes(element);
  result.expressible = result.facts.stride > 0 && add_parts(result.facts, element, 0) &&
                       is_direct(result.data, mark, variable);
  result.is_element = !result.is_whole && is_number(result.data.element);
  IR_EACH (subscript, variable->subscripts)
    result.is_element &= subscript->is_index;
}

static void add_reduction(std::vector<reduction> &reductions, code &out, const marker &mark,
                          ir_reduction_op op, const dir_variable *variable) {
  tree object = base_object(mark, variable);
  reduction result = {};
  result.is_whole = !variable->subscripts.count;
  result.is_scalar = result.is_whole && is_number(TREE_TYPE(object));
  code unused(mark.at);
  result.data = evaluate_section(result.is_scalar ? unused : out, mark, variable);
  tree element = strip_array_types(result.data.element);
  if (!operator_suits(op, element))
    return error_at(variable->at, "this reduction operator does not apply to %qs, of type %qT",
                    variable->text, element);
  result.facts = {operator_for(element, op), variable->text, {}, 0};
  if (!result.is_scalar)
    describe_memory(out, result, mark, variable);
  result.data.object = object;
  reductions.push_back(result);
}

std::vector<reduction> evaluate_reductions(code &out, const marker &mark) {
  std::vector<reduction> reductions;
  for_each_listed(mark, DIR_CLAUSE_REDUCTION,
                  [&](const dir_clause *clause, const dir_variable *each) {
                    add_reduction(reductions, out, mark, clause->reduction, each);
                  });
  return reductions;
}

/* The accesses of LOOP that go through OBJECT, or to a part of it. */
static std::vector<access> accesses_through(tree loop, tree object) {
  std::vector<access> through;
  for (const access &each : accesses_in(loop))
    if (count_mentions(each.reference, object))
      through.push_back(each);
  return through;
}

static bool is_invariant(tree reference, tree loop, tree array) {
  variable_set changed = changed_in(loop), declared = declared_in(loop);
  for (const access &each : accesses_in(reference))
    if (!count_mentions(each.reference, array) &&
        (changed.count(each.variable) || declared.count(each.variable)))
      return false;
  return true;
}

/* An element is a scalar, if the loop spells it in one way and touches none of its neighbours. */
static bool restate_as_scalar(reduction &wanted, tree loop) {
  std::vector<access> through = accesses_through(loop, wanted.data.object);
  if (through.empty())
    return false;
  tree element = through[0].reference;
  if (!is_number(TREE_TYPE(element)) || !is_invariant(element, loop, wanted.data.object) ||
      count_mentions(loop, element) != count_mentions(loop, wanted.data.object))
    return false;
  wanted.data.object = element;
  wanted.facts.parts.clear();
  wanted.is_scalar = true;
  return true;
}

/* A private copy holds the section alone, so any other element must stay out of the loop.  What
   is read or written without being updated may be such an element. */
static bool only_updates_section(const reduction &wanted, tree loop) {
  std::vector<access> through = accesses_through(loop, wanted.data.object);
  for (const access &each : through) {
    bool is_pointer = same_object(each.reference, wanted.data.object);
    auto is_counterpart = [&](const access &other) {
      return other.how != each.how && same_object(other.reference, each.reference);
    };
    if (is_pointer ? each.how == use::write
                   : each.how != use::address &&
                         std::none_of(through.begin(), through.end(), is_counterpart))
      return false;
  }
  return true;
}

bool suits(reduction &wanted, const loop_nest &nest) {
  tree loop = nest[0], object = wanted.data.object;
  /* A callee would update the original. */
  if (!count_mentions(loop, object))
    return (is_variable(object) && !wanted.data.is_target && is_plain_local(object)) ||
           !calls_user_code(loop);
  if (wanted.is_element)
    return restate_as_scalar(wanted, loop);
  if (wanted.is_scalar)
    return true;
  return wanted.expressible &&
         count_mentions(FOR_BODY(loop), object) == count_mentions(loop, object) &&
         (wanted.is_whole || only_updates_section(wanted, loop));
}

static void mark_scalar(code &before, code &after, const reduction &wanted, int number,
                        const loop_nest &nest, int first_loop) {
  tree object = wanted.data.object, outermost = nest[0];
  tree value = stand_in(before, TREE_TYPE(object), wanted.facts.name);
  substitute(&outermost, object, value);
  before.add(full_expression(build2(MODIFY_EXPR, void_type_node, value, object)));
  after.add(full_expression(build2(MODIFY_EXPR, void_type_node, object, value)));
  for (size_t level = 0; level < nest.size(); level++) {
    code body(before.at);
    body.assign(value, build_loop_marker(first_loop + (int)level, number, value));
    body.add(FOR_BODY(nest[level]));
    FOR_BODY(nest[level]) = body.finish();
  }
}

/* From the inside out, so that each loop's pointer comes from that of the loop around it. */
static void mark_memory(code &before, const reduction &wanted, int number, const loop_nest &nest,
                        int first_loop) {
  const section &data = wanted.data;
  tree count = before.save(
      arithmetic(EXACT_DIV_EXPR, as_word(wanted.part.bytes), word(wanted.facts.stride)));
  for (size_t level = nest.size(); level--;) {
    code body(before.at);
    tree base = data.is_target ? data.object : address_of(data.object);
    tree start = body.save(build_loop_marker(first_loop + (int)level, number,
                                             displace(base, PLUS_EXPR, wanted.part.offset), count));
    tree replacement = rebase(body, data, displace(start, MINUS_EXPR, wanted.part.offset));
    substitute(&FOR_BODY(nest[level]), data.object, replacement);
    body.add(FOR_BODY(nest[level]));
    FOR_BODY(nest[level]) = body.finish();
  }
}

void mark_reduction(code &before, code &after, const reduction &wanted, int number,
                    const loop_nest &nest, int first_loop) {
  if (wanted.is_scalar)
    mark_scalar(before, after, wanted, number, nest, first_loop);
  else
    mark_memory(before, wanted, number, nest, first_loop);
}

} // namespace offramp
