/* Lowers `atomic` to GCC's relaxed built-ins and the runtime's.
   SPDX-License-Identifier: GPL-3.0-or-later

   The location's address and the operands are evaluated first.  One atomic operation then gives
   the old value, and the user's statements are replayed on a local that holds it, which serves
   every way of capturing. */
#include "gcc/outline/atomic.h"

#include "gcc/outline/atomic-form.h"

// clang-format off
#include "memmodel.h"
#include "rtl.h"
#include "builtins.h"
// clang-format on

#include "gcc/outline/region-context.h"

namespace offramp {

static bool is_increment(tree change) {
  return TREE_CODE(change) == PREINCREMENT_EXPR || TREE_CODE(change) == POSTINCREMENT_EXPR;
}

static bool is_postfix(tree change) {
  return TREE_CODE(change) == POSTINCREMENT_EXPR || TREE_CODE(change) == POSTDECREMENT_EXPR;
}

static tree bit_field_of(tree location) {
  return TREE_CODE(location) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(location, 1))
             ? TREE_OPERAND(location, 1)
             : NULL_TREE;
}

bool has_floating_add(tree type) {
  return SCALAR_FLOAT_TYPE_P(type) && (TYPE_MODE(type) == TYPE_MODE(float_type_node) ||
                                       TYPE_MODE(type) == TYPE_MODE(double_type_node));
}

tree floating_add(location_t at, tree address, tree_code code, tree operand) {
  bool is_float = TYPE_MODE(TREE_TYPE(operand)) == TYPE_MODE(float_type_node);
  tree type = is_float ? float_type_node : double_type_node;
  tree function =
      runtime_function(is_float ? "offramp_atomic_add_float" : "offramp_atomic_add_double", type,
                       {ptr_type_node, type});
  operand = fold_convert(type, operand);
  return build_call_expr_loc(at, function, 2, as_address(address),
                             code == MINUS_EXPR ? fold_build1(NEGATE_EXPR, type, operand)
                                                : operand);
}

namespace {

/* A place that is accessed atomically: by built-ins on the word that holds it, if there is such a
   word, and else under the runtime's lock. */
class cell {
public:
  cell(code &out, tree location) : type(TYPE_MAIN_VARIANT(TREE_TYPE(location))), at(out.at) {
    tree field = bit_field_of(location);
    tree holder = field ? TREE_OPERAND(location, 0) : location;
    address = out.save(address_of(holder));
    object = build1(INDIRECT_REF, TREE_TYPE(holder), address);
    unsigned bits = tree_to_uhwi(TYPE_SIZE(field ? DECL_BIT_FIELD_TYPE(field) : type));
    bool fits = bits <= 64 && (TREE_CODE(type) == COMPLEX_TYPE ||
                               min_align_of_type(TREE_TYPE(holder)) * BITS_PER_UNIT >= bits);
    if (TREE_CODE(location) == COMPONENT_REF && DECL_PACKED(TREE_OPERAND(location, 1)) && !field)
      fits &= get_object_alignment(location) >= bits;
    if (field) {
      object = build3(COMPONENT_REF, type, object, field, NULL_TREE);
      int64_t position = int_bit_position(field);
      width = tree_to_uhwi(DECL_SIZE(field));
      shift = position % bits;
      fits &= shift + width <= bits && !BYTES_BIG_ENDIAN;
      address = displace(address, PLUS_EXPR, word((position - shift) / BITS_PER_UNIT));
    }
    word_bits = fits ? build_nonstandard_integer_type(bits, 1) : NULL_TREE;
  }

  tree type;
  tree address, object;
  tree word_bits; /* the unsigned type of that word, or null */

  bool fills_word() const {
    return word_bits && !width;
  }

  /* The variant for this word of FAMILY, a built-in whose name ends in _N. */
  tree call(built_in_function family, std::vector<tree> arguments) const {
    int variant = 1 + exact_log2(int_size_in_bytes(word_bits));
    for (tree &argument : arguments)
      argument = fold_convert(word_bits, argument);
    arguments.insert(arguments.begin(), as_address(address));
    if (family != BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_N)
      arguments.push_back(build_int_cst(integer_type_node, MEMMODEL_RELAXED));
    return build_call_expr_loc_array(at, builtin_decl_explicit(built_in_function(family + variant)),
                                     (int)arguments.size(), arguments.data());
  }

