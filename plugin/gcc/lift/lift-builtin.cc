/* Lifts the built-ins for bits, memory, hints and checked arithmetic.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lift/lifter.h"

#include "builtins.h"
#include "cfgloop.h"

namespace offramp {
namespace {

ir_expr *bit_count(ir_op op, ir_expr *value) {
  return ir_apply(op, IR_I32, value, nullptr, nullptr);
}

ir_expr *integer_function(const std::string &name, ir_expr *value) {
  if (name == "abs" || name == "labs" || name == "llabs" || name == "imaxabs")
    return ir_unary(IR_ABS, value);
  ir_expr *bits = ir_convert(unsigned_of(value->type), value);
  if (name == "bswap16") /* its argument may have been promoted */
    bits = ir_convert(IR_U16, bits);
  if (starts_with(name, "bswap") && ir_type_bytes(bits->type) <= 8)
    return ir_unary(IR_BYTE_SWAP, bits);
  if (bits->type != IR_U32 && bits->type != IR_U64)
    return nullptr;
  std::string stem = name.substr(0, MIN(name.find("imax"), name.find_last_not_of('l') + 1));
  if (stem == "popcount")
    return bit_count(IR_POPCOUNT, bits);
  if (stem == "parity")
    return ir_binary_int(IR_AND, bit_count(IR_POPCOUNT, bits), 1);
  if (stem == "clz" || stem == "ctz")
    return bit_count(stem == "clz" ? IR_LEADING_ZEROS : IR_TRAILING_ZEROS, bits);
  if (stem == "ffs")
    return ir_select(ir_binary_int(IR_EQ, bits, 0), ir_zero(IR_I32),
                     ir_binary_int(IR_ADD, bit_count(IR_TRAILING_ZEROS, bits), 1));
  return nullptr;
}

bool lift_integer_call(lifter &l, gcall *call, const std::string &name) {
  if (gimple_call_num_args(call) != 1 || !INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
    return false;
  ir_expr *result = integer_function(name, argument(l, call, 0));
  if (result)
    set_result(l, call, result);
  return result;
}

ir_memory memory_argument(lifter &l, gcall *call, unsigned number) {
  ir_memory memory = {};
  memory.address = argument(l, call, number);
  memory.align = MIN(get_pointer_alignment(gimple_call_arg(call, number)) / BITS_PER_UNIT, 8U);
  return memory;
}

/* Those that _FORTIFY_SOURCE checks take one more argument, at the end. */
bool lift_memory_call(lifter &l, gcall *call, const std::string &name) {
  auto is = [&](const std::string &plain) {
    return gimple_call_num_args(call) >= 3 && (name == plain || name == "__" + plain + "_chk");
  };
  bool gives_end = is("mempcpy");
  if (!is("memcpy") && !is("memmove") && !is("memset") && !gives_end)
    return false;
  ir_memory to = memory_argument(l, call, 0);
  ir_expr *bytes = bytes_of(l, gimple_call_arg(call, 2));
  if (is("memset"))
    emit_fill(l, to, argument(l, call, 1), bytes);
  else
    emit_copy(l, to, memory_argument(l, call, 1), bytes);
  set_result(l, call, gives_end ? ir_offset(to.address, bytes) : to.address);
  return true;
}

bool lift_stack_call(lifter &l, gcall *call, const std::string &name) {
  if (!starts_with(name, "alloca") || !gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return false;
  if (name == "alloca" && loop_outer(gimple_bb(call)->loop_father))
    refuse(l, "it calls 'alloca' in a loop");
  unsigned bits = name == "alloca" ? 128 : tree_to_uhwi(gimple_call_arg(call, 1));
  ir_expr *bytes = bytes_of(l, gimple_call_arg(call, 0));
  set_result(l, call, ir_emit_alloc(&l.b, nullptr, IR_SPACE_UNKNOWN, bytes, bits / BITS_PER_UNIT));
  return true;
}

bool lift_hint(lifter &l, gcall *call, const std::string &name) {
  if (name == "expect" || name == "expect_with_probability" || name == "assume_aligned")
    set_result(l, call, argument(l, call, 0));
  else if (name == "constant_p" || name == "stack_save" || name == "is_constant_evaluated")
    set_result(l, call, ir_zero(IR_U64));
  else if (name == "object_size" || name == "dynamic_object_size")
    set_result(l, call, ir_int(IR_U64, TREE_INT_CST_LOW(gimple_call_arg(call, 1)) < 2 ? -1 : 0));
  else /* The last two do not return, so their block ends in a trap anyway. */
    return name == "prefetch" || name == "stack_restore" || name == "unreachable" || name == "trap";
  return true;
}

/* Gives (result, overflowed), from the exact result in a type twice as wide. */
void lift_checked_arithmetic(lifter &l, gcall *call, ir_op op) {
  if (!gimple_call_lhs(call))
    return;
  tree type = TREE_TYPE(TREE_TYPE(gimple_call_lhs(call)));
  ir_expr *a = argument(l, call, 0), *b = argument(l, call, 1);
  unsigned bytes = std::max(
      {ir_type_bytes(a->type), ir_type_bytes(b->type), ir_type_bytes(type_of(l, type)), 4U});
  if (bytes > 8)
    return refuse(l, "it checks 128-bit arithmetic for overflow");
  ir_type wide = ir_integer_type(2 * bytes, false);
  ir_expr *exact = ir_let(&l.b, nullptr, ir_binary(op, ir_convert(wide, a), ir_convert(wide, b)));
  ir_expr *result = ir_let(&l.b, nullptr, fit_to(l, type, exact));
  set_result(l, call, {result, ir_binary(IR_NE, ir_convert(wide, result), exact)});
}

void lift_zero_initialiser(lifter &l, tree target) {
  tree zero = build_zero_cst(TREE_TYPE(target));
  if (AGGREGATE_TYPE_P(TREE_TYPE(target)))
    lift_aggregate_assignment(l, target, zero);
  else
    assign_to(l, target, value_of(l, zero));
}

/* Internal functions come and go between GCC's versions, so these are known by name. */
bool lift_internal_by_name(lifter &l, gcall *call, std::string name) {
  tree target = gimple_call_lhs(call);
  if (name == "DEFERRED_INIT") {
    if (target && TYPE_SIZE_UNIT(TREE_TYPE(target)) && int_size_in_bytes(TREE_TYPE(target)) >= 0)
      lift_zero_initialiser(l, target);
    return true;
  }
  if (name == "ASSUME")
    return true;
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return TOLOWER(c); });
  return lift_math_call(l, call, name) || lift_integer_call(l, call, name);
}

