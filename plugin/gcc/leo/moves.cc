/* Building the offramp_offload that a LEO directive hands to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/moves.h"

#include "gcc/generate/isolate.h"
#include "gcc/leo/offload-unit.h"
#include "gcc/plugin.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

enum { STATUS_BYTES = 24 };

tree element_size(tree type) {
  return VOID_TYPE_P(type) ? word(1) : size_of(type);
}

tree flag_if(tree condition, unsigned flag) {
  return fold_build3(COND_EXPR, word_type(), is_nonzero(condition), word(flag), word(0));
}

bool has_only_indices(const dir_variable *variable) {
  const auto &all = variable->subscripts;
  return std::all_of(all.items, all.items + all.count,
                     [](const dir_subscript *each) { return each->is_index; });
}

/* Makes the dimensions of DATA step as VARIABLE says.  One more then stands for the element. */
void apply_steps(code &out, const marker &mark, const dir_variable *variable, section &data) {
  const size_t rank = data.dimensions.size();
  dir_subscript *const *subscripts =
      variable->subscripts.items + (variable->subscripts.count - rank);
  if (std::none_of(subscripts, subscripts + rank, [](dir_subscript *each) { return each->step; }))
    return;
  const dimension element = {word(0), word(1), data.dimensions.back().stride, false};
  tree bytes = element.stride, shortest = word(1);
  for (size_t i = 0; i < rank; i++) {
    dimension &next = data.dimensions[i];
    if (subscripts[i]->step)
      next.stride =
          out.save(arithmetic(MULT_EXPR, next.stride, as_word(mark.operand(subscripts[i]->step))));
    tree last = arithmetic(MINUS_EXPR, next.length, word(1));
    bytes = arithmetic(PLUS_EXPR, bytes, arithmetic(MULT_EXPR, last, next.stride));
    shortest = arithmetic(MIN_EXPR, shortest, next.length);
  }
  data.dimensions.push_back(element);
  data.bytes = out.save(arithmetic(MULT_EXPR, bytes, arithmetic(MAX_EXPR, shortest, word(0))));
}

/* Intel's own examples send `float (*a)[n]` with `length(n * n)`.  Whether LENGTH is such a
   product, of the bound of a ROW and something else, and so counts no rows. */
bool counts_scalars(tree length, tree row) {
  length = length ? unconverted(length) : error_mark_node;
  if (TREE_CODE(length) != MULT_EXPR || TREE_CODE(row) != ARRAY_TYPE || !array_length(row) ||
      TREE_CONSTANT(TREE_OPERAND(length, 0)) || TREE_CONSTANT(TREE_OPERAND(length, 1)))
    return false;
  variable_set factors = variables_in(length);
  auto is_factor = [](tree *node, int * /*unused*/, void *set) {
    return is_variable(*node) && static_cast<variable_set *>(set)->count(*node) ? *node : NULL_TREE;
  };
  return walk_tree(&TYPE_MAX_VALUE(TYPE_DOMAIN(row)), is_factor, &factors, nullptr) != NULL_TREE;
}

/* What the lvalue POINTER points to: LENGTH elements, or one if that is null. */
section target_of(code &out, tree pointer, const char *name, tree length, bool of_scalars = false) {
  tree place = out.save(address_of(pointer));
  section data = pointer_target(out, build_fold_indirect_ref(place), name);
  data.variable = named_variable(pointer);
  data.pointer = place;
  data.flags = 0;
  if (of_scalars)
    data.element = strip_array_types(data.element);
  data.bytes =
      out.save(arithmetic(MULT_EXPR, length ? length : word(1), element_size(data.element)));
  return data;
}

/* `*p` and `p->x` lie in the block that `p` points to. */
void reach_through(code &out, section &data, tree pointer) {
  data.is_target = true;
  data.is_constant = false;
  if (TREE_SIDE_EFFECTS(pointer) || !(is_variable(pointer) || REFERENCE_CLASS_P(pointer)))
    return;
  data.object = pointer;
  data.variable = named_variable(pointer);
  data.pointer = out.save(address_of(pointer));
  data.base = out.save(fold_convert(ptr_type_node, pointer));
}

