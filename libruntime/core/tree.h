/* An ordered index from addresses to records: a B+ tree.
   SPDX-License-Identifier: MIT

   Disjoint ranges are filed under their ends.  One question, "which is the first to end above this
   address?", then finds both the range that holds an address and the next one after it. */
#ifndef OFFRAMP_CORE_TREE_H
#define OFFRAMP_CORE_TREE_H

#include "core/arena.h"

/* All zeros is an empty tree. */
struct ofr_tree {
  struct ofr_node *root;
  int height; /* of the root above the leaves */
  struct ofr_arena nodes;
};

/* The record with the least key above ADDRESS, or null. */
void *ofr_tree_above(const struct ofr_tree *tree, const void *address);
/* Replaces the record if KEY is there already. */
void ofr_tree_put(struct ofr_tree *tree, const void *key, void *record);
/* KEY must be there. */
void ofr_tree_remove(struct ofr_tree *tree, const void *key);
/* Frees the tree, but not its records. */
void ofr_tree_clear(struct ofr_tree *tree);

#endif
