/* Lifts references to memory: addresses, loads, stores, bit-fields and whole aggregates.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lift/lifter.h"

#include "alias.h"
#include "builtins.h"
#include "tree-dfa.h"

namespace offramp {
namespace {

/* BIT bits past the byte at BASE. */
struct place {
  ir_expr *base;
  int64_t bit;

  ir_expr *byte(int64_t number = 0) const {
    return ir_binary_int(IR_OFFSET, base, (bit >> 3) + number);
  }
};

place moved(place from, ir_expr *bytes) {
  if (bytes->kind == IR_INT)
    return {from.base, from.bit + 8 * bytes->integer};
  return {ir_offset(from.base, bytes), from.bit};
}

ir_expr *string_address(tree string) {
  std::string bytes(TREE_STRING_POINTER(string), TREE_STRING_LENGTH(string));
  bytes.resize(MAX(int_size_in_bytes(TREE_TYPE(string)), (int64_t)bytes.size()));
  if (bytes.empty() || bytes.back())
    bytes.push_back(0);
  return ir_string(bytes.data(), bytes.size());
}

ir_expr *address_of_base(lifter &l, tree base) {
  auto known = l.addresses.find(base);
  if (known != l.addresses.end() && known->second)
    return known->second;
  switch (TREE_CODE(base)) {
  case VAR_DECL:
  case RESULT_DECL:
    return VAR_P(base) && is_global_var(base) ? address_of_static(l, base)
                                              : address_of_local(l, base);
  case STRING_CST:
    return string_address(base);
  case FUNCTION_DECL:
    refuse(l,
           ir_format("it takes the address of the function '%s'", user_name_of(original_of(base))));
    break;
  case LABEL_DECL:
    refuse(l, "it takes the address of a label");
    break;
  default:
    if (TREE_CODE(base) == CONST_DECL)
      base = DECL_INITIAL(base);
    if (TREE_CODE(base) != SSA_NAME && !CONSTANT_CLASS_P(base)) {
      refuse(l,
             ir_format("it uses an object of the kind '%s'", get_tree_code_name(TREE_CODE(base))));
      break;
    }
    ir_expr *copy = allocate_for(l, TREE_TYPE(base), nullptr);
    store_to(l, copy, value_of(l, base));
    return copy;
  }
  return ir_zero(IR_PTR);
}

ir_expr *element_offset(lifter &l, tree element) {
  ir_expr *index = ir_binary(IR_SUB, bytes_of(l, TREE_OPERAND(element, 1)),
                             bytes_of(l, array_ref_low_bound(element)));
  return ir_binary(IR_MUL, index, bytes_of(l, array_ref_element_size(element)));
}

place place_of(lifter &l, tree object) {
  if (reverse_storage_order_for_component_p(object))
    refuse(l, "it uses a structure of the opposite byte order");
  if (TREE_CODE(object) == MEM_REF)
    return {scalar_of(l, TREE_OPERAND(object, 0)),
            8 * (int64_t)TREE_INT_CST_LOW(TREE_OPERAND(object, 1))};
  if (!handled_component_p(object))
    return {address_of_base(l, object), 0};
  place whole = place_of(l, TREE_OPERAND(object, 0));
  switch (TREE_CODE(object)) {
  case COMPONENT_REF:
    whole.bit += tree_to_shwi(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(object, 1)));
    return moved(whole, bytes_of(l, component_ref_field_offset(object)));
  case ARRAY_REF:
  case ARRAY_RANGE_REF:
    return moved(whole, element_offset(l, object));
  case BIT_FIELD_REF:
    return {whole.base, whole.bit + tree_to_shwi(TREE_OPERAND(object, 2))};
  case IMAGPART_EXPR:
    return {whole.base, whole.bit + 8 * int_size_in_bytes(TREE_TYPE(object))};
  default:
    return whole;
  }
}

/* GCC applies C's type rule only from -O2.  Here it holds at every level, so that the same loops
   are parallel, unless the user switches it off. */
bool follows_type_rule() {
  return flag_strict_aliasing ||
         (!global_options_set.x_flag_strict_aliasing &&
          !TREE_OPTIMIZATION(optimization_default_node)->x_flag_strict_aliasing);
}

/* Types of one kind and size share a class, and so do all pointers. */
int alias_class_of(tree object, ir_type type) {
  alias_set_type set = get_alias_set(object);
  if (!follows_type_rule() || !set || set != get_alias_set(TREE_TYPE(object)))
    return 0;
  return ir_is_integer(type) ? ir_integer_type(ir_type_bytes(type), true) : type;
}

