/* From a directive's maps to sorted pieces and their groups.
   SPDX-License-Identifier: MIT */
#include "core/plan.h"
#include "report/dump.h"
#include "report/message.h"
#include <stdlib.h>
#include <string.h>

void ofr_start_plan(struct ofr_plan *plan, enum ofr_counter counter, struct ofr_queue *queue,
                    const struct offramp_site *site) {
  plan->mover.queue = queue;
  plan->mover.site = site;
  plan->mover.host = plan->cluster.host = (struct ofr_range){NULL, NULL};
  plan->mover.pack.block = NULL;
  plan->mover.part_count = 0;
  plan->table = &queue->device->table;
  plan->counter = counter;
  plan->stray = NULL;
  plan->in_place = plan->on_host = plan->postpones = false;
  OFR_START(plan->pieces);
  OFR_START(plan->order);
  OFR_START(plan->holds);
  OFR_START(plan->overlays);
  OFR_START(plan->displaced);
}

void ofr_finish_plan(struct ofr_plan *plan) {
  OFR_FINISH(plan->pieces);
  OFR_FINISH(plan->order);
  OFR_FINISH(plan->holds);
  OFR_FINISH(plan->overlays);
  OFR_FINISH(plan->displaced);
}

void ofr_carry_out(struct ofr_plan *plan, ofr_step *step) {
  pthread_mutex_lock(&plan->table->lock);
  step(plan);
  pthread_mutex_unlock(&plan->table->lock);
  ofr_complete(plan->mover.queue, plan->mover.site);
}

bool ofr_has_valid_length(const struct offramp_map *map) {
  for (int64_t i = 0; i < map->rank; i++)
    if (map->dimensions[i].length < 0)
      return false;
  return map->bytes >= 0 && map->bytes <= INTPTR_MAX - (intptr_t)map->start;
}

void ofr_add_maps(struct ofr_plan *plan, const struct offramp_map *maps, int64_t count) {
  for (const struct offramp_map *map = maps; map < maps + count; map++) {
    struct ofr_piece *piece = OFR_APPEND(plan->pieces);
    *piece = (struct ofr_piece){
        map->name, map->base, {map->start, map->start}, map->pointer, .flags = map->flags};
    if (map->flags & OFFRAMP_MAP_POINTER_ONLY) {
      piece->base = piece->host.start = piece->host.end = map->pointer ? *map->pointer : NULL;
    } else if (map->base && !(map->flags & OFFRAMP_MAP_UNBOUNDED)) {
      if (!ofr_has_valid_length(map))
        ofr_fail(acc_error_invalid_data_section, plan->mover.site,
                 "the length of %s is negative or too large", map->name);
      piece->host.end += map->bytes;
      piece->rank = map->rank;
      piece->dimensions = map->rank > 0 ? map->dimensions : NULL;
    }
  }
}

/* ---- Sections of several dimensions ---- */

/* The dimensions up to the first whose elements are pointers. */
static int64_t direct_rank(const struct offramp_dimension *dimensions, int64_t rank) {
  int64_t count = 1;
  while (count < rank && !dimensions[count - 1].indirect)
    count++;
  return count;
}

static struct ofr_range span(char *base, const struct offramp_dimension *dimensions, int64_t rank) {
  struct ofr_range range = {base, base + dimensions[rank - 1].stride};
  bool empty = false;
  for (const struct offramp_dimension *at = dimensions; at < dimensions + rank; at++) {
    range.start += at->lower * at->stride;
    range.end += (at->lower + at->length - 1) * at->stride;
    empty |= at->length == 0;
  }
  return empty ? ofr_range_of(range.start, 0) : range;
}

static bool has_gaps(const struct ofr_piece *piece) {
  size_t bytes = (size_t)piece->dimensions[piece->rank - 1].stride;
  for (int64_t i = 0; i < piece->rank; i++)
    bytes *= (size_t)piece->dimensions[i].length;
  return bytes < ofr_bytes(piece->host);
}

typedef void run_visitor(struct ofr_plan *plan, struct ofr_range run, const void *context);

