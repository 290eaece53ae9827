/* Finds the loops of a control-flow graph, and gives each a single entry.
   SPDX-License-Identifier: GPL-3.0-or-later

   The loops at one depth are the strongly connected components (Tarjan's algorithm) of the loop
   around them, once its header is taken away. */
#include "ir/build.h"
#include "ir/flow.h"

struct cycle {
  ir_nodes nodes, entries;
  struct ir_node *header;
  struct ir_var *selector; /* if there are several entries */
};

struct ir_cycle_mark {
  unsigned number, lowest;
  bool on_stack;
  struct cycle *cycle;
  size_t entry; /* one more than its place among the cycle's entries, or 0 */
};

struct search {
  struct ir_function *function;
  struct ir_node *header; /* of the loop that is searched; null for the whole graph */
  ir_nodes visited, stack;
  IR_VEC(struct cycle *) cycles;
};

static bool is_searched(const struct search *s, const struct ir_node *node) {
  return node && node != s->header && node->loop == s->header;
}

static void pop_component(struct search *s, struct ir_node *root) {
  bool alone = s->stack.items[s->stack.count - 1] == root;
  struct cycle *cycle = NULL;
  bool spins = root != s->header && (root->next[0] == root || root->next[1] == root);
  if (!alone || spins) {
    cycle = IR_NEW(struct cycle);
    IR_PUSH(s->cycles, cycle);
  }
  for (struct ir_node *node = NULL; node != root;) {
    node = s->stack.items[--s->stack.count];
    node->mark->on_stack = false;
    node->mark->cycle = cycle;
    if (cycle)
      IR_PUSH(cycle->nodes, node);
  }
}

static void visit(struct search *s, struct ir_node *node) {
  struct ir_cycle_mark *mark = node->mark = IR_NEW(struct ir_cycle_mark);
  mark->number = mark->lowest = (unsigned)s->visited.count;
  mark->on_stack = true;
  IR_PUSH(s->visited, node);
  IR_PUSH(s->stack, node);
  for (int i = 0; i < 2; i++) {
    struct ir_node *next = node->next[i];
    if (!is_searched(s, next))
      continue;
    if (!next->mark)
      visit(s, next);
    if (next->mark->on_stack && next->mark->lowest < mark->lowest)
      mark->lowest = next->mark->lowest;
  }
  if (mark->lowest == mark->number)
    pop_component(s, node);
}

static struct cycle *cycle_of(const struct search *s, const struct ir_node *node) {
  return is_searched(s, node) ? node->mark->cycle : NULL;
}

static void note_entries(const struct search *s, const struct ir_node *from) {
  for (int i = 0; i < 2; i++) {
    struct ir_node *to = from->next[i];
    struct cycle *cycle = cycle_of(s, to);
    if (cycle && cycle != from->mark->cycle && !to->mark->entry) {
      IR_PUSH(cycle->entries, to);
      to->mark->entry = cycle->entries.count;
    }
  }
}

/* A node that goes on to the entry among [FIRST, END) that the selector names. */
static struct ir_node *dispatch(struct cycle *cycle, size_t first, size_t end) {
  if (end - first == 1)
    return cycle->entries.items[first];
  size_t middle = (first + end) / 2;
  struct ir_node *node = IR_NEW(struct ir_node);
  node->at = cycle->entries.items[first]->at;
  node->condition = ir_binary_int(IR_LT, ir_ref(cycle->selector), (int64_t)middle);
  node->next[0] = dispatch(cycle, first, middle);
  node->next[1] = dispatch(cycle, middle, end);
  IR_PUSH(cycle->nodes, node);
  return node;
}

static void enter_through_selectors(const struct search *s, struct ir_node *from) {
  for (int i = 0; i < 2; i++) {
    struct ir_node *to = from->next[i];
    struct cycle *cycle = cycle_of(s, to);
    if (!cycle || !cycle->selector || !to->mark->entry)
      continue;
    struct ir_node *choice = from->next[i] = IR_NEW(struct ir_node);
    struct ir_builder b = {.function = s->function, .list = &choice->body, .at = from->at};
    ir_emit_assign(&b, cycle->selector, ir_int(IR_I32, (int64_t)to->mark->entry - 1));
    choice->next[0] = cycle->header;
    choice->loop = s->header;
    if (cycle == from->mark->cycle)
      IR_PUSH(cycle->nodes, choice);
  }
}

static void search_loop(struct ir_function *function, struct ir_node *header,
                        struct ir_node *start) {
  struct search s = {.function = function, .header = header};
  visit(&s, start);
  IR_EACH (node, s.visited)
    note_entries(&s, node);
  IR_EACH (cycle, s.cycles) {
    if (cycle->entries.count > 1)
      cycle->selector = ir_new_var(function, IR_I32, NULL);
    cycle->header = dispatch(cycle, 0, cycle->entries.count);
  }
  IR_EACH (node, s.visited)
    enter_through_selectors(&s, node);
  IR_EACH (cycle, s.cycles) {
    IR_EACH (node, cycle->nodes) {
      node->loop = cycle->header;
      node->mark = NULL;
    }
    cycle->header->outer = header;
    search_loop(function, cycle->header, cycle->header);
  }
}

void ir_find_loops(struct ir_function *function, struct ir_node *entry) {
  search_loop(function, NULL, entry);
}
