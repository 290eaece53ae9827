/* Host code for calls and atomic operations.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/host.h"

#include "memmodel.h"

#include "gcc/generate/isolate.h"
#include "gcc/lift/lifter.h"
#include "gcc/outline/atomic.h"
#include "ir/build.h"

namespace offramp {
namespace {

tree call_through(location_t at, tree pointer, const std::vector<tree> &arguments) {
  tree result = TREE_TYPE(TREE_TYPE(TREE_TYPE(pointer)));
  return build_call_array_loc(at, result, pointer, static_cast<int>(arguments.size()),
                              arguments.data());
}

tree object_at(host_scope &scope, ir_expr *address, tree type) {
  return host_memory(scope, {address, TYPE_ALIGN_UNIT(type), 0, false, false}, type);
}

/* A class with a copy constructor travels as an address in GCC too. */
tree as_parameter(host_scope &scope, ir_expr *argument, tree type) {
  if (TREE_ADDRESSABLE(type))
    return fold_convert(build_reference_type(type), host_expr(scope, argument));
  if (is_passed_in_memory(type))
    return object_at(scope, argument, type);
  return fold_convert(type, host_expr(scope, argument));
}

/* A definition knows its parameters even if it has no prototype. */
std::vector<tree> parameter_types(tree function) {
  std::vector<tree> types;
  if (DECL_STRUCT_FUNCTION(function))
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
      types.push_back(TREE_TYPE(parameter));
  else
    for (tree list = TYPE_ARG_TYPES(TREE_TYPE(function)); list && !VOID_TYPE_P(TREE_VALUE(list));
         list = TREE_CHAIN(list))
      types.push_back(TREE_VALUE(list));
  return types;
}

/* Calls POINTER, which has the parameters and the result of FUNCTION. */
tree call_declared(host_scope &scope, const ir_stmt *stmt, tree function, tree pointer) {
  const ir_exprs &passed = stmt->call.args;
  tree result = TREE_TYPE(TREE_TYPE(function));
  const bool returns_in_memory = is_passed_in_memory(result);
  const std::vector<tree> types = parameter_types(function);
  std::vector<tree> arguments;
  for (size_t i = returns_in_memory; i < passed.count; i++)
    arguments.push_back(arguments.size() < types.size()
                            ? as_parameter(scope, passed.items[i], types[arguments.size()])
                            : host_expr(scope, passed.items[i]));
  tree call = call_through(scope.at, pointer, arguments);
  if (!returns_in_memory)
    return call;
  CALL_EXPR_RETURN_SLOT_OPT(call) = TREE_ADDRESSABLE(result);
  return build2_loc(scope.at, INIT_EXPR, result, object_at(scope, passed.items[0], result), call);
}

/* The calls of one name need not agree on its type, since some leave the result unused. */
tree call_undeclared(host_scope &scope, const ir_stmt *stmt) {
  std::vector<tree> types, arguments;
  IR_EACH (argument, stmt->call.args) {
    bool widens = ir_is_integer(argument->type) || argument->type == IR_BOOL;
    types.push_back(widens ? word_type() : host_type(argument->type));
    arguments.push_back(fold_convert(types.back(), host_expr(scope, argument)));
  }
  tree result = host_type(stmt->dest ? stmt->dest->type : IR_VOID);
  tree type = build_function_type_array(result, static_cast<int>(types.size()), types.data());
  tree function = address_of(runtime_function(stmt->call.callee->name, result, types));
  return call_through(scope.at, fold_convert(build_pointer_type(type), function), arguments);
}

tree builtin_named(const char *name) {
  static std::map<std::string, tree> builtins;
  if (builtins.empty())
    for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; code++) {
      tree decl = builtin_decl_explicit(static_cast<built_in_function>(code));
      if (decl && DECL_NAME(decl))
        builtins[IDENTIFIER_POINTER(DECL_NAME(decl))] = decl;
    }
  auto found = builtins.find(std::string("__builtin_") + name);
  return found == builtins.end() ? NULL_TREE : found->second;
}