ir_memory memory_at(tree object, ir_expr *address, unsigned most_aligned) {
  ir_memory memory = {};
  memory.address = address;
  memory.align = MAX(1U, MIN(get_object_alignment(object) / BITS_PER_UNIT, most_aligned));
  if (TREE_CODE(get_base_address(object)) == STRING_CST)
    memory.align = 1;
  memory.is_volatile = TREE_THIS_VOLATILE(object);
  return memory;
}

ir_memory scalar_memory(tree object, ir_expr *address, ir_type type) {
  ir_memory memory = memory_at(object, address, ir_type_bytes(type));
  memory.alias_class = alias_class_of(object, type);
  return memory;
}

ir_memory aggregate_memory(lifter &l, tree object) {
  return memory_at(object, address_of_object(l, object), TYPE_ALIGN_UNIT(TREE_TYPE(object)));
}

ir_memory own_memory(ir_expr *address, tree type) {
  ir_memory memory = {};
  memory.address = address;
  memory.align = TYPE_ALIGN_UNIT(type);
  return memory;
}

ir_expr *emit_load(lifter &l, ir_type type, ir_memory memory) {
  ir_stmt *load = ir_emit(&l.b, IR_LOAD);
  load->dest = ir_new_var(l.b.function, type, nullptr);
  load->load = memory;
  return ir_ref(load->dest);
}

void emit_store(lifter &l, ir_memory memory, ir_expr *value) {
  ir_emit_store(&l.b, memory.address, value)->store.to = memory;
}

/* The width of OBJECT if it is not a run of whole bytes that its type fills; else 0. */
int64_t bit_field_width(tree object, const place &at) {
  tree size = TYPE_SIZE(TREE_TYPE(object));
  if (TREE_CODE(object) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(object, 1)))
    size = DECL_SIZE(TREE_OPERAND(object, 1));
  else if (TREE_CODE(object) == BIT_FIELD_REF)
    size = TREE_OPERAND(object, 1);
  bool is_whole = at.bit % 8 == 0 && tree_int_cst_equal(size, TYPE_SIZE(TREE_TYPE(object)));
  return is_whole ? 0 : tree_to_shwi(size);
}

ir_expr *shifted_left(ir_expr *value, int64_t count) {
  return ir_binary(count < 0 ? IR_SHR : IR_SHL, value, ir_int(IR_I32, std::abs(count)));
}

ir_type bit_field_container(ir_type type) {
  return ir_integer_type(MAX(ir_type_bytes(type), 4U), false);
}

ir_memory byte_memory(tree object, const place &at, int64_t number) {
  return memory_at(object, at.byte(number), 1);
}

/* Bit-fields go byte by byte, since the bytes beside them may be another iteration's. */
ir_expr *load_bits(lifter &l, tree object, const place &at, int64_t width) {
  tree type = TREE_TYPE(object);
  ir_type container = bit_field_container(type_of(l, type));
  int64_t skipped = at.bit & 7, spare = 8 * ir_type_bytes(container) - width;
  ir_expr *bits = ir_zero(container);
  for (int64_t i = 0; 8 * i < skipped + width; i++) {
    ir_expr *byte = ir_convert(container, emit_load(l, IR_U8, byte_memory(object, at, i)));
    bits = ir_binary(IR_OR, bits, shifted_left(byte, 8 * i - skipped));
  }
  ir_type extended = ir_integer_type(ir_type_bytes(container), !TYPE_UNSIGNED(type));
  bits = shifted_left(ir_convert(extended, shifted_left(bits, spare)), -spare);
  return ir_convert(type_of(l, type), bits);
}

void store_bits(lifter &l, tree object, const place &at, int64_t width, ir_expr *value) {
  value = ir_let(&l.b, nullptr, ir_convert(bit_field_container(value->type), value));
  int64_t skipped = at.bit & 7;
  for (int64_t i = 0; 8 * i < skipped + width; i++) {
    int64_t from = MAX(skipped - 8 * i, 0), to = MIN(skipped + width - 8 * i, 8);
    int64_t mask = (1 << to) - (1 << from);
    ir_expr *byte = ir_convert(IR_U8, shifted_left(value, skipped - 8 * i));
    if (mask != 0xff) {
      ir_expr *old = emit_load(l, IR_U8, byte_memory(object, at, i));
      byte = ir_binary(IR_OR, ir_binary_int(IR_AND, old, ~mask), ir_binary_int(IR_AND, byte, mask));
    }
    emit_store(l, byte_memory(object, at, i), byte);
  }
}

