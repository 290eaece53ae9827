/* A region on host threads: the driver runs its serial code, and each nest is shared out.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/allocate.h"
#include "kernelc/schedule/band.h"
#include "kernelc/schedule/bins.h"
#include "kernelc/schedule/share.h"
#include "kernelc/schedule/work.h"

enum {
  /* Waking a thread costs about as much as this many operations, once they are vectorised. */
  OPERATIONS_PER_THREAD = 24000,
  UNEVEN_CHUNKS_PER_THREAD = 16,
  BINS_BUDGET = 1 << 20,
  CACHE_LINE = 64,
};

static struct ir_expr *count_parts(struct launch *launch, const struct band *band) {
  struct ir_expr *repaid =
      times(operations_in(band->scope), ir_float(IR_F64, 1.0L / OPERATIONS_PER_THREAD));
  struct ir_expr *threads = least(device_fact(launch, OFFRAMP_FACT_UNITS), band_size(band));
  repaid = wide(least(repaid, ir_float(IR_F64, INT32_MAX)));
  return ir_let(&launch->host, "parts", count_up_to(repaid, threads));
}

/* The outermost axis with a few iterations for each chunk, or else the longest. */
static struct ir_expr *axis_to_cut(struct ir_builder *b, const struct band *band,
                                   struct ir_expr *chunks) {
  struct ir_expr *axis = number(0);
  struct ir_expr *length = band->axes[0].trips;
  for (unsigned a = 1; a < band->rank; a++) {
    struct ir_expr *is_better = ir_let(
        b, NULL, also(below(length, times(chunks, number(4))), below(length, band->axes[a].trips)));
    axis = ir_let(b, "axis", ir_select(is_better, number(a), axis));
    length = ir_let(b, NULL, ir_select(is_better, band->axes[a].trips, length));
  }
  return axis;
}

/* Where chunk number CHUNK of CHUNKS starts on AXIS, in the type of its counter. */
static struct ir_expr *boundary(const struct axis *axis, struct ir_expr *chunk,
                                struct ir_expr *chunks) {
  struct ir_expr *along = quotient(times(axis->trips, chunk), chunks);
  return ir_convert(axis->loop->dest->type, plus(axis->lower, along));
}

static void emit_chunk(struct ir_builder b, const struct band *band, partial_list partials,
                       struct ir_expr *chunk, struct ir_expr *chunks) {
  struct ir_expr *cut = axis_to_cut(&b, band, chunks);
  struct ir_expr *bounds[MAX_BAND][2];
  for (unsigned a = 0; a < band->rank; a++)
    for (int end = 0; end < 2; end++)
      bounds[a][end] =
          ir_let(&b, NULL,
                 ir_select(also(ir_binary_int(IR_EQ, cut, a), below(number(1), chunks)),
                           boundary(&band->axes[a], plus(chunk, number(end)), chunks),
                           boundary(&band->axes[a], number(end), number(1))));
  struct point point;
  struct ir_stmt *loop = NULL;
  for (unsigned a = 0; a < band->rank; a++) {
    loop = ir_emit_for(&b, NULL, bounds[a][0], bounds[a][1], NULL);
    loop->dest = band->axes[a].loop->dest;
    point.along[a] = minus(wide(ir_ref(loop->dest)), band->axes[a].lower);
    b.list = &loop->body;
  }
  if (loop && !has_last_value(band->reductions))
    loop->loop.facts = (struct ir_loop_facts){.parallel = true, .reductions = band->reductions};
  emit_renamed(&b, band, partials, point, ir_duplicate(band->body));
}

/* Uneven work is cut finer and dealt out in turn, which balances it without timing. */
static void emit_chunks(struct ir_builder *b, const struct band *band, partial_list partials,
                        struct share share) {
  if (!is_uneven(band->scope)) {
    emit_chunk(*b, band, partials, share.part, share.parts);
    return;
  }
  struct ir_expr *chunks =
      ir_let(b, "chunks",
             ir_select(below(number(1), share.parts),
                       times(share.parts, number(UNEVEN_CHUNKS_PER_THREAD)), number(1)));
  struct ir_stmt *turns = ir_emit_for(b, "chunk", share.part, chunks, share.parts);
  emit_chunk(ir_inside(b, &turns->body), band, partials, ir_ref(turns->dest), chunks);
}

