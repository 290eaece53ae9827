/* Sets of variables.  They are sparse, so that their cost does not grow with the function.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/walk.h"

#include <string.h>

static uint64_t bit_of(const struct ir_var *var) {
  return UINT64_C(1) << (var->id % 64);
}

/* Where the word with this INDEX is, or belongs. */
static size_t place_of(struct ir_set set, size_t index) {
  size_t low = 0, high = set.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (set.items[middle].index < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Makes the word if need be. */
static uint64_t *bits_at(struct ir_set *set, size_t index) {
  size_t at = place_of(*set, index);
  if (at == set->count || set->items[at].index != index) {
    set->items = ir_grow(set->items, set->count, &set->capacity, sizeof *set->items);
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof *set->items);
    set->items[at] = (struct ir_set_word){index, 0};
  }
  return &set->items[at].bits;
}

uint64_t ir_set_bits(struct ir_set set, size_t index) {
  size_t at = place_of(set, index);
  return at < set.count && set.items[at].index == index ? set.items[at].bits : 0;
}

void ir_set_add(struct ir_set *set, const struct ir_var *var) {
  *bits_at(set, var->id / 64) |= bit_of(var);
}

void ir_set_remove(struct ir_set *set, const struct ir_var *var) {
  if (!ir_set_has(*set, var))
    return;
  struct ir_set_word *word = &set->items[place_of(*set, var->id / 64)];
  if (!(word->bits &= ~bit_of(var)))
    memmove(word, word + 1, (size_t)(set->items + --set->count - word) * sizeof *word);
}

bool ir_set_has(struct ir_set set, const struct ir_var *var) {
  return ir_set_bits(set, var->id / 64) & bit_of(var);
}

bool ir_set_merge(struct ir_set *set, struct ir_set other) {
  uint64_t added = 0;
  for (size_t i = 0; i < other.count; i++) {
    uint64_t *bits = bits_at(set, other.items[i].index);
    added |= other.items[i].bits & ~*bits;
    *bits |= other.items[i].bits;
  }
  return added != 0;
}

bool ir_set_meets(struct ir_set a, struct ir_set b) {
  if (a.count > b.count)
    return ir_set_meets(b, a);
  for (size_t i = 0; i < a.count; i++)
    if (a.items[i].bits & ir_set_bits(b, a.items[i].index))
      return true;
  return false;
}

void ir_set_assign(struct ir_set *set, struct ir_set value) {
  set->count = 0;
  for (size_t i = 0; i < value.count; i++)
    IR_PUSH(*set, value.items[i]);
}

struct ir_set ir_set_copy(struct ir_set set) {
  struct ir_set copy = {0};
  ir_set_assign(&copy, set);
  return copy;
}

ir_vars ir_set_members(struct ir_set set, const struct ir_function *function) {
  ir_vars members = {0};
  for (size_t i = 0; i < set.count; i++)
    for (uint64_t bits = set.items[i].bits; bits; bits &= bits - 1)
      IR_PUSH(members,
              function->vars.items[64 * set.items[i].index + (size_t)__builtin_ctzll(bits)]);
  return members;
}