/* The parameter for OBJECT, if that is a field of the region's record. */
ir_expr *argument_at(lifter &l, tree object) {
  HOST_WIDE_INT bit, width;
  bool reversed;
  tree base = l.region ? get_ref_base_and_extent_hwi(object, &bit, &width, &reversed) : NULL_TREE;
  if (!base || TREE_CODE(base) != MEM_REF ||
      TREE_OPERAND(base, 0) != ssa_default_def(cfun, DECL_ARGUMENTS(current_function_decl)))
    return nullptr;
  ir_expr *field = record_field(l, bit / 8 + TREE_INT_CST_LOW(TREE_OPERAND(base, 1)));
  bool fits = field && ir_type_bytes(field->type) * 8 == width &&
              ir_is_float(field->type) == SCALAR_FLOAT_TYPE_P(TREE_TYPE(object));
  return fits ? field : nullptr;
}

/* A member or a base class can be shorter than its type, whose padding others then use. */
ir_expr *size_of(lifter &l, tree object) {
  tree size = TYPE_SIZE_UNIT(TREE_TYPE(object));
  if (TREE_CODE(object) == COMPONENT_REF && DECL_SIZE_UNIT(TREE_OPERAND(object, 1)))
    size = DECL_SIZE_UNIT(TREE_OPERAND(object, 1));
  if (tree_fits_shwi_p(size))
    return ir_int(IR_I64, tree_to_shwi(size));
  refuse(l, "it copies an object of unknown size");
  return ir_zero(IR_I64);
}

bool is_whole_in_memory(tree object) {
  return TREE_CODE(object) == MEM_REF && !TREE_THIS_VOLATILE(object);
}

bool is_plain_store(const gimple *statement) {
  return gimple_assign_single_p(statement) && is_whole_in_memory(gimple_assign_lhs(statement));
}

/* Where the bits start that STATEMENT takes from a wide integer, if one word has them; else -1. */
int64_t first_bit_taken(const gimple *statement) {
  if (!is_gimple_assign(statement))
    return -1;
  tree type = TREE_TYPE(gimple_assign_lhs(statement)), source = gimple_assign_rhs1(statement);
  if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type) && !SCALAR_FLOAT_TYPE_P(type))
    return -1;
  int64_t first = gimple_assign_cast_p(statement) && INTEGRAL_TYPE_P(type) ? 0 : -1;
  if (TREE_CODE(source) == BIT_FIELD_REF)
    first = tree_to_shwi(TREE_OPERAND(source, 2));
  return first >= 0 && first % 64 + TYPE_PRECISION(type) <= 64 ? first : -1;
}

bool needs_only_words(const gimple *statement) {
  return is_plain_store(statement) || first_bit_taken(statement) >= 0;
}

ir_memory word_memory(lifter &l, tree object, int64_t number) {
  return memory_at(object, place_of(l, object).byte(8 * number), 8);
}

} // namespace

ir_expr *address_of_object(lifter &l, tree object) {
  return place_of(l, object).byte();
}

lifted load_object(lifter &l, tree object) {
  if (ir_expr *argument = argument_at(l, object))
    return argument;
  tree type = TREE_TYPE(object);
  ir_type held = type_of(l, type);
  place at = place_of(l, object);
  if (int64_t width = bit_field_width(object, at))
    return load_bits(l, object, at, width);
  ir_expr *first = emit_load(l, held, scalar_memory(object, at.byte(), held));
  if (is_complex(type))
    return {first, emit_load(l, held, scalar_memory(object, at.byte(ir_type_bytes(held)), held))};
  return ir_is_integer(held) ? fit_to(l, type, first) : first;
}

void assign_to(lifter &l, tree target, lifted value) {
  if (TREE_CODE(target) == SSA_NAME)
    return define(l, target, value);
  ir_type held = type_of(l, TREE_TYPE(target));
  place at = place_of(l, target);
  if (l.refused())
    return;
  if (int64_t width = bit_field_width(target, at))
    return store_bits(l, target, at, width, value.real);
  emit_store(l, scalar_memory(target, at.byte(), held), ir_convert(held, value.real));
  if (is_complex(TREE_TYPE(target)))
    emit_store(l, scalar_memory(target, at.byte(ir_type_bytes(held)), held),
               ir_convert(held, value.imaginary));
}

void emit_copy(lifter &l, ir_memory to, ir_memory from, ir_expr *bytes) {
  if (!ir_is_int(bytes, 0))
    ir_emit(&l.b, IR_COPY)->copy = {to, from, bytes};
}

void emit_fill(lifter &l, ir_memory to, ir_expr *byte, ir_expr *bytes) {
  if (!ir_is_int(bytes, 0))
    ir_emit(&l.b, IR_FILL)->fill = {to, ir_convert(IR_U8, byte), bytes};
}

