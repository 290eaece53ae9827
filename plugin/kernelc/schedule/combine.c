/* Combining partial results across lanes and groups, always in the same order.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/combine.h"
#include "ir/walk.h"

/* Both lanes of a pair combine the same two values, so all end with the same bits. */
static void combine_pairs(struct ir_builder *b, partial_list partials, unsigned distance) {
  IR_EACH (partial, partials) {
    struct ir_expr *parts[2];
    for (unsigned p = 0; p < partial->part_count; p++)
      parts[p] = ir_let(b, NULL,
                        ir_apply(IR_SHUFFLE_XOR, partial->parts[p]->type, ir_ref(partial->parts[p]),
                                 small(distance), NULL));
    partial_absorb(b, partial, parts);
  }
}

static void combine_warp(struct ir_builder *b, partial_list partials, unsigned warp) {
  for (unsigned distance = warp / 2; distance; distance /= 2)
    combine_pairs(b, partials, distance);
}

/* Its level marks it for share_exchange_buffers. */
static struct ledger scratchpad_ledger(struct ir_builder *b, partial_list partials,
                                       unsigned capacity) {
  struct ir_expr *bytes = ledger_bytes(partials, small(capacity));
  struct ir_expr *memory = ir_emit_alloc(b, "partials", IR_SPACE_SCRATCHPAD, bytes, 16);
  memory->var->level = IR_LEVEL_GROUP;
  return (struct ledger){memory, .capacity = small(capacity)};
}

/* Takes from the front of *PARTIALS as many as one ledger of CAPACITY may hold. */
static partial_list next_batch(partial_list *partials, unsigned capacity) {
  partial_list batch = *partials;
  while (batch.count > 1 && ledger_bytes(batch, number(capacity))->integer > EXCHANGE_BYTES)
    batch.count--;
  partials->items += batch.count;
  partials->count -= batch.count;
  return batch;
}

void share_exchange_buffers(struct ir_function *kernel) {
  ir_list body = {0};
  struct ir_builder b = {NULL, kernel, &body, kernel->at};
  struct ir_stmt *shared = NULL;
  IR_EACH (stmt, ir_flatten(kernel->body)) {
    if (stmt->kind != IR_ALLOC || stmt->dest->level != IR_LEVEL_GROUP)
      continue;
    if (!shared) {
      ir_emit_alloc(&b, "exchange", IR_SPACE_SCRATCHPAD, number(0), 16);
      shared = body.items[0];
    }
    shared->alloc.bytes = greatest(shared->alloc.bytes, stmt->alloc.bytes);
    stmt->kind = IR_ASSIGN;
    stmt->value = ir_ref(shared->dest);
  }
  ir_append(&b, kernel->body);
  kernel->body = body;
}

static void combine_by_warps(struct ir_builder *b, partial_list partials, unsigned warp,
                             unsigned max_lanes) {
  combine_warp(b, partials, warp);
  if (max_lanes <= warp)
    return;
  struct ir_builder several = when(b, below(small(warp), ir_position(IR_LANES)));
  struct ledger ledger = scratchpad_ledger(&several, partials, max_lanes / warp);
  struct ir_expr *in_warp = ir_binary_int(IR_AND, ir_position(IR_LANE), warp - 1);
  struct ir_builder leader = when(&several, ir_binary_int(IR_EQ, in_warp, 0));
  ledger_write(&leader, ledger, partials, quotient(ir_position(IR_LANE), small(warp)));
  ir_emit(&several, IR_BARRIER);
  partials_clear(&several, partials);
  struct ir_builder reader =
      when(&several, below(in_warp, quotient(ir_position(IR_LANES), small(warp))));
  ledger_absorb(&reader, ledger, partials, in_warp);
  ir_emit(&several, IR_BARRIER);
  combine_warp(&several, partials, warp);
}

/* Sixteen lanes gather a column each, and then every lane gathers those: three barriers in all. */
static void combine_in_scratchpad(struct ir_builder *b, partial_list partials, unsigned max_lanes) {
  enum { GATHERERS = 16 };
  struct ir_expr *lane = ir_position(IR_LANE);
  struct ir_expr *lanes = ir_position(IR_LANES);
  struct ledger ledger = scratchpad_ledger(b, partials, max_lanes);
  ledger_write(b, ledger, partials, lane);
  ir_emit(b, IR_BARRIER);

  struct ir_builder gatherer = when(b, below(lane, small(GATHERERS)));
  struct ir_stmt *column =
      ir_emit_for(&gatherer, "lane", plus(lane, small(GATHERERS)), lanes, small(GATHERERS));
  struct ir_builder in_column = ir_inside(b, &column->body);
  ledger_absorb(&in_column, ledger, partials, ir_ref(column->dest));
  ledger_write(&gatherer, ledger, partials, lane);
  ir_emit(b, IR_BARRIER);

  partials_clear(b, partials);
  struct ir_stmt *row = ir_emit_for(b, "lane", small(0), least(lanes, small(GATHERERS)), NULL);
  struct ir_builder in_row = ir_inside(b, &row->body);
  ledger_absorb(&in_row, ledger, partials, ir_ref(row->dest));
  ir_emit(b, IR_BARRIER);
}

