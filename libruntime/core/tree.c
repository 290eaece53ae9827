/* An ordered index from addresses to records: a B+ tree.
   SPDX-License-Identifier: MIT */
#include "core/tree.h"
#include <string.h>

enum { KEYS_PER_LINE = 8, FANOUT = 4 * KEYS_PER_LINE };

/* The key of a child is the greatest key under it, so leaves and inner nodes look alike.  Unused
   keys are UINTPTR_MAX, and the last is always unused, so a search needs no count. */
struct ofr_node {
  uintptr_t keys[FANOUT];
  void *slots[FANOUT];
  int count;
};

/* Counts without branching, since the branches of a search cannot be predicted. */
static int keys_up_to(const struct ofr_node *node, uintptr_t key) {
  int first = 0;
  for (int last = KEYS_PER_LINE - 1; last < FANOUT - 1; last += KEYS_PER_LINE)
    first += node->keys[last] <= key ? KEYS_PER_LINE : 0;
  int count = first;
#pragma GCC unroll 8
  for (int i = 0; i < KEYS_PER_LINE - 1; i++)
    count += node->keys[first + i] <= key;
  return count;
}

static int keys_below(const struct ofr_node *node, uintptr_t key) {
  return key ? keys_up_to(node, key - 1) : 0;
}

static uintptr_t greatest_key(const struct ofr_node *node) {
  return node->keys[node->count - 1];
}

static void truncate_node(struct ofr_node *node, int count) {
  node->count = count;
  for (int i = count; i < FANOUT; i++) {
    node->keys[i] = UINTPTR_MAX;
    node->slots[i] = NULL;
  }
}

static struct ofr_node *new_node(struct ofr_tree *tree) {
  struct ofr_node *node = ofr_arena_take(&tree->nodes, sizeof *node);
  truncate_node(node, 0);
  return node;
}

static void move_entries(struct ofr_node *to, int at, const struct ofr_node *from, int first) {
  size_t count = (size_t)(from->count - first);
  memmove(&to->keys[at], &from->keys[first], count * sizeof *to->keys);
  memmove(&to->slots[at], &from->slots[first], count * sizeof *to->slots);
}

static void insert_entry(struct ofr_node *node, int at, uintptr_t key, void *slot) {
  move_entries(node, at + 1, node, at);
  node->keys[at] = key;
  node->slots[at] = slot;
  node->count++;
}

static void remove_entry(struct ofr_node *node, int at) {
  move_entries(node, at, node, at + 1);
  truncate_node(node, node->count - 1);
}

void *ofr_tree_above(const struct ofr_tree *tree, const void *address) {
  void *slot = tree->root;
  for (int level = tree->height; slot && level >= 0; level--) {
    const struct ofr_node *node = slot;
    /* One wait for memory for the whole node, and not one for each step of the search. */
#pragma GCC unroll 4
    for (int i = 0; i < FANOUT; i += KEYS_PER_LINE) {
      __builtin_prefetch(&node->keys[i]);
      __builtin_prefetch((const void *)&node->slots[i]);
    }
    slot = node->slots[keys_up_to(node, (uintptr_t)address)];
  }
  return slot;
}

static void split_child(struct ofr_tree *tree, struct ofr_node *parent, int at) {
  struct ofr_node *left = parent->slots[at], *right = new_node(tree);
  move_entries(right, 0, left, FANOUT / 2);
  right->count = left->count - FANOUT / 2;
  truncate_node(left, FANOUT / 2);
  parent->keys[at] = greatest_key(left);
  insert_entry(parent, at + 1, greatest_key(right), right);
}

/* May leave NODE full, for its parent to split. */
static void put_under(struct ofr_tree *tree, struct ofr_node *node, int height, uintptr_t key,
                      void *record) {
  int at = keys_below(node, key);
  if (height == 0) {
    if (node->keys[at] == key)
      node->slots[at] = record;
    else
      insert_entry(node, at, key, record);
    return;
  }
  at = OFR_MIN(at, node->count - 1);
  struct ofr_node *child = node->slots[at];
  put_under(tree, child, height - 1, key, record);
  node->keys[at] = greatest_key(child);
  if (child->count == FANOUT)
    split_child(tree, node, at);
}

void ofr_tree_put(struct ofr_tree *tree, const void *key, void *record) {
  if (!tree->root)
    tree->root = new_node(tree);
  put_under(tree, tree->root, tree->height, (uintptr_t)key, record);
  if (tree->root->count < FANOUT)
    return;
  struct ofr_node *root = new_node(tree);
  insert_entry(root, 0, greatest_key(tree->root), tree->root);
  split_child(tree, root, 0);
  tree->root = root;
  tree->height++;
}

/* Any two neighbours then hold over half a node between them, which bounds the tree's size. */
static void merge_if_sparse(struct ofr_tree *tree, struct ofr_node *parent, int at) {
  if (at < 0 || at + 1 >= parent->count)
    return;
  struct ofr_node *left = parent->slots[at], *right = parent->slots[at + 1];
  if (left->count + right->count > FANOUT / 2)
    return;
  move_entries(left, left->count, right, 0);
  left->count += right->count;
  parent->keys[at] = greatest_key(left);
  remove_entry(parent, at + 1);
  ofr_arena_give(&tree->nodes, right);
}

/* May leave NODE empty, for its parent to free. */
static void remove_under(struct ofr_tree *tree, struct ofr_node *node, int height, uintptr_t key) {
  int at = keys_below(node, key);
  if (height == 0) {
    remove_entry(node, at);
    return;
  }
  struct ofr_node *child = node->slots[at];
  remove_under(tree, child, height - 1, key);
  if (child->count == 0) {
    remove_entry(node, at);
    ofr_arena_give(&tree->nodes, child);
  } else {
    node->keys[at] = greatest_key(child);
    merge_if_sparse(tree, node, at);
  }
  merge_if_sparse(tree, node, at - 1);
}

/* An empty leaf stays as the root, since most programs fill and empty the table all the time. */
void ofr_tree_remove(struct ofr_tree *tree, const void *key) {
  remove_under(tree, tree->root, tree->height, (uintptr_t)key);
  while (tree->height > 0 && tree->root->count == 1) {
    struct ofr_node *root = tree->root;
    tree->root = root->slots[0];
    tree->height--;
    ofr_arena_give(&tree->nodes, root);
  }
}

void ofr_tree_clear(struct ofr_tree *tree) {
  ofr_arena_clear(&tree->nodes);
  *tree = (struct ofr_tree){0};
}
