/* Loads that cross the direction of the stores, turned round in scratchpad.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/wording.h"
#include "kernelc/schedule/blocks.h"
#include "kernelc/schedule/crossing.h"
#include "kernelc/schedule/gpu.h"
#include "kernelc/schedule/interleave.h"
#include "kernelc/schedule/remarks.h"
#include "kernelc/schedule/trace.h"

enum { STAGE_LANES = 256, WIDEST_TILE = 64, NARROWEST_TILE = 32 };
enum { LOADED, STORED };

struct stage {
  const struct band *band;
  const struct crossing *crossing;
  struct blocking blocking;
  unsigned widths[2];
  struct point corner;
  struct ir_expr *inside[2];
  ir_exprs buffers;
};

/* One element of padding makes both directions free of bank conflicts. */
static int64_t buffer_elements(const unsigned widths[2]) {
  return (int64_t)(widths[LOADED] + 1) * widths[STORED];
}

/* The place in the tile that this lane takes in turn number TURN, with lanes going ALONG. */
static void place_in_turn(const struct stage *stage, int along, struct ir_expr *turn,
                          struct ir_expr *place[2]) {
  unsigned width = stage->widths[along];
  struct ir_expr *lane = ir_position(IR_LANE);
  place[along] = ir_binary_int(IR_AND, lane, width - 1);
  place[!along] =
      plus(quotient(lane, small(width)), ir_binary_int(IR_MUL, turn, STAGE_LANES / width));
}

static struct point point_of(const struct stage *stage, struct ir_expr *const place[2]) {
  struct point point = stage->corner;
  for (int d = LOADED; d <= STORED; d++)
    point.along[stage->blocking.axes[d]] =
        plus(point.along[stage->blocking.axes[d]], wide(place[d]));
  return point;
}

static struct ir_expr *buffered(const struct stage *stage, size_t load,
                                struct ir_expr *const place[2]) {
  struct ir_expr *index =
      plus(ir_binary_int(IR_MUL, place[STORED], stage->widths[LOADED] + 1), place[LOADED]);
  return element(stage->buffers.items[load], stage->crossing->loads.items[load]->stmt->dest->type,
                 index);
}

static void fill_place(struct ir_builder *b, const struct stage *stage, ir_list early,
                       struct ir_expr *const place[2]) {
  struct ir_renaming renaming = {0};
  enter_iteration(b, stage->band, point_of(stage, place), &renaming);
  ir_append(b, ir_copy_list(&renaming, early));
  for (size_t l = 0; l < stage->buffers.count; l++)
    ir_emit_store(b, buffered(stage, l, place),
                  ir_copy_expr(&renaming, ir_ref(stage->crossing->loads.items[l]->stmt->dest)));
}

static void run_place(struct ir_builder *b, const struct stage *stage, partial_list partials,
                      struct ir_expr *const place[2]) {
  struct ir_renaming renaming = {0};
  struct point point = point_of(stage, place);
  enter_iteration(b, stage->band, point, &renaming);
  ir_list body = ir_copy_list(&renaming, stage->band->body);
  for (size_t at = 0; at < body.count; at++)
    for (size_t l = 0; l < stage->buffers.count; l++)
      if (stage->crossing->loads.items[l]->stmt == stage->band->body.items[at])
        body.items[at]->load =
            (struct ir_memory){.address = buffered(stage, l, place),
                               .align = ir_type_bytes(body.items[at]->dest->type)};
  emit_renamed(b, stage->band, partials, point, body);
}

