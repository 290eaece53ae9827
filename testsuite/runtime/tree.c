/* The B+ tree agrees with a plain array while it grows to several levels and shrinks to nothing.
   SPDX-License-Identifier: MIT */
/* { dg-do runtime-unit } */
#include "core/tree.h"
#include "check.h"

enum { KEYS = 40000 };
static char space[KEYS], filed[KEYS];
static struct ofr_tree tree;

static void check_every_address(void) {
  char *above = NULL;
  for (int i = KEYS - 1; i >= 0; i--) {
    CHECK(ofr_tree_above(&tree, &space[i]) == above);
    if (filed[i])
      above = &filed[i];
  }
  CHECK(ofr_tree_above(&tree, NULL) == above);
}

static void set(int key, int wanted) {
  if (wanted)
    ofr_tree_put(&tree, &space[key], &filed[key]);
  else if (filed[key])
    ofr_tree_remove(&tree, &space[key]);
  filed[key] = (char)wanted;
}

int main(void) {
  check_every_address();
  static const int percent_full[] = {1, 50, 100, 50, 2, 90, 0};
  for (size_t round = 0; round < COUNT(percent_full); round++)
    for (int step = 1; step <= 4 * KEYS; step++) {
      set(random_below(KEYS), random_below(100) < percent_full[round]);
      if (step % KEYS == 0)
        check_every_address();
    }
  for (int order = 0; order < 4; order++) {
    for (int i = 0; i < KEYS; i++)
      set(order & 1 ? i : KEYS - 1 - i, 1);
    check_every_address();
    CHECK(tree.height >= 2);
    for (int i = 0; i < KEYS; i++)
      set(order & 2 ? i : KEYS - 1 - i, 0);
    check_every_address();
    CHECK(tree.height == 0);
  }
  return 0;
}
