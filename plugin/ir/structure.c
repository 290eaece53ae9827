/* Turns a control-flow graph into nested statements.
   SPDX-License-Identifier: GPL-3.0-or-later

   This follows the dominator tree, as in Ramsey's "Beyond Relooper".  A node with one way in is
   written where that branch is.  Any other follows a BLOCK around its dominator's code, which the
   branches to it leave.  What comes after a loop follows a BLOCK around that loop. */
#include "ir/build.h"
#include "ir/flow.h"
#include "ir/walk.h"

struct ir_placement {
  size_t order; /* in reverse postorder */
  struct ir_node *dominator;
  unsigned ways_in;   /* back edges apart */
  bool leads_to_loop; /* it dominates a header or a back edge */
  bool leads_on;   /* it dominates the function's end or a forward edge out of what it dominates */
  bool has_sequel; /* of a header: the node that its loop falls into has been chosen */
  ir_nodes after_self, after_loop; /* in order */
  struct ir_stmt *block;           /* what to leave to get here, unless it is written in place */
  struct ir_stmt *loop;            /* of a header */
};

static bool is_header(const struct ir_node *node) {
  return node->loop == node;
}

static bool is_back_edge(const struct ir_node *from, const struct ir_node *to) {
  return to->placement->order <= from->placement->order;
}

static void add_in_postorder(ir_nodes *nodes, struct ir_node *node) {
  if (!node || node->placement)
    return;
  node->placement = IR_NEW(struct ir_placement);
  add_in_postorder(nodes, node->next[1]);
  add_in_postorder(nodes, node->next[0]);
  IR_PUSH(*nodes, node);
}

static ir_nodes reverse_postorder(struct ir_node *entry) {
  ir_nodes postorder = {0}, nodes = {0};
  add_in_postorder(&postorder, entry);
  IR_EACH_REVERSE (node, postorder) {
    node->placement->order = nodes.count;
    IR_PUSH(nodes, node);
  }
  return nodes;
}

static struct ir_node *common_dominator(struct ir_node *a, struct ir_node *b) {
  while (a != b)
    if (a->placement->order > b->placement->order)
      a = a->placement->dominator;
    else
      b = b->placement->dominator;
  return a;
}

/* One pass is enough, since every loop has one entry. */
static void find_dominators(ir_nodes nodes) {
  IR_EACH (node, nodes)
    for (int i = 0; i < 2 && node->next[i]; i++) {
      struct ir_placement *next = node->next[i]->placement;
      if (is_back_edge(node, node->next[i]))
        node->placement->leads_to_loop = next->leads_to_loop = true;
      else
        next->dominator = next->ways_in++ ? common_dominator(next->dominator, node) : node;
    }
}

static bool ends_in_trap(ir_list list) {
  return list.count && ir_last(list)->kind == IR_TRAP;
}

static void find_prospects(ir_nodes nodes) {
  IR_EACH_REVERSE (node, nodes) {
    struct ir_placement *own = node->placement;
    own->leads_on |= !node->next[0] && !ends_in_trap(node->body);
    for (int i = 0; i < 2 && node->next[i]; i++)
      own->leads_on |= node->next[i]->placement->dominator != node;
    if (own->dominator) {
      own->dominator->placement->leads_to_loop |= own->leads_to_loop;
      own->dominator->placement->leads_on |= own->leads_on;
    }
  }
}

/* The header of the outermost loop that holds NODE's dominator but not NODE, or null. */
static struct ir_node *loop_left_for(const struct ir_node *node) {
  struct ir_node *home = is_header(node) ? node->outer : node->loop, *left = NULL;
  for (struct ir_node *loop = node->placement->dominator->loop; loop != home; loop = loop->outer)
    left = loop;
  return left;
}

/* Whether NODE, to which the loop of HEADER exits, is written in that loop, as a programmer writes
   what comes before a `break` or a `return`. */
static bool stays_inside(const struct ir_node *node, const struct ir_node *header) {
  const struct ir_placement *own = node->placement;
  if (own->ways_in > 1 || own->leads_to_loop)
    return false;
  return !own->leads_on || (header->placement->has_sequel && own->dominator != header);
}