static struct bins *private_bins(struct launch *launch, struct share share, struct ir_expr *parts,
                                 ir_list *work) {
  if (!has_bins(launch))
    return NULL;
  struct ir_expr *operations =
      wide(least(operations_in(scope_of(launch->nest)), ir_float(IR_F64, INT64_MAX / 2)));
  struct bins *bins = privatise_atomics(launch, number(BINS_BUDGET),
                                        quotient(operations, times(parts, number(24))));
  struct ir_expr *stride = ir_let(&launch->host, NULL, rounded_up(bins->bytes, CACHE_LINE));
  struct ir_expr *memory = device_scratch(launch, times(stride, parts));
  struct ir_builder b = ir_inside(&launch->host, work);
  ir_emit_assign(&b, bins->memory, ir_offset(memory, times(stride, share.part)));
  ir_append(&b, bins->clear);
  return bins;
}

static void combine_parts(struct ir_builder *host, partial_list partials, struct ledger ledger) {
  partials_save(host, partials);
  partials_clear(host, partials);
  struct ir_stmt *parts = ir_emit_for(host, "part", number(0), ledger.capacity, NULL);
  struct ir_builder inside = ir_inside(host, &parts->body);
  ledger_absorb(&inside, ledger, partials, ir_ref(parts->dest));
  partials_finish(host, partials);
}

static void share_nest(struct launch *launch) {
  struct share share = new_share(launch);
  struct ir_expr *parts = count_parts(launch, band_of(launch->driver, launch->nest));
  ir_list work = {0};
  struct ir_builder b = ir_inside(&launch->host, &work);
  const struct bins *bins = private_bins(launch, share, parts, &work);
  const struct band *band = band_of(launch->driver, launch->nest);
  explain(launch->driver, band->axes[0].loop, "#pragma acc loop gang");

  partial_list partials = partials_for(b.function, band->reductions);
  partials_clear(&b, partials);
  emit_chunks(&b, band, partials, share);
  if (bins)
    ir_append(&b, bins->flush);
  parts = place_allocations(launch, work, (struct owners){share.part, parts, number(1)});
  struct ledger ledger = {.capacity = parts};
  if (partials.count) {
    ledger.memory = device_scratch(launch, ledger_bytes(partials, parts));
    ledger_write(&b, ledger, partials, share.part);
  }
  launch_shares(launch, share, parts, work);
  if (partials.count)
    combine_parts(&launch->host, partials, ledger);
}

/* COPIES is a copy of ORIGINALS, which stay whole for analysis. */
static ir_list drive_list(struct driver *driver, ir_list originals, ir_list copies) {
  ir_list code = {0};
  for (size_t at = 0; at < originals.count; at++) {
    struct ir_stmt *original = originals.items[at];
    struct ir_stmt *copy = copies.items[at];
    struct launch launch = {
        driver,
        {driver->entry.unit, driver->entry.region->function, &code, original->at},
        .nest = original};
    if (is_parallel(original)) {
      share_nest(&launch);
    } else if (original->kind == IR_ALLOC &&
               (original->alloc.bytes->kind != IR_INT ||
                original->alloc.bytes->integer > driver->target->private_bytes)) {
      allocate_in_driver(&launch, original);
    } else {
      copy->body = drive_list(driver, original->body, copy->body);
      copy->orelse = drive_list(driver, original->orelse, copy->orelse);
      IR_PUSH(code, copy);
    }
  }
  return code;
}

ir_list drive_threads(struct driver *driver) {
  ir_list body = driver->entry.region->function->body;
  return drive_list(driver, body, ir_duplicate(body));
}
