/* A region on host threads: the driver runs its serial code, and each nest is shared out.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/allocate.h"
#include "kernelc/schedule/band.h"
#include "kernelc/schedule/bins.h"
#include "kernelc/schedule/host.h"
#include "kernelc/schedule/remarks.h"
#include "kernelc/schedule/trace.h"
#include "kernelc/schedule/work.h"

enum {
  /* Waking the team costs about as much as this many operations, once they are vectorised.  All of
     it wakes however few parts there are, so a further part costs far less. */
  OPERATIONS_PER_TEAM = 96000,
  OPERATIONS_PER_THREAD = 12000,
  NARROWEST_PANEL = 8,
  LONGEST_PANEL = 1 << 18,
  BINS_BUDGET = 1 << 20,
};

static struct ir_expr *count_parts(struct launch *launch, const struct band *band) {
  struct ir_expr *operations = ir_let(&launch->host, NULL, operations_in(band->scope));
  struct ir_expr *repaid =
      ir_select(below(operations, ir_float(IR_F64, OPERATIONS_PER_TEAM)), ir_float(IR_F64, 1),
                times(operations, ir_float(IR_F64, 1.0L / OPERATIONS_PER_THREAD)));
  struct ir_expr *threads = least(device_fact(launch, OFFRAMP_FACT_UNITS), band_size(band));
  repaid = wide(least(repaid, ir_float(IR_F64, INT32_MAX)));
  return ir_let(&launch->host, "parts", count_up_to(repaid, threads));
}

static struct bins *private_bins(struct launch *launch, struct share share, struct ir_expr *parts,
                                 ir_list *work) {
  if (!has_bins(launch))
    return NULL;
  struct ir_expr *updates = quotient(atomics_in(scope_of(launch->nest)), parts);
  struct bins *bins = privatise_atomics(launch, number(BINS_BUDGET), updates);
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

/* What is common to the ways of running a nest. */
struct job {
  struct launch launch;
  struct share share;
  struct ir_expr *parts;
  partial_list partials;
  ir_list work;
};

static struct ir_builder start_job(struct job *job, const struct launch *launch,
                                   struct ir_expr *parts) {
  *job = (struct job){*launch, .parts = parts};
  job->share = new_share(&job->launch);
  job->partials = partials_for(launch->host.function, launch->nest->loop.facts.reductions);
  struct ir_builder b = ir_inside(&launch->host, &job->work);
  partials_clear(&b, job->partials);
  return b;
}

static void run_job(struct job *job, enum offramp_simd lowest, enum offramp_simd highest) {
  struct launch *launch = &job->launch;
  struct ir_expr *parts =
      place_allocations(launch, job->work, (struct owners){job->share.part, job->parts, number(1)});
  struct ledger ledger = {.capacity = parts};
  if (job->partials.count) {
    struct ir_builder b = ir_inside(&launch->host, &job->work);
    ledger.memory = device_scratch(launch, ledger_bytes(job->partials, parts));
    ledger_write(&b, ledger, job->partials, job->share.part);
  }
  launch_shares(launch, job->share, parts, job->work, lowest, highest);
  if (job->partials.count)
    combine_parts(&launch->host, job->partials, ledger);
}

static void share_in_chunks(struct launch *launch, struct ir_expr *parts) {
  struct job job;
  struct ir_builder b = start_job(&job, launch, parts);
  const struct bins *bins = private_bins(&job.launch, job.share, parts, &job.work);
  const struct band *band = band_of(launch->driver, launch->nest);
  explain_band(launch->driver, band, IR_GANG, NULL);
  emit_chunks(&b, launch->driver, band, job.partials, job.share);
  if (bins)
    ir_append(&b, bins->flush);
  run_job(&job, OFFRAMP_SIMD_BASE, OFFRAMP_SIMD_AVX512);
}

static void share_in_panels(const struct launch *launch, const struct reuse *reuse,
                            struct ir_expr *parts, enum offramp_simd lowest,
                            enum offramp_simd highest) {
  struct job job;
  struct ir_builder b = start_job(&job, launch, parts);
  explain_band(launch->driver, reuse->sweep->band, IR_GANG, NULL);
  explain(launch->driver, launch->nest, "Tiles in %s vector registers",
          lowest == OFFRAMP_SIMD_AVX512 ? "AVX-512" : "SSE2 or AVX2");
  emit_panels(&b, reuse, job.partials, job.share, highest);
  run_job(&job, lowest, highest);
}

static void try_panels(struct launch *launch, const struct reuse *reuse, struct ir_expr *parts) {
  const struct axis *axes = reuse->sweep->band->axes;
  struct ir_expr *suits =
      also(also(reuse->exact, at_least(reuse->sweep->axis.trips, number(NARROWEST_PANEL))),
           also(at_least(axes[reuse->axes[ROWS]].trips, number(NARROWEST_PANEL / 2)),
                at_least(axes[reuse->axes[COLUMNS]].trips, number(NARROWEST_PANEL))));
  suits = also(suits, below(reuse->sweep->axis.trips, number(LONGEST_PANEL)));
  struct launch tiled;
  struct launch widest;
  if (!variant_if(launch, when_whole(launch->driver->entry.region, suits), &tiled))
    return;
  trace_rewrite(&tiled, REWRITE_TILE);
  if (variant_if(&tiled, has_simd(&tiled, OFFRAMP_SIMD_AVX512), &widest))
    share_in_panels(&widest, reuse, parts, OFFRAMP_SIMD_AVX512, OFFRAMP_SIMD_AVX512);
  if (!tiled.is_settled)
    share_in_panels(&tiled, reuse, parts, OFFRAMP_SIMD_BASE, OFFRAMP_SIMD_AVX2);
}

static void share_nest(struct launch *launch) {
  const struct band *band = band_of(launch->driver, launch->nest);
  struct ir_expr *parts = count_parts(launch, band);
  const struct reuse *reuse = reuse_in(launch->driver, band);
  if (reuse)
    try_panels(launch, reuse, parts);
  if (!launch->is_settled)
    share_in_chunks(launch, parts);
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