static void place(struct ir_node *node) {
  struct ir_placement *own = node->placement;
  struct ir_node *left = loop_left_for(node);
  if (left && !stays_inside(node, left)) {
    left->placement->has_sequel = true;
    IR_PUSH(left->placement->after_loop, node);
  } else if (own->ways_in > 1) {
    IR_PUSH(own->dominator->placement->after_self, node);
  } else {
    return;
  }
  own->block = IR_NEW(struct ir_stmt);
  own->block->kind = IR_BLOCK;
  own->block->at = own->dominator->at;
}

/* A loop falls into its header's exit, or else into the first one that leads on. */
static void place_all(ir_nodes nodes) {
  IR_EACH (node, nodes) {
    struct ir_node *dominator = node->placement->dominator;
    if (dominator && is_header(dominator) && node->placement->leads_on && loop_left_for(node))
      dominator->placement->has_sequel = true;
  }
  IR_EACH (node, nodes)
    if (node->placement->dominator)
      place(node);
}

static void write_from(struct ir_builder b, struct ir_node *node);

/* Returns TO if its code is to be written here. */
static struct ir_node *branch(struct ir_builder *b, const struct ir_node *from,
                              struct ir_node *to) {
  if (is_back_edge(from, to))
    ir_emit_jump(b, IR_CONTINUE, to->placement->loop);
  else if (to->placement->block)
    ir_emit_jump(b, IR_BREAK, to->placement->block);
  else
    return to;
  return NULL;
}

/* Each of these three returns the node that is to be written next in B's list, if any. */
typedef struct ir_node *writer(struct ir_builder *b, struct ir_node *node);

static struct ir_node *write_own_code(struct ir_builder *b, struct ir_node *node) {
  ir_append(b, node->body);
  b->at = node->at;
  if (!node->next[0]) {
    if (ir_falls_through(node->body))
      ir_emit_jump(b, IR_BREAK, b->function->body.items[0]);
    return NULL;
  }
  if (!node->condition)
    return branch(b, node, node->next[0]);
  struct ir_stmt *choice = ir_emit_if(b, node->condition);
  for (int i = 0; i < 2; i++) {
    struct ir_builder arm = ir_inside(b, i ? &choice->orelse : &choice->body);
    write_from(arm, branch(&arm, node, node->next[i]));
  }
  return NULL;
}

/* Writes NODE with WRITE, in one BLOCK for each of SEQUELS, and each of those after its BLOCK. */
static struct ir_node *write_before(struct ir_builder *b, struct ir_node *node, writer *write,
                                    ir_nodes sequels) {
  struct ir_node *last = NULL;
  IR_EACH (sequel, sequels) {
    struct ir_builder inside = ir_inside(b, &sequel->placement->block->body);
    if (last)
      IR_PUSH(*inside.list, last->placement->block);
    else
      last = write(&inside, node);
    write_from(inside, last);
    last = sequel;
  }
  if (!last)
    return write(b, node);
  IR_PUSH(*b->list, last->placement->block);
  return last;
}

static struct ir_node *write_loop(struct ir_builder *b, struct ir_node *header) {
  b->at = header->at;
  struct ir_stmt *loop = header->placement->loop = ir_emit(b, IR_LOOP);
  if (header->facts)
    loop->loop.facts = *header->facts;
  struct ir_builder inside = ir_inside(b, &loop->body);
  write_from(inside, write_before(&inside, header, write_own_code, header->placement->after_self));
  return NULL;
}

static void write_from(struct ir_builder b, struct ir_node *node) {
  while (node)
    node = is_header(node) ? write_before(&b, node, write_loop, node->placement->after_loop)
                           : write_before(&b, node, write_own_code, node->placement->after_self);
}

void ir_structure(struct ir_function *function, struct ir_node *entry) {
  struct ir_node start = {.next = {entry}, .at = function->at};
  ir_find_loops(function, &start);
  ir_nodes nodes = reverse_postorder(&start);
  find_dominators(nodes);
  find_prospects(nodes);
  place_all(nodes);

  /* The function ends by leaving a BLOCK around everything. */
  function->body = (ir_list){0};
  struct ir_builder b = {.function = function, .list = &function->body, .at = function->at};
  write_from(ir_inside(&b, &ir_emit(&b, IR_BLOCK)->body), &start);
  ir_tidy_flow(function);
}
