/* The section that a data clause means by a variable, which may be a pointer with no range.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/data-clause.h"

#include "gcc/outline/access.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

/* A flexible array lies beyond its struct, but is reached from it.  The runtime keeps sections
   together if they have one base. */
section based_on_its_struct(code &out, section data) {
  tree member = bare(data.object), type = TREE_TYPE(member);
  if (TREE_CODE(member) == COMPONENT_REF && is_array(type) && data.dimensions.size() == 1 &&
      int_size_in_bytes(type) <= 0)
    data.base = out.save(
        fold_build_pointer_plus_hwi(data.base, -int_byte_position(TREE_OPERAND(member, 1))));
  return data;
}

bool is_bare_pointer(const marker &mark, const dir_variable *variable) {
  return variable->subscripts.count == 0 && is_pointer(TREE_TYPE(base_object(mark, variable)));
}

/* Whether some clause of DIRECTIVE names POINTER followed by SUFFIX. */
bool names_part(const directive *directive, const dir_variable *pointer, const char *suffix) {
  const std::string prefix = pointer->text + std::string(suffix);
  IR_EACH (clause, directive->clauses)
    IR_EACH (variable, clause->variables)
      if (starts_with(variable->text, prefix.c_str()))
        return true;
  return false;
}

/* Whether the body of MARK's construct, or of a compute construct inside it, passes TEST. */
bool any_region(const marker &mark, const std::function<bool(tree)> &test) {
  if (dir_is_compute(mark.directive))
    return test(mark.body);
  return contains(mark.body, [&](tree node) {
    const directive *inner = directive_of(node);
    return inner && dir_is_compute(inner) && test(*marked_body(node));
  });
}

/* A region could not follow a copy of a host address, and `copyout` would ruin the original. */
bool is_useless_as_scalar(const marker &mark, const dir_clause *clause,
                          const dir_variable *variable, tree pointer) {
  tree named = named_variable(pointer);
  if (!named || !is_data_pointer(TREE_TYPE(pointer)) || names_part(mark.directive, variable, "[") ||
      any_region(mark, [&](tree body) { return changed_in(body).count(named); }))
    return false;
  return (clause->map_flags & (OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM)) == OFFRAMP_MAP_FROM ||
         any_region(mark, [&](tree body) { return count_mentions(body, pointer); });
}

/* To OpenACC a pointer with no range is a scalar, but to nvc it is the first element of its
   target.  Programs rely on that where the scalar would be of no use. */
enum class pointer_meaning { itself, target, one_struct, whichever_is_present, inferred };

pointer_meaning meaning_of(const marker &mark, const dir_clause *clause,
                           const dir_variable *variable) {
  const dir_construct construct = mark.directive->construct;
  if (!is_bare_pointer(mark, variable))
    return pointer_meaning::itself;
  tree object = base_object(mark, variable), target = TREE_TYPE(TREE_TYPE(object));
  if (only_looks_up(clause) || variable->base_is_value)
    return pointer_meaning::target;
  if (construct == DIR_DECLARE || (DECL_P(object) && declared_bound(object)))
    return pointer_meaning::itself;
  if ((construct == DIR_EXIT_DATA || construct == DIR_UPDATE) && DECL_P(object) &&
      !DECL_HAS_VALUE_EXPR_P(object))
    return pointer_meaning::whichever_is_present;
  if (construct == DIR_EXIT_DATA)
    return pointer_meaning::target;
  bool is_struct = RECORD_OR_UNION_TYPE_P(target) && COMPLETE_TYPE_P(target);
  if (is_struct && (construct == DIR_ENTER_DATA || names_part(mark.directive, variable, "->")))
    return pointer_meaning::one_struct;
  return is_useless_as_scalar(mark, clause, variable, object) ? pointer_meaning::inferred
                                                              : pointer_meaning::itself;
}

section pointer_or_target(code &out, tree pointer, const char *name) {
  section data = pointer_target(out, pointer, name);
  tree is_present = call_runtime(out.at, "acc_is_present", integer_type_node,
                                 {address_of(pointer), size_of(TREE_TYPE(pointer))});
  data.start = data.base = out.save(fold_build3(COND_EXPR, ptr_type_node, is_nonzero(is_present),
                                                as_address(address_of(pointer)), data.base));
  return data;
}

} // namespace

bool only_looks_up(const dir_clause *clause) {
  return clause->kind == DIR_CLAUSE_USE_DEVICE ||
         (clause->map_flags & (OFFRAMP_MAP_PRESENT | OFFRAMP_MAP_IF_PRESENT));
}

section evaluate_map(code &out, const marker &mark, const dir_clause *clause,
                     const dir_variable *variable) {
  tree object = base_object(mark, variable);
  if (clause->map_flags & OFFRAMP_MAP_POINTER_ONLY) {
    IR_EACH (subscript, variable->subscripts)
      if (subscript->is_index)
        object = element_at(object, mark.operand(subscript->lower));
    return locate_target(out, object, variable->text, true);
  }
  const pointer_meaning meaning = meaning_of(mark, clause, variable);
  if (meaning == pointer_meaning::itself) {
    section data = evaluate_section(out, mark, variable);
    /* An object such as a std::vector has to be valid on the device, whatever its clause. */
    if (mark.body && !variable->subscripts.count && (clause->map_flags & OFFRAMP_MAP_FROM) &&
        TREE_ADDRESSABLE(data.element))
      data.flags |= OFFRAMP_MAP_TO;
    return clause->kind == DIR_CLAUSE_MAP ? based_on_its_struct(out, data) : data;
  }
  if (meaning == pointer_meaning::whichever_is_present)
    return pointer_or_target(out, object, variable->text);
  bool may_attach = !only_looks_up(clause) && !variable->base_is_value && may_be_attached(object);
  section data = locate_target(out, object, variable->text, may_attach);
  set_extent(data, meaning == pointer_meaning::one_struct);
  if (meaning == pointer_meaning::inferred)
    data.flags |= OFFRAMP_MAP_IMPLICIT | OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM;
  return data;
}

bool names_target(const marker &mark, const dir_clause *clause, const dir_variable *variable) {
  tree object = base_object(mark, variable);
  if (!is_pointer(TREE_TYPE(object)))
    return false;
  return variable->subscripts.count > 0 ||
         meaning_of(mark, clause, variable) != pointer_meaning::itself ||
         (clause->map_flags & OFFRAMP_MAP_POINTER_ONLY) ||
         (DECL_P(object) && declared_bound(object));
}

} // namespace offramp
