/* What a variable in a clause stands for, now that its type is known.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/section.h"

#include "gimplify.h"

#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

/* The bounds of array parameters, which are to be evaluated as the function starts. */
std::vector<tree> parameter_bounds;

/* An address is converted when a local has replaced its variable, since that local's type lacks the
   variable's typedef name and qualifiers. */
tree dereference(tree pointer) {
  tree type = TREE_TYPE(TREE_TYPE(pointer)), stripped = unconverted(pointer);
  if (TREE_CODE(stripped) == ADDR_EXPR) {
    tree object = tree_strip_any_location_wrapper(TREE_OPERAND(stripped, 0));
    if (stripped == bare(pointer) ||
        TYPE_MAIN_VARIANT(TREE_TYPE(object)) == TYPE_MAIN_VARIANT(type))
      return object;
  }
  return build1(INDIRECT_REF, type, pointer);
}

/* The number of elements that OBJECT, of TYPE, was declared with, or null.  OBJECT may be null. */
tree declared_length(tree type, tree object) {
  if (is_array(type))
    return array_length(type);
  return object && DECL_P(object) ? declared_bound(object) : NULL_TREE;
}

tree evaluate_length(tree type, tree object) {
  tree length = declared_length(type, object);
  if (is_array(type) || TREE_CONSTANT(length))
    return as_word(length);
  parameter_bounds.push_back(save_expr(as_word(unshare_expr(length))));
  add_outer_size(parameter_bounds.back());
  return parameter_bounds.back();
}

/* A variable's subscripts in two parts.  The first SKIPPED are indices that lead to a pointer or
   through a class, as in `rows[i][0:n]`: they choose the base, and the rest make the section. */
struct subscript_split {
  tree object, type; /* TYPE is what subscript number SKIPPED applies to */
  size_t skipped;
  bool through_class; /* OBJECT is then a pointer to element zero */
};

subscript_split split_subscripts(const marker &mark, const dir_variable *variable) {
  tree object = base_object(mark, variable), type = TREE_TYPE(object);
  subscript_split found = {object, type, 0, false};
  const auto &subscripts = variable->subscripts;
  for (size_t i = 0; i < subscripts.count; i++) {
    bool ends_indices = i + 1 == subscripts.count || !subscripts.items[i]->is_index;
    if (is_pointer(type) && !found.through_class)
      found = {object, type, i, false};
    found.through_class |= RECORD_OR_UNION_TYPE_P(type) && variable->first_element;
    if (found.through_class && ends_indices) {
      tree first = mark.operand(variable->first_element);
      return {first, TREE_TYPE(first), i, true};
    }
    if (ends_indices || !(found.through_class || is_pointer(type) || is_array(type)))
      break;
    type = found.through_class ? type : TREE_TYPE(type);
  }
  return found;
}

bool is_constant_object(tree object) {
  while (handled_component_p(object))
    object = tree_strip_any_location_wrapper(TREE_OPERAND(object, 0));
  return VAR_P(object) && !DECL_HAS_VALUE_EXPR_P(object) && TREE_READONLY(object);
}

section start_section(tree object, const char *name) {
  section data = {};
  data.name = name;
  data.object = object;
  data.variable = named_variable(object);
  return data;
}

/* One past the last index stays within an array, for the programs that give a count instead. */
tree length_up_to(tree last, tree lower, tree type, tree object) {
  tree end = arithmetic(PLUS_EXPR, last, word(1)), declared = declared_length(type, object);
  if (declared && TREE_CODE(declared) == INTEGER_CST && (!object || DECL_P(object)))
    end = arithmetic(MIN_EXPR, end, as_word(declared));
  return arithmetic(MAX_EXPR, arithmetic(MINUS_EXPR, end, lower), word(0));
}

dimension evaluate_dimension(code &out, const marker &mark, const dir_subscript *subscript,
                             tree type, tree object) {
  dimension result = {word(0), word(1), out.save(size_of(TREE_TYPE(type))), false};
  if (subscript->lower)
    result.lower = out.save(as_word(mark.operand(subscript->lower)));
  if (subscript->length && mark.directive->ranges_end_at_last)
    result.length = out.save(
        length_up_to(as_word(mark.operand(subscript->length)), result.lower, type, object));
  else if (subscript->length)
    result.length = out.save(as_word(mark.operand(subscript->length)));
  else if (!subscript->is_index)
    result.length = out.save(arithmetic(MINUS_EXPR, evaluate_length(type, object), result.lower));
  return result;
}