  tree value_in(tree bits) const {
    if (width)
      return fold_convert(
          type, fold_build2(BIT_AND_EXPR, word_bits, shifted(RSHIFT_EXPR, bits, shift), mask()));
    if (TREE_CODE(type) != COMPLEX_TYPE)
      return reinterpret(type, bits);
    tree part = TREE_TYPE(type);
    return build2(COMPLEX_EXPR, type, reinterpret(part, bits),
                  reinterpret(part, shifted(RSHIFT_EXPR, bits, TYPE_PRECISION(part))));
  }

  /* The word with VALUE in it.  A bit-field's neighbours come from AROUND. */
  tree bits_of(tree value, tree around = NULL_TREE) const {
    if (width) {
      tree hole = fold_build1(BIT_NOT_EXPR, word_bits, shifted(LSHIFT_EXPR, mask(), shift));
      tree own = fold_build2(BIT_AND_EXPR, word_bits, fold_convert(word_bits, value), mask());
      return fold_build2(BIT_IOR_EXPR, word_bits,
                         fold_build2(BIT_AND_EXPR, word_bits, around, hole),
                         shifted(LSHIFT_EXPR, own, shift));
    }
    if (TREE_CODE(type) != COMPLEX_TYPE)
      return widened(value);
    tree part = TREE_TYPE(type);
    return fold_build2(
        BIT_IOR_EXPR, word_bits, widened(build1(REALPART_EXPR, part, value)),
        shifted(LSHIFT_EXPR, widened(build1(IMAGPART_EXPR, part, value)), TYPE_PRECISION(part)));
  }

private:
  const location_t at;
  unsigned width = 0, shift = 0; /* of a bit-field */

  static tree integer_like(tree type) {
    return build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), 1);
  }

  static tree reinterpret(tree type, tree bits) {
    if (!SCALAR_FLOAT_TYPE_P(type))
      return fold_convert(type, bits);
    return build1(VIEW_CONVERT_EXPR, type, fold_convert(integer_like(type), bits));
  }

  tree widened(tree value) const {
    if (SCALAR_FLOAT_TYPE_P(TREE_TYPE(value)))
      value = fold_build1(VIEW_CONVERT_EXPR, integer_like(TREE_TYPE(value)), value);
    return fold_convert(word_bits, value);
  }

  tree shifted(tree_code code, tree bits, unsigned count) const {
    return fold_build2(code, word_bits, fold_convert(word_bits, bits),
                       build_int_cst(integer_type_node, count));
  }

  tree mask() const {
    return build_low_bits_mask(word_bits, width);
  }
};

class atomic_lowering {
public:
  atomic_lowering(code &out, const atomic_form &form)
      : out(out), form(with_prefixes_run(out, form)), place(out, form.location),
        current(stand_in(out, place.type, nullptr)) {
  }

  void lower() {
    if (!form.change)
      read();
    else
      update();
  }

private:
  code &out;
  const atomic_form form;
  const cell place;
  tree current; /* stands for the location */

  bool mentions_current(tree node) const {
    return count_mentions(node, current);
  }

  /* The front ends save operands with side effects ahead of the assignment that uses them. */
  static const atomic_form &with_prefixes_run(code &out, const atomic_form &form) {
    auto is_location = [&](tree part) { return same_object(part, form.location); };
    for (tree statement : form.statements)
      visit(statement, [&](tree node) {
        tree prefix = TREE_CODE(node) == COMPOUND_EXPR ? unconverted(TREE_OPERAND(node, 0)) : node;
        if (prefix != node &&
            (TREE_CODE(prefix) == TARGET_EXPR || TREE_CODE(prefix) == SAVE_EXPR) &&
            !contains(prefix, is_location))
          out.add(prefix);
        return node != form.change && !is_location(node);
      });
    return form;
  }

  tree localised(tree node) const {
    rewrite(&node,
            [&](tree part) { return same_object(part, form.location) ? current : NULL_TREE; });
    return node;
  }