bool is_string(const dir_clause *clause, const dir_variable *variable, const section &data) {
  return data.is_target && TYPE_MAIN_VARIANT(data.element) == char_type_node &&
         variable->subscripts.count == 0 && !clause->terms.length && !clause->terms.into &&
         (clause->map_flags & OFFRAMP_MAP_TO);
}

/* Such as a constant, or a variable of the C library. */
bool is_same_everywhere(tree variable) {
  return variable && is_global_var(variable) && !is_reference(variable) &&
         (!may_be_on_device(variable) || is_named_constant(variable));
}

} // namespace

const char *move_problem(const marker &mark, const dir_clause *clause,
                         const dir_variable *variable) {
  tree object = base_object(mark, variable), type = TREE_TYPE(object);
  if (variable->base_is_value && TREE_CODE(type) != POINTER_TYPE)
    return "is neither a variable nor a pointer";
  if (variable->base_is_value && !variable->subscripts.count && !is_this_pointer(object))
    return "needs a range, such as [0:n]";
  bool is_in_range = false;
  IR_EACH (subscript, variable->subscripts) {
    if (is_in_range && TREE_CODE(type) == POINTER_TYPE)
      return "is a range of pointers; transfer each one's data with a directive of its own";
    is_in_range |= !subscript->is_index;
    type = RECORD_OR_UNION_TYPE_P(type) ? type : TREE_TYPE(type);
  }
  bool moves_part = clause->terms.length && TREE_CODE(type) == ARRAY_TYPE;
  if (!COMPLETE_TYPE_P(type) && clause->map_flags && !moves_part)
    return "has an unknown size";
  return nullptr;
}

bool check_status(const marker &mark, const dir_clause *clause) {
  tree type = TREE_TYPE(TREE_TYPE(mark.operand(clause->values.items[0])));
  if (TREE_CODE(type) == RECORD_TYPE && int_size_in_bytes(type) == STATUS_BYTES)
    return true;
  error_at(clause->at, "%<status%> needs an %<_Offload_status%>, not %qT", type);
  return false;
}

offload_record::offload_record(code &out, const marker &mark, directive_record &record,
                               const std::function<bool(tree)> &travels_alone)
    : out(out), mark(mark), record(record) {
  record.evaluate([&] {
    IR_EACH (clause, mark.directive->clauses)
      if (clause->kind == DIR_CLAUSE_MOVE)
        evaluate_clause(clause, travels_alone);
  });
}

void offload_record::evaluate_clause(const dir_clause *clause,
                                     const std::function<bool(tree)> &travels_alone) {
  const dir_terms &given = clause->terms;
  auto value = [&](dir_operand number, tree otherwise) {
    return number ? out.save(as_word(mark.operand(number))) : otherwise;
  };
  tree length = value(given.length, NULL_TREE), usually = word(clause->map_flags != 0);
  terms shared;
  shared.align = value(given.align, word(0));
  tree allocates = flag_if(value(given.allocates, usually), OFFRAMP_TERM_ALLOCATES);
  tree frees = flag_if(value(given.frees, usually), OFFRAMP_TERM_FREES);
  shared.references = out.save(arithmetic(BIT_IOR_EXPR, allocates, frees));

  IR_EACH (variable, clause->variables) {
    tree object = base_object(mark, variable), named = named_variable(object);
    bool is_plain = named && !given.into && !is_followed(TREE_TYPE(object), clause);
    if (is_plain && is_same_everywhere(named))
      continue;
    if (is_plain && is_scalar(TREE_TYPE(object)) && !variable->subscripts.count &&
        clause->map_flags == OFFRAMP_MAP_TO && travels_alone(named))
      count_value(named);
    else
      add_move(clause, variable, length, shared);
  }
}