/* Sets `start` and `bytes` from the dimensions, down to any row pointers. */
void span_dimensions(code &out, section &data) {
  tree offset = word(0), bytes = NULL_TREE, shortest = NULL_TREE;
  for (const dimension &next : data.dimensions) {
    offset = arithmetic(PLUS_EXPR, offset, arithmetic(MULT_EXPR, next.lower, next.stride));
    tree extent = arithmetic(MULT_EXPR, next.length, next.stride);
    /* This dimension's extent takes the place of the last element of the one before. */
    bytes = bytes
                ? arithmetic(PLUS_EXPR, arithmetic(MINUS_EXPR, bytes, (&next - 1)->stride), extent)
                : extent;
    shortest = shortest ? arithmetic(MIN_EXPR, shortest, next.length) : next.length;
    if (next.indirect)
      break;
  }
  if (data.dimensions.size() > 1) {
    shortest = out.save(shortest);
    tree has_elements = fold_build2(GT_EXPR, boolean_type_node, shortest, word(0));
    bytes = fold_build3(COND_EXPR, word_type(), has_elements, bytes, shortest);
  }
  data.start =
      integer_zerop(offset) ? data.base : out.save(fold_build_pointer_plus(data.base, offset));
  data.bytes = out.save(bytes);
}

bool takes_subscript(tree type) {
  return is_pointer(type) || is_array(type);
}

section evaluate_subscripts(code &out, const marker &mark, const dir_variable *variable) {
  const subscript_split form = split_subscripts(mark, variable);
  const auto &subscripts = variable->subscripts;
  tree object = form.object, type = form.type;
  if (!form.through_class)
    for (size_t i = 0; i < form.skipped; i++)
      object = element_at(object, mark.operand(subscripts.items[i]->lower));

  bool is_value = form.through_class || (variable->base_is_value && form.skipped == 0);
  section data = is_pointer(type) ? locate_target(out, object, variable->text,
                                                  !is_value && may_be_attached(object))
                                  : whole_object(out, object, variable->text);
  for (size_t i = form.skipped; i < subscripts.count; i++, object = NULL_TREE) {
    if (!takes_subscript(type)) {
      tree &length = data.dimensions.back().length;
      if (!form.through_class || !RECORD_OR_UNION_TYPE_P(type))
        length = out.save(
            arithmetic(MULT_EXPR, length, as_word(mark.operand(subscripts.items[i]->length))));
      continue;
    }
    data.dimensions.push_back(evaluate_dimension(out, mark, subscripts.items[i], type, object));
    data.element = type = TREE_TYPE(type);
    data.dimensions.back().indirect = i + 1 < subscripts.count && is_pointer(type);
    data.is_constant &= !data.dimensions.back().indirect;
  }
  data.flags &= ~OFFRAMP_MAP_UNBOUNDED; /* even if the array's type gives no length */
  span_dimensions(out, data);
  return data;
}

const char *subscript_problem(const marker &mark, const dir_subscript *subscript, tree type,
                              tree object) {
  if (!takes_subscript(type))
    return object ? "is a section of something that is neither an array nor a pointer"
                  : "has more subscripts than its type has dimensions";
  if (!COMPLETE_TYPE_P(TREE_TYPE(type)) || FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)))
    return "has elements of unknown size";
  tree declared = declared_length(type, object);
  if (!subscript->is_index && !subscript->length && !declared)
    return "needs a length, since its type does not give one";

  if (mark.directive->ranges_end_at_last)
    return nullptr;

  tree lower = subscript->lower ? integer_constant(mark.operand(subscript->lower)) : word(0);
  tree length = subscript->length ? integer_constant(mark.operand(subscript->length)) : NULL_TREE;
  if (length && tree_int_cst_sgn(length) < 0)
    return "has a negative length";
  /* A member may be a short array that was allocated longer. */
  if (!lower || !is_array(type) || !declared || TREE_CODE(declared) != INTEGER_CST ||
      (object && !DECL_P(object)))
    return nullptr;
  widest_int end = wi::to_widest(lower) + wi::to_widest(length ? length : integer_zero_node);
  bool fits = tree_int_cst_sgn(lower) >= 0 && end <= wi::to_widest(declared);
  return fits ? nullptr : "reaches outside its array";
}

} // namespace

tree base_object(const marker &mark, const dir_variable *variable) {
  tree operand = mark.operand(variable->base);
  if (!variable->base_is_value)
    return dereference(operand);
  tree stripped = operand;
  while (TREE_CODE(stripped) == UNARY_PLUS_EXPR || TREE_CODE(stripped) == NON_LVALUE_EXPR ||
         CONVERT_EXPR_P(stripped) || location_wrapper_p(stripped))
    stripped = TREE_OPERAND(stripped, 0);
  return is_this_pointer(stripped) ? stripped : operand;
}