  /* Runs the user's statements, with EFFECT in place of the change. */
  void replay(tree effect) {
    if (!form.captures)
      return;
    for (tree statement : form.statements) {
      rewrite(&statement, [&](tree part) { return part == form.change ? effect : NULL_TREE; });
      out.add(localised(statement));
    }
  }

  void lock(const char *function) {
    out.add(call_runtime(out.at, function, void_type_node, {}));
  }

  void read() {
    if (place.word_bits) {
      out.assign(current, place.value_in(out.save(place.call(BUILT_IN_ATOMIC_LOAD_N, {}))));
    } else {
      lock("offramp_atomic_lock");
      out.assign(current, place.object);
      lock("offramp_atomic_unlock");
    }
    replay(NULL_TREE);
  }

  /* A retry must not repeat side effects.  C++ puts those of `x op= e` ahead of a comma. */
  tree with_operands_saved(tree value) {
    rewrite(&value, [&](tree part) {
      if (!mentions_current(part))
        return TREE_CONSTANT(part) || !is_scalar(TREE_TYPE(part)) ? part : out.save(part);
      if (TREE_CODE(part) == COMPOUND_EXPR && !mentions_current(TREE_OPERAND(part, 0))) {
        out.add(TREE_OPERAND(part, 0));
        return with_operands_saved(TREE_OPERAND(part, 1));
      }
      bool is_strict = UNARY_CLASS_P(part) || BINARY_CLASS_P(part) || COMPARISON_CLASS_P(part);
      return is_strict ? NULL_TREE : part;
    });
    return value;
  }

  /* The new value in terms of `current`, with all else that it needs evaluated. */
  tree new_value() {
    tree value = TREE_OPERAND(form.change, 1);
    if (TREE_CODE(form.change) != MODIFY_EXPR) {
      bool up = is_increment(form.change);
      if (POINTER_TYPE_P(place.type))
        return fold_convert(place.type,
                            displace(current, up ? PLUS_EXPR : MINUS_EXPR, as_word(value)));
      tree type = INTEGRAL_TYPE_P(place.type) ? unsigned_type_for(place.type) : place.type;
      return fold_convert(place.type,
                          build2(up ? PLUS_EXPR : MINUS_EXPR, type, fold_convert(type, current),
                                 fold_convert(type, value)));
    }
    return fold_convert(place.type, with_operands_saved(localised(value)));
  }