void lift_aggregate_assignment(lifter &l, tree target, tree source) {
  ir_expr *bytes = nullptr;
  if (TREE_CODE(source) == WITH_SIZE_EXPR) {
    bytes = bytes_of(l, TREE_OPERAND(source, 1));
    source = TREE_OPERAND(source, 0);
  }
  if (TREE_CODE(source) == CONSTRUCTOR && CONSTRUCTOR_NELTS(source))
    return refuse(l, "it uses an initialiser that GCC did not split");
  ir_memory to = aggregate_memory(l, target);
  ir_expr *room = bytes ? bytes : size_of(l, target);
  if (TREE_CODE(source) == CONSTRUCTOR)
    return emit_fill(l, to, ir_zero(IR_U8), room);
  if (!bytes)
    bytes = ir_binary(IR_MIN, room, size_of(l, source));
  if (TREE_CODE(source) == STRING_CST && !ir_expr_equal(bytes, room))
    emit_fill(l, to, ir_zero(IR_U8), room);
  emit_copy(l, to, aggregate_memory(l, source), bytes);
}

/* Not every device has such integers, and the user wrote none. */
bool lift_wide_move(lifter &l, gassign *assignment) {
  tree target = gimple_assign_lhs(assignment), source = gimple_assign_rhs1(assignment);
  auto split = l.words.find(handled_component_p(source) ? TREE_OPERAND(source, 0) : source);
  if (split != l.words.end() && !is_plain_store(assignment)) {
    int64_t first = first_bit_taken(assignment);
    assign_to(l, target, bits_as(l, TREE_TYPE(target), split->second[first / 64], first % 64));
    return true;
  }
  int64_t count = int_size_in_bytes(TREE_TYPE(target)) / 8;
  if (!gimple_assign_single_p(assignment) || !INTEGRAL_TYPE_P(TREE_TYPE(target)) || count < 2)
    return false;
  if (TREE_CODE(target) == SSA_NAME && is_whole_in_memory(source) &&
      all_uses(target, needs_only_words)) {
    for (int64_t i = 0; i < count; i++)
      l.words[target].push_back(emit_load(l, IR_U64, word_memory(l, source, i)));
    return true;
  }
  bool is_constant = TREE_CODE(source) == INTEGER_CST;
  if (!is_plain_store(assignment) || !(is_constant || split != l.words.end()))
    return false;
  for (int64_t i = 0; i < count; i++)
    emit_store(l, word_memory(l, target, i),
               is_constant ? ir_int(IR_U64, wi::to_wide(source).elt(i)) : split->second[i]);
  return true;
}

lifted load_from(lifter &l, ir_expr *address, tree type) {
  ir_type held = type_of(l, type);
  ir_expr *first = ir_emit_load(&l.b, held, address);
  if (!is_complex(type))
    return first;
  return {first, ir_emit_load(&l.b, held, ir_binary_int(IR_OFFSET, address, ir_type_bytes(held)))};
}

void store_to(lifter &l, ir_expr *address, lifted value) {
  ir_emit_store(&l.b, address, value.real);
  if (value.imaginary)
    ir_emit_store(&l.b, ir_binary_int(IR_OFFSET, address, ir_type_bytes(value.real->type)),
                  value.imaginary);
}

void copy_operand_to(lifter &l, ir_expr *address, tree operand) {
  tree type = TREE_TYPE(operand);
  if (is_complex(type))
    store_to(l, address, value_of(l, operand));
  else if (TREE_CODE(operand) == CONSTRUCTOR)
    emit_fill(l, own_memory(address, type), ir_zero(IR_U8), size_of(l, operand));
  else
    emit_copy(l, own_memory(address, type), aggregate_memory(l, operand), size_of(l, operand));
}

void copy_to_object(lifter &l, tree target, ir_expr *address) {
  tree type = TREE_TYPE(target);
  if (is_complex(type))
    assign_to(l, target, load_from(l, address, type));
  else
    emit_copy(l, aggregate_memory(l, target), own_memory(address, type), size_of(l, target));
}

ir_expr *allocate_for(lifter &l, tree type, const char *name) {
  int64_t bytes = int_size_in_bytes(type);
  if (bytes < 0)
    refuse(l, "it passes an object of variable size");
  return ir_emit_alloc(&l.b, name, IR_SPACE_UNKNOWN, ir_int(IR_I64, MAX(bytes, 1)),
                       TYPE_ALIGN_UNIT(type));
}

} // namespace offramp
