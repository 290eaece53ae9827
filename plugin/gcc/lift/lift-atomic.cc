/* Lifts GCC's __atomic and __sync built-ins, and the runtime's floating-point atomics.
   SPDX-License-Identifier: GPL-3.0-or-later

   The IR's atomics are relaxed, so any stronger order puts a fence on each side. */
#include "gcc/lift/lifter.h"

namespace offramp {
namespace {

class atomic_call {
public:
  atomic_call(lifter &l, gcall *call, ir_type type, bool is_ordered)
      : l(l), call(call), type(type), is_ordered(is_ordered) {
  }

  ir_expr *operand(unsigned number) const {
    return ir_convert(type, argument(l, call, number));
  }

  ir_expr *emit(ir_atomic_op op, ir_expr *value, ir_expr *expected = nullptr) const {
    ir_expr *address = argument(l, call, 0);
    fence();
    ir_stmt *stmt = ir_emit(&l.b, IR_ATOMIC);
    stmt->atomic.op = op;
    stmt->atomic.type = type;
    stmt->atomic.memory.address = address;
    stmt->atomic.memory.align = ir_type_bytes(type);
    stmt->atomic.value = value;
    stmt->atomic.expected = expected;
    if (op != IR_ATOMIC_STORE)
      stmt->dest = ir_new_var(l.b.function, type, nullptr);
    fence();
    return stmt->dest ? ir_ref(stmt->dest) : value;
  }

  /* For fetch_add, add_fetch, fetch_and_add, add_and_fetch and so on. */
  ir_expr *update(const std::string &name) const {
    struct form {
      const char *name;
      ir_atomic_op atomic;
      ir_op op;
    };
    static const form forms[] = {{"add", IR_ATOMIC_ADD, IR_ADD},
                                 {"sub", IR_ATOMIC_ADD, IR_ADD},
                                 {"and", IR_ATOMIC_AND, IR_AND},
                                 {"or", IR_ATOMIC_OR, IR_OR},
                                 {"xor", IR_ATOMIC_XOR, IR_XOR}};
    for (const form &f : forms) {
      std::string word = f.name;
      bool gives_new = name == word + "_fetch" || name == word + "_and_fetch";
      if (!gives_new && name != "fetch_" + word && name != "fetch_and_" + word)
        continue;
      ir_expr *value = word == "sub" ? ir_unary(IR_NEG, operand(1)) : operand(1);
      ir_expr *old = emit(f.atomic, value);
      return gives_new ? ir_binary(f.op, old, value) : old;
    }
    return nullptr;
  }

  /* The expected value is in memory, where a failure leaves the one that it found. */
  ir_expr *compare_exchange() const {
    ir_expr *address = argument(l, call, 1), *expected = ir_emit_load(&l.b, type, address);
    ir_expr *old = emit(IR_ATOMIC_COMPARE_EXCHANGE, operand(2), expected);
    ir_builder failed = ir_inside(&l.b, &ir_emit_if(&l.b, ir_binary(IR_NE, old, expected))->body);
    ir_emit_store(&failed, address, old);
    return ir_binary(IR_EQ, old, expected);
  }

  ir_expr *lift(const std::string &name) const {
    if (name == "load")
      return emit(IR_ATOMIC_LOAD, nullptr);
    if (name == "store")
      return emit(IR_ATOMIC_STORE, operand(1));
    if (name == "lock_release" || name == "clear")
      return emit(IR_ATOMIC_STORE, ir_zero(type));
    if (name == "exchange" || name == "lock_test_and_set")
      return emit(IR_ATOMIC_EXCHANGE, operand(1));
    if (name == "test_and_set")
      return emit(IR_ATOMIC_EXCHANGE, ir_int(type, 1));
    if (name == "compare_exchange")
      return compare_exchange();
    if (name == "val_compare_and_swap")
      return emit(IR_ATOMIC_COMPARE_EXCHANGE, operand(2), operand(1));
    if (name == "bool_compare_and_swap")
      return ir_binary(IR_EQ, lift("val_compare_and_swap"), operand(1));
    return update(name);
  }

private:
  void fence() const {
    if (is_ordered)
      ir_emit(&l.b, IR_FENCE);
  }

  lifter &l;
  gcall *call;
  ir_type type;
  bool is_ordered;
};

bool asks_for_order(gcall *call, unsigned orders) {
  unsigned count = gimple_call_num_args(call);
  for (unsigned i = count - MIN(orders, count); i < count; i++)
    if (!integer_zerop(gimple_call_arg(call, i)))
      return true;
  return false;
}

bool remove_prefix(std::string &name, const char *prefix) {
  if (!starts_with(name, prefix))
    return false;
  name.erase(0, strlen(prefix));
  return true;
}

/* The size that ends NAME, which loses it; 0 if there is none. */
unsigned remove_size(std::string &name) {
  size_t cut = name.rfind('_');
  unsigned bytes = cut == std::string::npos ? 0 : atoi(name.c_str() + cut + 1);
  if (bytes)
    name.erase(cut);
  return name == "test_and_set" || name == "clear" ? 1 : bytes;
}

} // namespace

bool lift_atomic_call(lifter &l, gcall *call, const std::string &full_name) {
  std::string name = full_name;
  if (remove_prefix(name, "offramp_atomic_add_") || remove_prefix(name, "__offramp_atomic_add_")) {
    atomic_call add(l, call, name == "float" ? IR_F32 : IR_F64, false);
    set_result(l, call, add.update("fetch_add"));
    return true;
  }
  bool is_sync = remove_prefix(name, "__sync_");
  if (!is_sync && !remove_prefix(name, "__atomic_"))
    return false;
  if (name == "synchronize" || name == "thread_fence" || name == "signal_fence") {
    ir_emit(&l.b, IR_FENCE);
    return true;
  }
  unsigned bytes = remove_size(name);
  bool is_ordered = is_sync || asks_for_order(call, name == "compare_exchange" ? 2 : 1);
  ir_expr *result = nullptr;
  if (bytes && bytes <= 8)
    result = atomic_call(l, call, ir_integer_type(bytes, false), is_ordered).lift(name);
  if (result)
    set_result(l, call, result);
  else
    refuse(l, ir_format("it calls '%s', which device code does not have", full_name.c_str()));
  return true;
}

/* (address, expected, desired, size and weakness, order, order) gives (old, succeeded). */
void lift_internal_compare_exchange(lifter &l, gcall *call) {
  unsigned bytes = tree_to_uhwi(gimple_call_arg(call, 3)) & 0xff;
  if (bytes > 8)
    return refuse(l, "it uses an atomic operation on more than 8 bytes");
  atomic_call exchange(l, call, ir_integer_type(bytes, false), asks_for_order(call, 2));
  ir_expr *old = exchange.lift("val_compare_and_swap");
  set_result(l, call, {old, ir_binary(IR_EQ, old, exchange.operand(1))});
}

} // namespace offramp