bool covers(const section &data, tree variable, bool is_target) {
  return variable && data.variable == variable && data.is_target == is_target &&
         !(data.flags & (OFFRAMP_MAP_POINTER_ONLY | OFFRAMP_MAP_RESERVE));
}

section whole_object(code &out, tree object, const char *name) {
  section data = start_section(object, name);
  tree type = TREE_TYPE(object);
  data.element = type;
  data.is_constant = is_constant_object(object);
  data.start = data.base = out.save(as_address(address_of(object)));
  data.bytes = COMPLETE_TYPE_P(type) ? out.save(size_of(type)) : word(0);
  data.flags = COMPLETE_TYPE_P(type) ? 0 : OFFRAMP_MAP_UNBOUNDED;
  return data;
}

section pointer_target(code &out, tree pointer, const char *name) {
  section data = locate_target(out, pointer, name, false);
  set_extent(data, false);
  return data;
}

section evaluate_section(code &out, const marker &mark, const dir_variable *variable) {
  if (variable->subscripts.count > 0)
    return evaluate_subscripts(out, mark, variable);
  tree object = base_object(mark, variable);
  if (variable->base_is_value)
    return pointer_target(out, object, variable->text);
  if (!DECL_P(object) || !declared_bound(object))
    return whole_object(out, object, variable->text);
  section data = locate_target(out, object, variable->text, false);
  data.dimensions.push_back({word(0), out.save(evaluate_length(TREE_TYPE(object), object)),
                             out.save(size_of(data.element)), false});
  span_dimensions(out, data);
  return data;
}

bool needs_extent(const marker &mark, const dir_variable *variable) {
  tree type = TREE_TYPE(base_object(mark, variable));
  return variable->subscripts.count > 0 &&
         (!is_array(type) || !COMPLETE_TYPE_P(type) || is_pointer(strip_array_types(type)));
}

const char *section_problem(const marker &mark, const dir_variable *variable) {
  const subscript_split form = split_subscripts(mark, variable);
  tree type = form.type, object = form.skipped == 0 ? form.object : NULL_TREE;
  if (FUNC_OR_METHOD_TYPE_P(type))
    return "is a function, not a variable";
  for (size_t i = form.skipped; i < variable->subscripts.count; i++, object = NULL_TREE) {
    if (variable->is_shape && i > form.skipped && !takes_subscript(type))
      break;
    if (const char *problem = subscript_problem(mark, variable->subscripts.items[i], type, object))
      return problem;
    type = TREE_TYPE(type);
  }
  return nullptr;
}

void save_parameter_bounds(tree function) {
  if (parameter_bounds.empty())
    return;
  tree &body = DECL_SAVED_TREE(function);
  tree *start = TREE_CODE(body) == BIND_EXPR ? &BIND_EXPR_BODY(body) : &body;
  tree statements = NULL_TREE;
  for (tree bound : parameter_bounds)
    append_to_statement_list_force(bound, &statements);
  append_to_statement_list_force(*start, &statements);
  *start = statements;
  parameter_bounds.clear();
}

tree element_at(tree object, tree index) {
  tree type = TREE_TYPE(TREE_TYPE(object));
  tree base = is_pointer(TREE_TYPE(object)) ? object : address_of(object);
  tree address = fold_build_pointer_plus(as_address(base),
                                         arithmetic(MULT_EXPR, as_word(index), size_of(type)));
  return build1(INDIRECT_REF, type, fold_convert(build_pointer_type(type), address));
}

/* A local pointer has no copy on the device that could be attached. */
bool may_be_attached(tree pointer) {
  return DECL_P(pointer) ? is_global_var(pointer)
                         : handled_component_p(pointer) || INDIRECT_REF_P(pointer);
}

section locate_target(code &out, tree pointer, const char *name, bool with_place) {
  section data = start_section(pointer, name);
  data.is_target = true;
  data.element = TREE_TYPE(TREE_TYPE(pointer));
  if (with_place) {
    data.pointer = out.save(fold_convert(build_pointer_type(ptr_type_node), address_of(pointer)));
    pointer = build1(INDIRECT_REF, ptr_type_node, data.pointer);
  }
  data.start = data.base = out.save(as_address(pointer));
  data.bytes = word(0);
  return data;
}

void set_extent(section &target, bool is_one_element) {
  if (is_one_element || is_this_pointer(target.object))
    target.bytes = size_of(target.element);
  else
    target.flags = OFFRAMP_MAP_UNBOUNDED;
}

} // namespace offramp