offload_record::reference offload_record::evaluate_reference(const dir_clause *clause,
                                                             const dir_variable *variable,
                                                             tree length) {
  tree object = base_object(mark, variable);
  if (is_this_pointer(object))
    return {whole_object(out, instance_object(object), variable->text), object};
  bool is_bare = variable->subscripts.count == 0;
  if (is_bare && is_followed(TREE_TYPE(object), clause) &&
      (length || !DECL_P(object) || !declared_bound(object)))
    return {
        target_of(out, object, variable->text, length,
                  counts_scalars(mark.operand(clause->terms.length), TREE_TYPE(TREE_TYPE(object)))),
        home_of(object).variable};

  section data = evaluate_section(out, mark, variable);
  const home found = home_of(data.object);
  if (!is_bare && has_only_indices(variable) && is_followed(data.element, clause)) {
    tree pointer = fold_convert(build_pointer_type(data.element), data.start);
    return {target_of(out, build_fold_indirect_ref(pointer), variable->text, length),
            data.is_target ? NULL_TREE : found.variable};
  }
  if (!is_bare)
    apply_steps(out, mark, variable, data);
  if (length && has_only_indices(variable) && (!is_bare || TREE_CODE(data.element) == ARRAY_TYPE)) {
    /* Programs count the elements of an array of arrays either way. */
    bool is_array = TREE_CODE(data.element) == ARRAY_TYPE;
    tree bytes =
        arithmetic(MULT_EXPR, length, size_of(is_array ? TREE_TYPE(data.element) : data.element));
    data.bytes =
        out.save(is_array && COMPLETE_TYPE_P(data.element) ? arithmetic(MIN_EXPR, bytes, data.bytes)
                                                           : bytes);
    data.dimensions.clear();
  }
  if (data.is_target && DECL_P(data.object))
    data.pointer = out.save(address_of(data.object));
  if (data.is_target || found.variable)
    return {data, found.variable};
  reach_through(out, data, found.pointer ? found.pointer : null_pointer_node);
  return {data, data.pointer ? home_of(data.object).variable : NULL_TREE};
}

/* A new block starts at element zero, and holds the whole of a struct. */
void offload_record::set_room(terms &own, const section &data, const dir_clause *clause) {
  if (clause->terms.room) {
    const section room = evaluate_section(out, mark, clause->terms.room);
    own.flags |= OFFRAMP_TERM_HAS_ROOM;
    own.room = room.start;
    own.room_bytes = room.bytes;
    return;
  }
  own.room = data.base;
  tree target = TREE_TYPE(TREE_TYPE(data.object));
  if (data.start != data.base && target && RECORD_OR_UNION_TYPE_P(target) &&
      COMPLETE_TYPE_P(target))
    own.room_bytes = size_of(target);
}

void offload_record::add_move(const dir_clause *clause, const dir_variable *variable, tree length,
                              terms own) {
  const dir_variable *into = clause->terms.into;
  reference source = evaluate_reference(clause, variable, length), destination = source;
  if (into) {
    destination = evaluate_reference(clause, into, length);
    if (destination.data.is_target && !into->subscripts.count && !length)
      destination.data.bytes = source.data.bytes;
  }
  bool is_sent = clause->map_flags & OFFRAMP_MAP_TO;
  const reference &device = is_sent ? destination : source;
  own.variable = is_same_everywhere(device.variable) ? NULL_TREE : device.variable;
  if (device.data.is_target) {
    own.flags |= OFFRAMP_TERM_TARGET;
    set_room(own, device.data, clause);
  }
  if (is_string(clause, variable, device.data))
    own.flags |= OFFRAMP_TERM_STRING;
  section data = device.data;
  data.is_constant &= !into;
  /* The instance of a pointer that nothing reads need not exist. */
  if (data.is_target && data.variable && !is_global_var(data.variable) && !is_kept(data.variable))
    own.variable = NULL_TREE;
  add(data, clause->map_flags, own);
  if (!into)
    return;
  terms host;
  host.flags = OFFRAMP_TERM_HOST_SIDE;
  data = (is_sent ? source : destination).data;
  data.variable = NULL_TREE;
  add(data, 0, host);
}

void offload_record::add(const section &data, unsigned map_flags, const terms &own) {
  record.add_map(data, map_flags);
  all_terms.push_back(own);
}