void lift_sanitised(lifter &l, gcall *call, tree_code code) {
  tree first = gimple_call_arg(call, 0);
  set_result(l, call,
             lift_operation(l, code, TREE_TYPE(first), first, gimple_call_arg(call, 1), nullptr));
}

} // namespace

bool lift_builtin_call(lifter &l, gcall *call, const std::string &name) {
  return lift_hint(l, call, name) || lift_integer_call(l, call, name) ||
         lift_memory_call(l, call, name) || lift_stack_call(l, call, name);
}

bool lift_internal_call(lifter &l, gcall *call) {
  internal_fn function = gimple_call_internal_fn(call);
  switch (function) {
  case IFN_BUILTIN_EXPECT:
  case IFN_LAUNDER:
    set_result(l, call, argument(l, call, 0));
    return true;
  /* A callee's `omp simd` loop runs in one lane. */
  case IFN_GOMP_SIMD_VF:
  case IFN_GOMP_SIMD_LANE:
  case IFN_GOMP_SIMD_LAST_LANE:
    set_result(l, call, ir_int(IR_U32, function == IFN_GOMP_SIMD_VF));
    return true;
  case IFN_ADD_OVERFLOW:
  case IFN_SUB_OVERFLOW:
  case IFN_MUL_OVERFLOW:
    lift_checked_arithmetic(l, call,
                            function == IFN_ADD_OVERFLOW   ? IR_ADD
                            : function == IFN_SUB_OVERFLOW ? IR_SUB
                                                           : IR_MUL);
    return true;
  case IFN_UBSAN_CHECK_ADD:
  case IFN_UBSAN_CHECK_SUB:
  case IFN_UBSAN_CHECK_MUL:
    lift_sanitised(l, call,
                   function == IFN_UBSAN_CHECK_ADD   ? PLUS_EXPR
                   : function == IFN_UBSAN_CHECK_SUB ? MINUS_EXPR
                                                     : MULT_EXPR);
    return true;
  case IFN_ATOMIC_COMPARE_EXCHANGE:
    lift_internal_compare_exchange(l, call);
    return true;
  default:
    return lift_internal_by_name(l, call, internal_fn_name(function));
  }
}

} // namespace offramp
