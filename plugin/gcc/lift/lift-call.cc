/* Lifts calls: of routines, of the library, and of what the IR has an operation for.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lift/lifter.h"

#include "calls.h"

#include "gcc/leo/marking.h"
#include "gcc/lower/routine.h"

namespace offramp {
namespace {

std::string plain_name(tree function) {
  std::string name = name_of(function);
  return starts_with(name, "__builtin_") ? name.substr(strlen("__builtin_")) : name;
}

bool is_library(tree function) {
  if (fndecl_built_in_p(function) || DECL_IS_UNDECLARED_BUILTIN(function))
    return true;
  std::string name = linker_name(function);
  if (starts_with(name, "acc_") || starts_with(name, "omp_") || starts_with(name, "offramp_"))
    return true;
  return DECL_IN_SYSTEM_HEADER(function) && !starts_with(name, "_Z");
}

/* A failed check of the C++ library, such as that of vector::at or of the length in `new T[n]`.
   Nothing catches it here. */
bool is_library_failure(tree function) {
  if (strcmp(linker_name(function), "__cxa_throw_bad_array_new_length") == 0)
    return true;
  return TREE_THIS_VOLATILE(function) && DECL_IN_SYSTEM_HEADER(function) &&
         starts_with(linker_name(function), "_Z");
}

void emit_call(lifter &l, gcall *call, ir_symbol *callee, ir_exprs arguments, tree result) {
  tree target = gimple_call_lhs(call);
  ir_stmt *stmt = ir_emit(&l.b, IR_CALL);
  stmt->call = {callee, arguments};
  if (target && !VOID_TYPE_P(result) && !is_passed_in_memory(result)) {
    stmt->dest = ir_new_var(l.b.function, type_of(l, result), nullptr);
    set_result(l, call, ir_ref(stmt->dest));
  }
}

/* What glibc's inline putchar leaves behind. */
bool is_putc_to_stdout(gcall *call, tree function) {
  if (strcmp(linker_name(function), "putc") != 0 || gimple_call_num_args(call) != 2)
    return false;
  tree stream = gimple_call_arg(call, 1);
  if (TREE_CODE(stream) != SSA_NAME || !gimple_assign_single_p(SSA_NAME_DEF_STMT(stream)))
    return false;
  tree source = gimple_assign_rhs1(SSA_NAME_DEF_STMT(stream));
  return VAR_P(source) && DECL_EXTERNAL(source) && is_named(source, "stdout");
}

void lift_library_call(lifter &l, gcall *call, tree function) {
  if (is_putc_to_stdout(call, function)) {
    ir_exprs character = {};
    IR_PUSH(character, argument(l, call, 0));
    tree plain = builtin_decl_explicit(BUILT_IN_PUTCHAR);
    return emit_call(l, call, library_symbol(nullptr, plain), character, integer_type_node);
  }
  bool has_symbol =
      !fndecl_built_in_p(function) || !starts_with(linker_name(function), "__builtin_");
  bool is_plain = !is_passed_in_memory(gimple_call_return_type(call)) &&
                  !(gimple_call_flags(call) & ECF_RETURNS_TWICE);
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    is_plain &= !is_passed_in_memory(TREE_TYPE(gimple_call_arg(call, i)));
  if (!has_symbol || !is_plain || starts_with(linker_name(function), "GOMP_"))
    return refuse(
        l, ir_format("it calls '%s', which device code does not have", user_name_of(function)));
  ir_exprs arguments = {};
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    IR_PUSH(arguments, argument(l, call, i));
  emit_call(l, call, library_symbol(nullptr, function), arguments, gimple_call_return_type(call));
}

/* The types of FUNCTION's parameters as its lifted form takes them. */
std::vector<tree> parameter_types(gcall *call, tree function) {
  std::vector<tree> types;
  if (tree copy = device_copy_of(function)) {
    for (tree parameter = DECL_ARGUMENTS(copy); parameter; parameter = DECL_CHAIN(parameter))
      types.push_back(TREE_TYPE(parameter));
    return types;
  }
  /* The C front end widens narrow arguments, which the definition takes as declared. */
  tree declared = TYPE_ARG_TYPES(gimple_call_fntype(call));
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    bool narrow = declared && INTEGRAL_TYPE_P(TREE_VALUE(declared));
    types.push_back(narrow ? TREE_VALUE(declared) : TREE_TYPE(gimple_call_arg(call, i)));
    declared = declared ? TREE_CHAIN(declared) : NULL_TREE;
  }
  return types;
}

ir_expr *passed_value(lifter &l, tree operand, tree type) {
  if (!is_passed_in_memory(type))
    return convert_to(l, type, scalar_of(l, operand));
  ir_expr *copy = allocate_for(l, TREE_TYPE(operand), nullptr);
  if (!l.refused())
    copy_operand_to(l, copy, operand);
  return copy;
}