static void visit_runs(struct ofr_plan *plan, char *base, const struct offramp_dimension *dimension,
                       int64_t rank, run_visitor *visit, const void *context) {
  char *first = base + dimension->lower * dimension->stride;
  if (rank == 1)
    visit(plan, ofr_range_of(first, (size_t)(dimension->length * dimension->stride)), context);
  else
    for (int64_t i = 0; i < dimension->length; i++)
      visit_runs(plan, first + i * dimension->stride, dimension + 1, rank - 1, visit, context);
}

static void add_rows(struct ofr_plan *plan, struct ofr_range pointers, const void *context) {
  const struct ofr_piece *model = context;
  int64_t rank = direct_rank(model->dimensions, model->rank);
  for (void **pointer = (void **)pointers.start; pointer < (void **)pointers.end; pointer++) {
    if (!*pointer)
      continue;
    struct ofr_piece *row = OFR_APPEND(plan->pieces);
    *row = *model;
    row->pointer = pointer;
    row->base = *pointer;
    row->host = span(row->base, model->dimensions, rank);
  }
}

/* Rows are appended, so the caller's loop expands them in turn. */
static void expand(struct ofr_plan *plan, size_t index) {
  struct ofr_piece *piece = &plan->pieces.at[index];
  const struct offramp_dimension *dimensions = piece->dimensions;
  int64_t rank = direct_rank(dimensions, piece->rank);
  struct ofr_piece row = {piece->name, .flags = piece->flags | OFR_ROW,
                          .dimensions = dimensions + rank, .rank = piece->rank - rank};
  piece->rank = rank;
  piece->host = span(piece->base, dimensions, rank);
  if (!has_gaps(piece))
    piece->dimensions = NULL;
  if (row.rank == 0)
    return;
  /* A null row must be null on the device too, whatever the clause. */
  piece->flags |= OFR_ROW_TABLE | OFFRAMP_MAP_TO;
  piece->flags &= ~(int64_t)(OFFRAMP_MAP_FROM | OFFRAMP_MAP_ZERO);
  visit_runs(plan, piece->base, dimensions, rank, add_rows, &row);
}

/* ---- Groups ---- */

bool ofr_claims(const struct ofr_piece *piece) {
  return piece->host.start < piece->host.end &&
         !(piece->flags & (OFFRAMP_MAP_PRIVATE | OFFRAMP_MAP_IF_PRESENT | OFFRAMP_MAP_UNUSED));
}

bool ofr_is_followed_blindly(const struct ofr_piece *piece) {
  return piece->base && (piece->flags & OFFRAMP_MAP_UNBOUNDED) &&
         !(piece->flags & (OFFRAMP_MAP_IF_PRESENT | OFFRAMP_MAP_POINTER_ONLY | OFFRAMP_MAP_UNUSED));
}

static int compare_starts(const void *left, const void *right) {
  const char *a = (*(struct ofr_piece *const *)left)->host.start;
  const char *b = (*(struct ofr_piece *const *)right)->host.start;
  return (a > b) - (a < b);
}

/* qsort alone would be most of the cost of a usual directive. */
static void sort(struct ofr_piece **order, size_t count) {
  enum { FEW = 32 };
  if (count > FEW) {
    qsort((void *)order, count, sizeof(struct ofr_piece *), compare_starts);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    struct ofr_piece *piece = order[i];
    size_t at = i;
    for (; at > 0 && order[at - 1]->host.start > piece->host.start; at--)
      order[at] = order[at - 1];
    order[at] = piece;
  }
}

void ofr_order_pieces(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count; i++)
    if (plan->pieces.at[i].dimensions)
      expand(plan, i);
  for (size_t i = 0; i < plan->pieces.count; i++)
    if (ofr_claims(&plan->pieces.at[i]))
      *OFR_APPEND(plan->order) = &plan->pieces.at[i];
  sort(plan->order.at, plan->order.count);
}

/* A region has one address for each pointer, so all sections from one base must share a shift. */
bool ofr_next_group(const struct ofr_plan *plan, struct ofr_group *group) {
  struct ofr_piece *const *order = plan->order.at;
  size_t at = group->last;
  if (at == plan->order.count)
    return false;
  group->first = at;
  group->host = order[at]->host;
  while (++at < plan->order.count &&
         (order[at]->host.start < group->host.end ||
          (plan->counter == OFR_FOR_REGION && order[at]->base == order[at - 1]->base)))
    group->host = ofr_hull(group->host, order[at]->host);
  group->last = at;
  return true;
}

