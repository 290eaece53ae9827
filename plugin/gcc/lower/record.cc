/* Building the offramp_directive that a construct hands to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/record.h"

#include "gimplify.h"

#include "gcc/lower/data-clause.h"
#include "gcc/lower/declare.h"
#include "gcc/lower/site.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/syntax.h"

namespace offramp {
namespace {

const size_t many_words = 256;

tree word_at(tree array, size_t index) {
  return build4(ARRAY_REF, word_type(), array, size_int(index), NULL_TREE, NULL_TREE);
}

tree choose(tree condition, tree then, tree otherwise) {
  return fold_build3(COND_EXPR, word_type(), condition, as_word(then), otherwise);
}

tree either(tree a, tree b) {
  return fold_build2(TRUTH_OR_EXPR, boolean_type_node, a, b);
}

/* Whether the current device is one that CLAUSE holds for. */
tree holds(code &out, const dir_clause *clause) {
  if (clause->devices == DIR_DEVICE_ALL)
    return boolean_true_node;
  tree current = out.save(call_runtime(out.at, "acc_get_device_type", integer_type_node, {}));
  tree result = boolean_false_node;
  for (int type : device_types(clause->devices))
    result = either(result, fold_build2(EQ_EXPR, boolean_type_node, current,
                                        build_int_cst(integer_type_node, type)));
  return out.save(result);
}

std::vector<tree> dimension_words(const section &data) {
  std::vector<tree> words;
  for (const dimension &next : data.dimensions) {
    tree fields[WORD_COUNT(offramp_dimension)] = {};
    fields[WORD_INDEX(offramp_dimension, lower)] = next.lower;
    fields[WORD_INDEX(offramp_dimension, length)] = next.length;
    fields[WORD_INDEX(offramp_dimension, stride)] = next.stride;
    fields[WORD_INDEX(offramp_dimension, indirect)] = word(next.indirect);
    words.insert(words.end(), std::begin(fields), std::end(fields));
  }
  return words;
}

} // namespace

std::vector<int> device_types(unsigned devices) {
  static const std::pair<unsigned, int> types[] = {
      {DIR_DEVICE_HOST, OFFRAMP_DEVICE_HOST},
      {DIR_DEVICE_MULTICORE, OFFRAMP_DEVICE_MULTICORE},
      {DIR_DEVICE_EMULATOR, OFFRAMP_DEVICE_EMULATOR},
      {DIR_DEVICE_NVIDIA, OFFRAMP_DEVICE_NVIDIA},
      {DIR_DEVICE_OPENCL, OFFRAMP_DEVICE_OPENCL},
  };
  if (devices == DIR_DEVICE_ALL)
    return {OFFRAMP_DEVICE_DEFAULT};
  std::vector<int> found;
  for (const auto &type : types)
    if (devices & type.first)
      found.push_back(type.second);
  return found;
}

tree evaluate_condition(code &out, const marker &mark) {
  tree condition = word(1);
  if (const dir_clause *clause = dir_find(mark.directive, DIR_CLAUSE_IF))
    condition = out.save(as_word(mark.operand(clause->values.items[0])));
  if (const dir_clause *clause = dir_find(mark.directive, DIR_CLAUSE_SELF)) {
    tree is_local = clause->values.count ? mark.operand(clause->values.items[0]) : word(1);
    condition = out.save(choose(is_nonzero(is_local), word(0), condition));
  }
  return condition;
}

tree optional_operand(code &out, const marker &mark, dir_clause_kind kind, tree otherwise) {
  const dir_clause *clause = dir_find(mark.directive, kind);
  return clause && clause->values.count ? out.save(mark.operand(clause->values.items[0]))
                                        : otherwise;
}

directive_record::directive_record(code &out, const marker &mark)
    : site(site_address(mark)), out(out), mark(mark), condition(evaluate_condition(out, mark)) {
  evaluate_queues();
  /* `if(s) copy(s->a[0:s->n])` must not follow a null pointer.  The body of `host_data` takes its
     addresses from the maps in either case. */
  out.add_if(mark.directive->construct == DIR_HOST_DATA ? word(1) : condition, [&] {
    IR_EACH (clause, mark.directive->clauses)
      if (clause->kind == DIR_CLAUSE_MAP || clause->kind == DIR_CLAUSE_USE_DEVICE)
        evaluate_maps(clause);
  });
}

