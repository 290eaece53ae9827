/* Suggestions for misspelt words.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/parser.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WORD = 32 };

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours; a change of case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t cost[MAX_WORD + 1][MAX_WORD + 1];
  for (size_t i = 0; i <= a_length; i++)
    for (size_t j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
      cost[i][j] = least(cost[i - 1][j - 1] + differ, least(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[a_length][b_length];
}

void dir_consider(struct dir_guess *guess, const char *word) {
  size_t wrong_length = strlen(guess->wrong), length = strlen(word);
  if (wrong_length > MAX_WORD || length > MAX_WORD)
    return;
  size_t distance = edit_distance(guess->wrong, wrong_length, word, length);
  if (distance <= (length + 1) / 3 && (!guess->best || distance < guess->distance)) {
    guess->best = word;
    guess->distance = distance;
  }
}

const char *dir_suggestion(const struct dir_guess *guess) {
  return guess->best ? ir_format("; did you mean '%s'?", guess->best) : "";
}