bool matches(gcall *call, const std::vector<tree> &types) {
  if (types.size() != gimple_call_num_args(call) || stdarg_p(gimple_call_fntype(call)))
    return false;
  for (unsigned i = 0; i < types.size(); i++)
    if (is_passed_in_memory(types[i]) != is_passed_in_memory(TREE_TYPE(gimple_call_arg(call, i))))
      return false;
  return true;
}

void lift_routine_call(lifter &l, gcall *call, tree function) {
  const char *name = user_name_of(original_of(function));
  std::vector<tree> types = parameter_types(call, function);
  if (gimple_call_chain(call))
    return refuse(l, ir_format("it calls the nested function '%s'", name));
  if (!matches(call, types))
    return refuse(l, ir_format("it calls '%s' with arguments that are not its parameters", name));
  tree result = TREE_TYPE(TREE_TYPE(function)), target = gimple_call_lhs(call);
  bool in_place = target && AGGREGATE_TYPE_P(result) &&
                  (gimple_call_return_slot_opt_p(call) || TREE_ADDRESSABLE(result));
  ir_exprs arguments = {};
  if (is_passed_in_memory(result))
    IR_PUSH(arguments, in_place ? address_of_object(l, target) : allocate_for(l, result, nullptr));
  for (unsigned i = 0; i < types.size(); i++)
    IR_PUSH(arguments, passed_value(l, gimple_call_arg(call, i), types[i]));
  emit_call(l, call, routine_symbol(function), arguments, result);
  if (target && is_passed_in_memory(result) && !in_place)
    copy_to_object(l, target, arguments.items[0]);
}

/* The plain `new` and `delete` of the C++ library are malloc and free. */
bool lift_allocation_call(lifter &l, gcall *call, tree function) {
  static const std::map<std::string, const char *> equivalents = {
      {"_Znwm", "malloc"}, {"_Znam", "malloc"}, {"_ZdlPv", "free"},
      {"_ZdaPv", "free"},  {"_ZdlPvm", "free"}, {"_ZdaPvm", "free"}};
  auto found = equivalents.find(linker_name(function));
  if (found == equivalents.end())
    return false;
  ir_exprs arguments = {};
  IR_PUSH(arguments, argument(l, call, 0));
  emit_call(l, call, library_symbol(found->second, nullptr), arguments,
            gimple_call_return_type(call));
  return true;
}

bool lift_known_call(lifter &l, gcall *call, tree function) {
  std::string name = plain_name(function);
  if (fndecl_built_in_p(function, BUILT_IN_NORMAL) &&
      !gimple_builtin_call_types_compatible_p(call, function))
    return false;
  return lift_math_call(l, call, name) || lift_atomic_call(l, call, name) ||
         lift_builtin_call(l, call, name);
}

} // namespace

ir_expr *argument(lifter &l, gcall *call, unsigned number) {
  return scalar_of(l, gimple_call_arg(call, number));
}

void set_result(lifter &l, gcall *call, lifted value) {
  if (tree target = gimple_call_lhs(call))
    assign_to(l, target, value);
}

void lift_call(lifter &l, gcall *call) {
  if (gimple_call_internal_p(call)) {
    if (!lift_internal_call(l, call))
      refuse(l, ir_format("it uses GCC's internal function '%s'",
                          internal_fn_name(gimple_call_internal_fn(call))));
    return;
  }
  tree function = gimple_call_fndecl(call);
  if (!function)
    return refuse(l, TREE_CODE(gimple_call_fn(call)) == OBJ_TYPE_REF
                         ? "it makes a virtual call"
                         : "it calls a function through a pointer");
  if (device_copy_of(function))
    return lift_routine_call(l, call, function);
  if (is_library_failure(function))
    return;
  if (starts_with(linker_name(function), "__cxa_") && strstr(linker_name(function), "guard"))
    return refuse(l, "it initialises a static variable at run time");
  if (starts_with(linker_name(function), "__cxa_"))
    return refuse(l, "it throws an exception");
  if (lift_allocation_call(l, call, function))
    return;
  if (is_library(function) && lift_known_call(l, call, function))
    return;
  /* Programs name the likes of sqrt and printf in `routine` directives. */
  if (is_library(function) && (fndecl_built_in_p(function) || !routine_directive(function)))
    return lift_library_call(l, call, function);
  if (routine_directive(function))
    return lift_routine_call(l, call, function);
  refuse(l, ir_format("it calls '%s', which has neither a body in this file nor %s",
                      user_name_of(function),
                      has_offload_code() ? "the mark 'target(mic)'" : "a 'routine' directive"));
}

} // namespace offramp