/* A whole tile needs no tests, so its turns are unrolled and their loads are in flight together. */
static void emit_phase(struct ir_builder *b, const struct stage *stage, int along, ir_list early,
                       partial_list partials) {
  unsigned turns = stage->widths[LOADED] * stage->widths[STORED] / STAGE_LANES;
  struct ir_stmt *choice =
      ir_emit_if(b, also(ir_binary_int(IR_EQ, stage->inside[LOADED], stage->widths[LOADED]),
                         ir_binary_int(IR_EQ, stage->inside[STORED], stage->widths[STORED])));
  for (int is_whole = 0; is_whole < 2; is_whole++) {
    struct ir_builder branch = ir_inside(b, is_whole ? &choice->body : &choice->orelse);
    struct ir_stmt *loop = ir_emit_for(&branch, "turn", small(0), small(turns), NULL);
    loop->loop.facts.unroll = is_whole ? turns : 1;
    struct ir_builder turn = ir_inside(b, &loop->body);
    struct ir_expr *place[2];
    place_in_turn(stage, along, ir_ref(loop->dest), place);
    if (!is_whole)
      turn = when(&turn, also(below(place[LOADED], stage->inside[LOADED]),
                              below(place[STORED], stage->inside[STORED])));
    if (along == LOADED)
      fill_place(&turn, stage, early, place);
    else
      run_place(&turn, stage, partials, place);
  }
  ir_emit(b, IR_BARRIER);
}

static void launch_staged(struct launch *launch, struct stage *stage) {
  const struct band *band = stage->band;
  ir_list work = {0};
  struct ir_builder b = ir_inside(&launch->host, &work);
  partial_list partials = partials_for(b.function, band->reductions);
  explain_band(launch->driver, band, IR_GANG | IR_VECTOR,
               ir_format("%u,%u", stage->widths[LOADED], stage->widths[STORED]));
  IR_EACH (load, stage->crossing->loads) {
    explain(launch->driver, band->root, "Cached references to size [%ux%u] block of '%s'",
            stage->widths[LOADED], stage->widths[STORED],
            access_title(launch->driver->entry.unit, load));
    IR_PUSH(stage->buffers,
            ir_emit_alloc(&b, access_name(load), IR_SPACE_SCRATCHPAD,
                          times(load->bytes, number(buffer_elements(stage->widths))), 16));
  }
  trace_rewrite(launch, REWRITE_STAGE);
  struct ir_builder inside =
      each_block(&b, band, &stage->blocking, wide(ir_position(IR_GROUP)), NULL,
                 wide(ir_position(IR_GROUPS)), &stage->corner, stage->inside);
  emit_phase(&inside, stage, LOADED, plan_interleaving(launch->driver, band).loads, partials);
  emit_phase(&inside, stage, STORED, (ir_list){0}, partials);
  struct ir_expr *tiles = guess_count(launch, block_count(band, &stage->blocking));
  struct shape shape = {groups_up_to(launch, band, tiles), number(STAGE_LANES),
                        .max_lanes = STAGE_LANES, .exact_lanes = true};
  launch_parallel(launch, shape, work, partials, true);
}

static bool fit_tile(const struct target *target, struct stage *stage) {
  int64_t bytes = 0;
  IR_EACH (load, stage->crossing->loads)
    bytes += load->bytes->integer;
  int64_t room = target->shared_bytes + target->shared_bytes / 16;
  stage->widths[LOADED] = stage->widths[STORED] = WIDEST_TILE;
  for (int d = STORED; d >= LOADED; d--)
    if (bytes * buffer_elements(stage->widths) > room)
      stage->widths[d] = NARROWEST_TILE;
  stage->blocking =
      (struct blocking){{stage->crossing->loaded_along, stage->crossing->stored_along},
                        {number(stage->widths[LOADED]), number(stage->widths[STORED])}};
  return bytes * buffer_elements(stage->widths) <= room;
}

void map_to_stages(struct launch *launch, const struct band *band) {
  struct stage stage = {band, .crossing = crossing_in(launch->driver, band)};
  if (!stage.crossing || !fit_tile(launch->driver->target, &stage))
    return;
  struct ir_expr *test = at_least(lanes_up_to(launch, number(STAGE_LANES)), number(STAGE_LANES));
  for (int d = LOADED; d <= STORED; d++)
    test = also(test, at_least(guess_count(launch, band->axes[stage.blocking.axes[d]].trips),
                               number(stage.widths[d] / 4)));
  struct launch variant;
  if (variant_if(launch, test, &variant))
    launch_staged(&variant, &stage);
}
