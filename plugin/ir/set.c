/* Sets of variables.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/walk.h"

#include <string.h>

static uint64_t bit_of(const struct ir_var *var) {
  return UINT64_C(1) << (var->id % 64);
}

static void make_room(struct ir_set *set, size_t word_count) {
  if (word_count <= set->word_count)
    return;
  /* Powers of two, so that two sets that merge in turn stop growing. */
  size_t rounded = 1;
  while (rounded < word_count)
    rounded *= 2;
  uint64_t *words = ir_alloc(rounded * sizeof *words);
  if (set->word_count)
    memcpy(words, set->words, set->word_count * sizeof *words);
  *set = (struct ir_set){words, rounded};
}

void ir_set_add(struct ir_set *set, const struct ir_var *var) {
  make_room(set, var->id / 64 + 1);
  set->words[var->id / 64] |= bit_of(var);
}

void ir_set_remove(struct ir_set *set, const struct ir_var *var) {
  if (ir_set_has(*set, var))
    set->words[var->id / 64] &= ~bit_of(var);
}

bool ir_set_has(struct ir_set set, const struct ir_var *var) {
  return var->id / 64 < set.word_count && (set.words[var->id / 64] & bit_of(var));
}

bool ir_set_merge(struct ir_set *set, struct ir_set other) {
  make_room(set, other.word_count);
  uint64_t added = 0;
  for (size_t i = 0; i < other.word_count; i++) {
    added |= other.words[i] & ~set->words[i];
    set->words[i] |= other.words[i];
  }
  return added != 0;
}

bool ir_set_meets(struct ir_set a, struct ir_set b) {
  for (size_t i = 0; i < a.word_count && i < b.word_count; i++)
    if (a.words[i] & b.words[i])
      return true;
  return false;
}

struct ir_set ir_set_copy(struct ir_set set) {
  struct ir_set copy = {0};
  ir_set_merge(&copy, set);
  return copy;
}

ir_vars ir_set_members(struct ir_set set, const struct ir_function *function) {
  ir_vars members = {0};
  for (size_t i = 0; i < set.word_count; i++)
    for (uint64_t word = set.words[i]; word; word &= word - 1)
      IR_PUSH(members, function->vars.items[64 * i + (size_t)__builtin_ctzll(word)]);
  return members;
}