tree compiler_barrier(location_t at) {
  tree clobbers = build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory"));
  tree barrier = build5_loc(at, ASM_EXPR, void_type_node, build_string(1, ""), NULL_TREE, NULL_TREE,
                            clobbers, NULL_TREE);
  ASM_VOLATILE_P(barrier) = TREE_SIDE_EFFECTS(barrier) = 1;
  return barrier;
}

/* A routine sees memory through the user's types, which GCC holds apart from the generator's. */
tree call_routine(host_scope &scope, const ir_stmt *stmt, tree routine) {
  tree call = call_declared(scope, stmt, routine, isolated_routine(routine));
  tree fenced = build2(COMPOUND_EXPR, TREE_TYPE(call), compiler_barrier(scope.at), call);
  tree result = stmt->dest ? save_expr(fenced) : void_node;
  tree after = build2(COMPOUND_EXPR, TREE_TYPE(result), compiler_barrier(scope.at), result);
  return build2(COMPOUND_EXPR, TREE_TYPE(result), stmt->dest ? result : fenced, after);
}

built_in_function atomic_family(ir_atomic_op op) {
  switch (op) {
  case IR_ATOMIC_LOAD:
    return BUILT_IN_ATOMIC_LOAD_1;
  case IR_ATOMIC_STORE:
    return BUILT_IN_ATOMIC_STORE_1;
  case IR_ATOMIC_EXCHANGE:
    return BUILT_IN_ATOMIC_EXCHANGE_1;
  case IR_ATOMIC_COMPARE_EXCHANGE:
    return BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_1;
  case IR_ATOMIC_ADD:
    return BUILT_IN_ATOMIC_FETCH_ADD_1;
  case IR_ATOMIC_AND:
    return BUILT_IN_ATOMIC_FETCH_AND_1;
  case IR_ATOMIC_OR:
    return BUILT_IN_ATOMIC_FETCH_OR_1;
  default:
    return BUILT_IN_ATOMIC_FETCH_XOR_1;
  }
}

} // namespace

tree host_call(host_scope &scope, const ir_stmt *call) {
  const ir_symbol *callee = call->call.callee;
  tree function = declaration_of(callee);
  if (!function)
    function = builtin_named(callee->name);
  if (!function)
    return call_undeclared(scope, call);
  if (callee->kind == IR_SYMBOL_FUNCTION && !is_host_function(callee))
    return call_routine(scope, call, function);
  return call_declared(scope, call, function, address_of(function));
}

tree host_atomic(host_scope &scope, const ir_stmt *atomic) {
  const ir_atomic_op op = atomic->atomic.op;
  const unsigned bytes = ir_type_bytes(atomic->atomic.type);
  tree type = host_type(atomic->atomic.type);
  tree address = host_expr(scope, atomic->atomic.memory.address);
  if (bytes > sizeof(uint64_t))
    ir_internal_error("host code has an atomic operation on %u bytes", bytes);
  if (op == IR_ATOMIC_ADD && SCALAR_FLOAT_TYPE_P(type))
    return floating_add(scope.at, address, PLUS_EXPR, host_expr(scope, atomic->atomic.value));
  std::vector<tree> arguments = {address};
  for (const ir_expr *operand : {atomic->atomic.expected, atomic->atomic.value})
    if (operand)
      arguments.push_back(
          reinterpret_as(host_type(ir_integer_type(bytes, false)), host_expr(scope, operand)));
  if (op != IR_ATOMIC_COMPARE_EXCHANGE)
    arguments.push_back(build_int_cst(integer_type_node, MEMMODEL_RELAXED));
  auto function = static_cast<built_in_function>(atomic_family(op) + exact_log2(bytes));
  tree call = call_builtin(scope.at, function, arguments);
  return atomic->dest ? reinterpret_as(type, call) : call;
}

} // namespace offramp