void offload_record::add_implicit(tree variable, const char *name, unsigned map_flags,
                                  unsigned term_flags) {
  terms own;
  own.variable = variable;
  own.flags = term_flags | OFFRAMP_TERM_IMPLICIT;
  add(is_this_pointer(variable) ? pointer_target(out, variable, name)
                                : whole_object(out, object_of(variable), name),
      map_flags, own);
}

void offload_record::note_in_memory(tree variable, const char *name, bool is_changed) {
  const std::vector<section> &maps = record.sections();
  bool has_map = false;
  for (size_t i = 0; i < maps.size(); i++) {
    has_map |= covers(maps[i], variable, is_this_pointer(variable));
    if (all_terms[i].variable == variable || maps[i].variable == variable) {
      all_terms[i].variable = variable;
      all_terms[i].flags |= OFFRAMP_TERM_IN_MEMORY | (is_changed ? OFFRAMP_TERM_CHANGED : 0);
    }
  }
  if (!has_map)
    add_implicit(variable, name, 0,
                 OFFRAMP_TERM_IN_MEMORY | (is_changed ? OFFRAMP_TERM_CHANGED : 0));
}

void offload_record::count_value(tree variable) {
  values.insert(variable);
}

tree offload_record::store_terms() {
  std::vector<tree> words;
  for (const terms &own : all_terms) {
    tree object = own.variable ? instance_object(own.variable) : NULL_TREE;
    unsigned flags = own.flags;
    if (object && VAR_P(object) && is_global_var(object)) {
      flags |= OFFRAMP_TERM_STATIC;
      note_static(object);
    } else if (object && is_kept(own.variable)) {
      flags |= OFFRAMP_TERM_KEPT;
    }
    tree fields[WORD_COUNT(offramp_terms)] = {};
    fields[WORD_INDEX(offramp_terms, flags)] =
        arithmetic(BIT_IOR_EXPR, own.references, word(flags));
    fields[WORD_INDEX(offramp_terms, variable)] = object ? address_of(object) : word(0);
    fields[WORD_INDEX(offramp_terms, variable_bytes)] =
        object && COMPLETE_TYPE_P(TREE_TYPE(object)) ? size_of(TREE_TYPE(object)) : word(0);
    fields[WORD_INDEX(offramp_terms, align)] = own.align;
    fields[WORD_INDEX(offramp_terms, room)] = own.room;
    fields[WORD_INDEX(offramp_terms, room_bytes)] = own.room_bytes;
    words.insert(words.end(), std::begin(fields), std::end(fields));
  }
  return words.empty() ? word(0) : address_of(store_words(out, words, "terms"));
}

tree offload_record::finish() {
  const directive *directive = mark.directive;
  bool is_optional =
      dir_find(directive, DIR_CLAUSE_OPTIONAL) ||
      (options.offload == offload_default::optional && !dir_find(directive, DIR_CLAUSE_MANDATORY));
  int64_t value_bytes = 0;
  for (tree variable : values)
    value_bytes += int_size_in_bytes(TREE_TYPE(object_of(variable)));

  std::vector<tree> fields(WORD_COUNT(offramp_offload));
  fields[WORD_INDEX(offramp_offload, directive)] = record.finish();
  fields[WORD_INDEX(offramp_offload, terms)] = store_terms();
  fields[WORD_INDEX(offramp_offload, flags)] =
      word((dir_find(directive, DIR_CLAUSE_ASYNC) ? OFFRAMP_OFFLOAD_SIGNALS : 0) |
           (is_optional ? OFFRAMP_OFFLOAD_OPTIONAL : 0));
  fields[WORD_INDEX(offramp_offload, device)] =
      optional_operand(out, mark, DIR_CLAUSE_TARGET, word(-1));
  fields[WORD_INDEX(offramp_offload, status)] =
      optional_operand(out, mark, DIR_CLAUSE_STATUS, word(0));
  fields[WORD_INDEX(offramp_offload, frame)] = frame_name();
  fields[WORD_INDEX(offramp_offload, value_bytes)] = word(value_bytes);
  return address_of(store_words(out, fields, "offload"));
}

} // namespace offramp