void combine_lanes(struct ir_builder *b, const struct target *target, partial_list partials,
                   unsigned max_lanes) {
  while (partials.count) {
    struct ir_builder block = ir_inside(b, &ir_emit(b, IR_BLOCK)->body);
    if (target->warp)
      combine_by_warps(&block, next_batch(&partials, max_lanes / target->warp), target->warp,
                       max_lanes);
    else
      combine_in_scratchpad(&block, next_batch(&partials, max_lanes), max_lanes);
  }
}

static void combine_team_in_scratchpad(struct ir_builder *b, partial_list partials, unsigned lanes,
                                       struct ir_expr *size, struct ir_expr *spacing) {
  struct ir_expr *lane = ir_position(IR_LANE);
  struct ledger ledger = scratchpad_ledger(b, partials, lanes);
  ledger_write(b, ledger, partials, lane);
  ir_emit(b, IR_BARRIER);
  struct ir_expr *member = ir_binary(IR_AND, lane, times(minus(size, small(1)), spacing));
  struct ir_builder leader = when(b, ir_binary_int(IR_EQ, member, 0));
  struct ir_stmt *others =
      ir_emit_for(&leader, "lane", plus(lane, spacing), plus(lane, times(size, spacing)), spacing);
  others->loop.facts.unroll = 1;
  struct ir_builder other = ir_inside(b, &others->body);
  ledger_absorb(&other, ledger, partials, ir_ref(others->dest));
  ir_emit(b, IR_BARRIER);
}

void combine_team(struct ir_builder *b, const struct target *target, partial_list partials,
                  struct ir_expr *size, struct ir_expr *spacing) {
  if (!target->warp || !ir_is_int(spacing, 1)) {
    while (partials.count)
      combine_team_in_scratchpad(b, next_batch(&partials, target->lanes), target->lanes, size,
                                 spacing);
    return;
  }
  for (unsigned distance = target->warp / 2; distance; distance /= 2) {
    struct ir_builder within = when(b, below(small(distance), size));
    combine_pairs(&within, partials, distance);
  }
}

void combine_ledger(struct ir_builder *b, const struct target *target, partial_list partials,
                    unsigned max_lanes, struct ledger ledger, struct ir_expr *count) {
  partials_clear(b, partials);
  struct ir_stmt *entries = ir_emit_for(b, "group", ir_position(IR_LANE), ir_convert(IR_I32, count),
                                        ir_position(IR_LANES));
  struct ir_builder inside = ir_inside(b, &entries->body);
  ledger_absorb(&inside, ledger, partials, ir_ref(entries->dest));
  combine_lanes(b, target, partials, max_lanes);
}

struct ir_builder in_last_group(struct ir_builder *b, struct ir_expr *ticket) {
  struct ir_expr *drawn = ir_emit_alloc(b, "drawn", IR_SPACE_SCRATCHPAD, number(4), 4);
  struct ir_builder first = when(b, is_first_lane());
  ir_emit(&first, IR_FENCE);
  struct ir_stmt *draw = ir_emit(&first, IR_ATOMIC);
  draw->dest = ir_new_var(b->function, IR_I32, "ticket");
  draw->atomic.op = IR_ATOMIC_ADD;
  draw->atomic.type = IR_I32;
  draw->atomic.memory = (struct ir_memory){.address = ticket, .align = 4};
  draw->atomic.value = small(1);
  ir_emit_store(&first, drawn, ir_ref(draw->dest));
  ir_emit(&first, IR_FENCE);
  ir_emit(b, IR_BARRIER);

  struct ir_expr *place = ir_emit_load(b, IR_I32, drawn);
  struct ir_builder last = when(b, ir_binary(IR_EQ, plus(place, small(1)), ir_position(IR_GROUPS)));
  struct ir_builder resetter = when(&last, is_first_lane());
  ir_emit_store(&resetter, ticket, small(0));
  return last;
}