struct ofr_mapping *ofr_look_up(const struct ofr_plan *plan, const struct ofr_piece *piece) {
  if (!piece->base)
    return NULL;
  if (ofr_bytes(piece->host) > 0)
    return ofr_first_mapping(plan->table, piece->host);
  struct ofr_mapping *mapping = ofr_target_of(plan->table, piece->host.start);
  if (!mapping && piece->base != piece->host.start)
    mapping = ofr_target_of(plan->table, piece->base);
  return mapping;
}

/* One variable in two clauses counts once, but two pointers to the same data count twice, since
   they may well leave in separate directives. */
int64_t ofr_references(const struct ofr_plan *plan, const struct ofr_group *group) {
  if (plan->counter != OFR_FOR_DIRECTIVE)
    return 1;
  int64_t count = 0;
  for (size_t i = group->first; i < group->last; i++) {
    size_t earlier = group->first;
    while (!ofr_same_variable(plan->order.at[earlier]->name, plan->order.at[i]->name))
      earlier++;
    count += earlier == i;
  }
  return count;
}

struct movement {
  struct ofr_mover *mover;
  enum ofr_move move;
  const struct ofr_mapping *mapping;
  struct ofr_range within;
  const char *name;
};

static void move_run(struct ofr_plan *plan, struct ofr_range run, const void *context) {
  const struct movement *movement = context;
  (void)plan;
  ofr_move(movement->mover, movement->move, movement->mapping, ofr_common(run, movement->within),
           movement->name);
}

void ofr_move_group_by(struct ofr_mover *mover, struct ofr_plan *plan,
                       const struct ofr_group *group, int64_t flag, enum ofr_move move,
                       const struct ofr_mapping *mapping) {
  struct movement movement = {mover, move, mapping, mapping->host, NULL};
  for (size_t i = group->first; i < group->last; i++) {
    const struct ofr_piece *piece = plan->order.at[i];
    if (!(piece->flags & flag))
      continue;
    bool may_be_read_only = piece->flags & (OFFRAMP_MAP_KEEP_UNCHANGED | OFFRAMP_MAP_CONSTANT);
    movement.move = move == OFR_DOWNLOAD && may_be_read_only ? OFR_DOWNLOAD_CHANGES : move;
    movement.name = piece->name;
    if (piece->dimensions) {
      visit_runs(plan, piece->base, piece->dimensions, piece->rank, move_run, &movement);
    } else {
      move_run(plan, piece->host, &movement);
      movement.within.start = OFR_MAX(movement.within.start, piece->host.end);
    }
  }
}

void ofr_move_group(struct ofr_plan *plan, const struct ofr_group *group, int64_t flag,
                    enum ofr_move move, const struct ofr_mapping *mapping) {
  ofr_move_group_by(&plan->mover, plan, group, flag, move, mapping);
}

/* ---- Errors ---- */

void ofr_report_absent(const struct ofr_plan *plan, const struct ofr_piece *piece) {
  const struct ofr_device *device = plan->mover.queue->device;
  size_t bytes = ofr_bytes(piece->host);
  ofr_dump_table_for_error(device);
  ofr_fail(acc_error_not_present, plan->mover.site, "%s is not present on %s device %d (%s %p)",
           piece->name, device->backend->name, device->number,
           bytes ? ofr_text("%zu bytes at", bytes) : "it points to", (void *)piece->host.start);
}

void ofr_report_partial(const struct ofr_plan *plan, const struct ofr_piece *piece) {
  const struct ofr_device *device = plan->mover.queue->device;
  struct ofr_survey survey = ofr_survey(plan->table, piece->host);
  const struct ofr_mapping *other = survey.first;
  ofr_dump_table_for_error(device);
  ofr_fail(acc_error_partly_present, plan->mover.site,
           "%s is %s on %s device %d: it is %zu bytes at %p, but %s%s is %zu bytes at %p",
           piece->name,
           survey.presence == OFR_PRESENT ? "present only in separate parts" : "partly present",
           device->backend->name, device->number, ofr_bytes(piece->host), (void *)piece->host.start,
           other->name, other->line ? ofr_text(", from line %d,", other->line) : "",
           ofr_bytes(other->host), (void *)other->host.start);
}