void directive_record::evaluate_queues() {
  IR_EACH (clause, mark.directive->clauses) {
    if (clause->kind != DIR_CLAUSE_ASYNC && clause->kind != DIR_CLAUSE_WAIT)
      continue;
    tree applies = holds(out, clause);
    if (clause->kind == DIR_CLAUSE_ASYNC) {
      tree queue = clause->values.count ? mark.operand(clause->values.items[0])
                                        : word(OFFRAMP_ASYNC_DEFAULT);
      async = out.save(choose(applies, queue, async));
      continue;
    }
    if (clause->device_number)
      wait_device = out.save(choose(applies, mark.operand(clause->device_number), wait_device));
    if (clause->values.count == 0)
      waits_for_all = either(waits_for_all, applies);
    for (size_t i = 0; i < clause->values.count; i++)
      waits.push_back(out.save(
          choose(applies, mark.operand(clause->values.items[i]), word(OFFRAMP_ASYNC_SYNC))));
  }
}

void directive_record::evaluate_maps(const dir_clause *clause) {
  unsigned flags = clause->map_flags;
  if (dir_find(mark.directive, DIR_CLAUSE_FINALIZE))
    flags |= OFFRAMP_MAP_FINALIZE;
  if (dir_find(mark.directive, DIR_CLAUSE_IF_PRESENT))
    flags |= OFFRAMP_MAP_IF_PRESENT;
  bool needs_presence = !(flags & OFFRAMP_MAP_IF_PRESENT) &&
                        (mark.directive->construct == DIR_UPDATE ||
                         clause->kind == DIR_CLAUSE_USE_DEVICE || (flags & OFFRAMP_MAP_PRESENT));
  IR_EACH (variable, clause->variables) {
    tree object = base_object(mark, variable);
    if (needs_presence && (variable->subscripts.count || mark.directive->construct != DIR_UPDATE))
      enter_declared_target(out, named_variable(object));
    if (!is_named_constant(object))
      add_map(evaluate_map(out, mark, clause, variable), flags);
  }
}

int directive_record::add_map(const section &data, unsigned flags) {
  maps.push_back(data);
  maps.back().flags |= flags;
  if (data.is_constant)
    maps.back().flags &= ~OFFRAMP_MAP_FROM;
  else if (TYPE_READONLY(strip_array_types(data.element)))
    /* Another pointer may write to it, or it may lie in read-only memory. */
    maps.back().flags |= OFFRAMP_MAP_KEEP_UNCHANGED;
  return static_cast<int>(maps.size()) - 1;
}

void directive_record::add_reserve(const marker &source, const dir_variable *variable) {
  out.add_if(condition, [&] {
    section data = evaluate_section(out, source, variable);
    data.pointer = NULL_TREE; /* The map that it serves attaches that. */
    add_map(data, OFFRAMP_MAP_RESERVE | OFFRAMP_MAP_IMPLICIT);
  });
}

int directive_record::find(tree variable, bool is_target) const {
  for (size_t i = 0; i < maps.size(); i++)
    if (covers(maps[i], variable, is_target))
      return static_cast<int>(i);
  return -1;
}

/* For data of TYPE that no clause in sight names. */
unsigned directive_record::default_flags(tree type) const {
  const dir_clause *fallback = visible_default(mark);
  bool must_be_present = fallback && fallback->kind == DIR_CLAUSE_DEFAULT_PRESENT &&
                         AGGREGATE_TYPE_P(type) && !is_closure_type(type);
  return must_be_present ? OFFRAMP_MAP_PRESENT : OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM;
}

int directive_record::map_object(tree object, const char *name) {
  tree variable = named_variable(object);
  int number = find(variable, false);
  if (number >= 0)
    return number;

  bool is_evaluated = false;
  const section *outer = enclosing_section(variable, false, &is_evaluated);
  unsigned flags = outer
                       ? (outer->flags & OFFRAMP_MAP_IF_PRESENT) | OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM
                       : default_flags(TREE_TYPE(object));
  if (outer && is_evaluated) {
    section part = *outer;
    part.flags &= OFFRAMP_MAP_UNBOUNDED;
    part.dimensions.clear(); /* Any rows are attached already. */
    return add_map(part, flags);
  }
  const section data = whole_object(out, object, name);
  if (data.is_constant && variable && is_global_var(variable))
    flags = OFFRAMP_MAP_TO | OFFRAMP_MAP_CONSTANT;
  return add_map(data, flags | OFFRAMP_MAP_IMPLICIT);
}