  /* NODE without the conversions that the bits of the location do not feel. */
  tree low_bits(tree node) const {
    auto is_wide = [&](tree type) {
      return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) &&
             TYPE_PRECISION(type) >= TYPE_PRECISION(place.type);
    };
    node = bare(node);
    while (CONVERT_EXPR_P(node) &&
           (FLOAT_TYPE_P(place.type)
                ? TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(node, 0))) == place.type
                : is_wide(TREE_TYPE(node)) && is_wide(TREE_TYPE(TREE_OPERAND(node, 0)))))
      node = bare(TREE_OPERAND(node, 0));
    return node;
  }

  /* The `e` of a VALUE that is `current op e`, or null.  Sets *CODE to the operator. */
  tree operand_of(tree value, tree_code *code) const {
    value = low_bits(value);
    *code = TREE_CODE(value) == POINTER_PLUS_EXPR ? PLUS_EXPR : TREE_CODE(value);
    if (!BINARY_CLASS_P(value) ||
        (FLOAT_TYPE_P(place.type) && TYPE_MAIN_VARIANT(TREE_TYPE(value)) != place.type))
      return NULL_TREE;
    tree left = TREE_OPERAND(value, 0), right = TREE_OPERAND(value, 1);
    if (commutative_tree_code(TREE_CODE(value)) && low_bits(right) == current)
      std::swap(left, right);
    return low_bits(left) == current && !mentions_current(right) ? right : NULL_TREE;
  }

  static built_in_function fetch_built_in(tree_code code) {
    switch (code) {
    case PLUS_EXPR:
      return BUILT_IN_ATOMIC_FETCH_ADD_N;
    case MINUS_EXPR:
      return BUILT_IN_ATOMIC_FETCH_SUB_N;
    case BIT_AND_EXPR:
      return BUILT_IN_ATOMIC_FETCH_AND_N;
    case BIT_IOR_EXPR:
      return BUILT_IN_ATOMIC_FETCH_OR_N;
    case BIT_XOR_EXPR:
      return BUILT_IN_ATOMIC_FETCH_XOR_N;
    default:
      return BUILT_IN_NONE;
    }
  }

  /* A single operation that stores VALUE and gives the old one; null if there is none. */
  tree single_operation(tree value) {
    if (!place.fills_word())
      return NULL_TREE;
    if (!mentions_current(value))
      return place.value_in(
          out.save(place.call(BUILT_IN_ATOMIC_EXCHANGE_N, {place.bits_of(value)})));
    tree_code code;
    tree operand = operand_of(value, &code);
    if (!operand || TREE_CODE(place.type) == BOOLEAN_TYPE)
      return NULL_TREE;
    if (has_floating_add(place.type) && (code == PLUS_EXPR || code == MINUS_EXPR))
      return floating_add(out.at, place.address, code, operand);
    if (FLOAT_TYPE_P(place.type) || TREE_CODE(place.type) == COMPLEX_TYPE ||
        fetch_built_in(code) == BUILT_IN_NONE)
      return NULL_TREE;
    return place.value_in(place.call(fetch_built_in(code), {operand}));
  }

  /* Does what can be done when no one wants the old value. */
  bool update_blindly(tree value) {
    if (place.fills_word() && !mentions_current(value)) {
      out.add(place.call(BUILT_IN_ATOMIC_STORE_N, {place.bits_of(value)}));
      return true;
    }
    tree_code code;
    tree operand = operand_of(value, &code), part = TREE_TYPE(place.type);
    if (TREE_CODE(place.type) != COMPLEX_TYPE || !has_floating_add(part) || !operand ||
        (code != PLUS_EXPR && code != MINUS_EXPR))
      return false;
    out.add(floating_add(out.at, place.address, code, fold_build1(REALPART_EXPR, part, operand)));
    out.add(floating_add(out.at, displace(place.address, PLUS_EXPR, TYPE_SIZE_UNIT(part)), code,
                         fold_build1(IMAGPART_EXPR, part, operand)));
    return true;
  }

  /* Compares bits, not values, or a NaN would never match. */
  void swap_in_loop(tree result, tree value) {
    tree expected = out.temporary(place.word_bits, "expected");
    tree found = out.temporary(place.word_bits, "found");
    out.assign(found, place.call(BUILT_IN_ATOMIC_LOAD_N, {}));
    code attempt(out.at);
    attempt.assign(expected, found);
    attempt.assign(current, place.value_in(expected));
    attempt.assign(result, value);
    attempt.assign(found, place.call(BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_N,
                                     {expected, place.bits_of(result, expected)}));
    attempt.exit_if(build2(EQ_EXPR, boolean_type_node, found, expected));
    out.add_loop(attempt);
  }

  void update() {
    tree value = new_value();
    if (!form.captures && update_blindly(value))
      return;
    tree result = stand_in(out, place.type, nullptr);
    if (tree old = single_operation(value)) {
      out.assign(current, old);
      out.assign(result, value);
    } else if (place.word_bits) {
      swap_in_loop(result, value);
    } else {
      lock("offramp_atomic_lock");
      out.assign(current, place.object);
      out.assign(result, value);
      out.assign(place.object, result);
      lock("offramp_atomic_unlock");
    }
    tree effect = build2(MODIFY_EXPR, place.type, current, result);
    replay(is_postfix(form.change) ? build2(COMPOUND_EXPR, place.type, effect, out.save(current))
                                   : effect);
  }
};

} // namespace

tree lower_atomic(const marker &mark) {
  atomic_form form;
  if (!read_atomic_form(mark, &form))
    return build_empty_stmt(mark.at);
  context.atomics.push_back(form.location);
  code out(mark.at);
  atomic_lowering(out, form).lower();
  tree block = out.finish();
  BIND_EXPR_BODY(block) = full_expression(BIND_EXPR_BODY(block));
  return block;
}

} // namespace offramp