int directive_record::map_target(tree pointer, const char *name) {
  tree variable = named_variable(pointer);
  int number = find(variable, true);
  if (number >= 0)
    return number;

  section data = pointer_target(out, pointer, name);
  bool is_evaluated = false;
  const section *outer = enclosing_section(variable, true, &is_evaluated);
  if (!outer) /* To `default`, any target is an array. */
    return add_map(data, default_flags(build_array_type(char_type_node, NULL_TREE)) |
                             OFFRAMP_MAP_IMPLICIT);

  /* The pointer may have been swapped with another since, so only the lower bound carries over. */
  if (outer->start != outer->base) {
    tree lower = bytes_between(outer->base, outer->start);
    data.start = out.save(fold_build_pointer_plus(data.base, lower));
  }
  return add_map(data, (outer->flags & OFFRAMP_MAP_IF_PRESENT) | OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM |
                           OFFRAMP_MAP_IMPLICIT);
}

bool is_target_enclosed(tree pointer) {
  bool is_evaluated = false;
  return enclosing_section(named_variable(pointer), true, &is_evaluated) && is_evaluated;
}

void directive_record::leave_detached(tree variable) {
  for (section &data : maps)
    if (covers(data, variable, true))
      data.pointer = NULL_TREE;
}

bool directive_record::follow_members(int number) {
  const section &holder = maps[number];
  bool is_named = std::any_of(maps.begin(), maps.end(), [&](const section &data) {
    return !(data.flags & OFFRAMP_MAP_IMPLICIT) && data.is_target && holder.variable &&
           count_mentions(data.object, holder.variable);
  });
  if (is_named || (holder.flags & OFFRAMP_MAP_IF_PRESENT))
    return false;
  maps[number].flags |= OFFRAMP_MAP_HOLDS_POINTER;
  return true;
}

bool directive_record::is_implicit(int number) const {
  return (maps[number].flags & OFFRAMP_MAP_IMPLICIT) != 0;
}

void directive_record::evaluate(const std::function<void()> &fill) {
  out.add_if(condition, fill);
}

tree store_words(code &out, const std::vector<tree> &values, const char *name) {
  if (values.empty())
    return NULL_TREE;
  tree array = out.temporary(build_array_type_nelts(word_type(), values.size()), name);
  for (size_t i = 0; i < values.size(); i++)
    if (values[i]) {
      tree slot = word_at(array, i);
      /* GCC would otherwise compare each store with hundreds of others, and gain nothing. */
      TREE_THIS_VOLATILE(slot) = TREE_SIDE_EFFECTS(slot) = values.size() > many_words;
      out.assign(slot, values[i]);
    }
  return array;
}

tree directive_record::finish() {
  auto address = [](tree array) { return array ? address_of(array) : word(0); };
  std::vector<tree> map_words;
  for (const section &data : maps) {
    size_t rank = data.dimensions.size() > 1 ? data.dimensions.size() : 0;
    tree dimensions = rank ? store_words(out, dimension_words(data), "dimensions") : NULL_TREE;
    tree fields[WORD_COUNT(offramp_map)] = {};
    fields[WORD_INDEX(offramp_map, name)] = string_pointer(data.name);
    fields[WORD_INDEX(offramp_map, base)] = data.base;
    fields[WORD_INDEX(offramp_map, start)] = data.start;
    fields[WORD_INDEX(offramp_map, bytes)] = data.bytes;
    fields[WORD_INDEX(offramp_map, pointer)] = data.pointer ? data.pointer : word(0);
    fields[WORD_INDEX(offramp_map, flags)] = word(data.flags);
    fields[WORD_INDEX(offramp_map, rank)] = word(static_cast<int64_t>(rank));
    fields[WORD_INDEX(offramp_map, dimensions)] = address(dimensions);
    map_words.insert(map_words.end(), std::begin(fields), std::end(fields));
  }
  map_array = store_words(out, map_words, "maps");

  std::vector<tree> fields(WORD_COUNT(offramp_directive));
  fields[WORD_INDEX(offramp_directive, site)] = unshare_expr(site);
  fields[WORD_INDEX(offramp_directive, maps)] = address(map_array);
  fields[WORD_INDEX(offramp_directive, map_count)] = word(static_cast<int64_t>(maps.size()));
  fields[WORD_INDEX(offramp_directive, condition)] = condition;
  fields[WORD_INDEX(offramp_directive, async)] = async;
  fields[WORD_INDEX(offramp_directive, waits)] = address(store_words(out, waits, "waits"));
  fields[WORD_INDEX(offramp_directive, wait_count)] =
      choose(waits_for_all, word(OFFRAMP_WAIT_ALL), word(static_cast<int64_t>(waits.size())));
  fields[WORD_INDEX(offramp_directive, wait_device)] = wait_device;
  return address_of(store_words(out, fields, "directive"));
}

tree directive_record::base_of(int number) const {
  return word_at(map_array, number * WORD_COUNT(offramp_map) + WORD_INDEX(offramp_map, base));
}

} // namespace offramp
