/* The report on where a region's data goes, and on the hints that were not followed.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/extreme.h"
#include "kernelc/analyse/wording.h"
#include "kernelc/schedule/hints.h"
#include "kernelc/schedule/schedule.h"
#include "kernelc/schedule/transfer.h"

#include <inttypes.h>
#include <string.h>

/* Of the SW26010, which the hints were written for. */
enum { LDM_BYTES = 64 << 10, CORES = 64 };
enum column { VARIABLE, CLAUSES, BLOCK, BYTES, ON_GPU, ON_HOST, COLUMNS };

struct row {
  const char *cells[COLUMNS];
  const struct ir_argument *argument; /* or null */
  unsigned kinds;                     /* a bit for each kind of hint on it */
  int64_t size;
  bool is_scalar;
  struct block block;
  const struct poly *bytes; /* of LDM; null if it has none, or that is unknown */
};

struct report {
  FILE *out;
  const struct ir_unit *unit;
  const struct ir_region *region;
  ir_functions made; /* for the region, by all its schedules */
  const struct target *gpu;
  IR_VEC(struct row *) rows;
};

static bool has_hint(const struct row *row, enum ir_hint_kind kind) {
  return row->kinds & 1U << kind;
}

static struct row *row_for(struct report *r, const char *name) {
  IR_EACH (row, r->rows)
    if (strcmp(row->cells[VARIABLE], name) == 0)
      return row;
  struct row *row = IR_NEW(struct row);
  row->cells[VARIABLE] = name;
  IR_PUSH(r->rows, row);
  return row;
}

static void gather_rows(struct report *r) {
  IR_EACH (hint, r->region->hints) {
    if (hint->kind == IR_HINT_TILE || hint->kind == IR_HINT_OTHER)
      continue;
    struct row *row = row_for(r, hint->name);
    row->cells[CLAUSES] = listed(row->cells[CLAUSES], hint->clause);
    if (!has_hint(row, IR_HINT_PRIVATE)) {
      row->size = hint->size;
      row->is_scalar = hint->is_scalar;
    }
    row->kinds |= 1U << hint->kind;
  }
  IR_EACH (argument, r->region->arguments)
    if (argument->map >= 0 && argument->var->name)
      row_for(r, argument->var->name)->argument = argument;
}

/* ---- On a Sunway ---- */

static void measure(const struct report *r, struct row *row) {
  const char **shape = &row->cells[BLOCK];
  int64_t whole = row->argument ? row->argument->bytes : -1;
  bool is_staged = has_hint(row, IR_HINT_BLOCKS) || has_hint(row, IR_HINT_TRANSPOSE);
  if (row->is_scalar || has_hint(row, IR_HINT_PRIVATE)) {
    *shape = row->is_scalar ? "scalar" : "whole";
    row->bytes = row->size ? poly_constant(row->size) : NULL;
  } else if (has_hint(row, IR_HINT_WHOLE)) {
    *shape = "whole";
    row->bytes = whole >= 0 ? poly_constant(whole) : NULL;
  } else if (is_staged) {
    row->block =
        row->argument ? block_of(r->unit, r->region, row->argument, row->size) : row->block;
    *shape = row->block.shape ? row->block.shape : "unknown";
    row->bytes = poly_scale(row->block.elements, row->size);
  } else {
    *shape = has_hint(row, IR_HINT_CACHE) ? "cache lines" : "none";
  }
  row->cells[BYTES] = row->bytes ? poly_text(row->bytes) : "-";
}

static void print_blocks_total(const struct report *r) {
  const struct poly *total = poly_constant(0);
  IR_EACH (row, r->rows)
    total = row->bytes ? poly_add(total, row->bytes) : total;
  int64_t bytes = 0;
  poly_is_constant(total, &bytes);
  fprintf(r->out, "  On a Sunway these blocks take %s of the %d bytes of a core's LDM%s.\n",
          poly_text(total), LDM_BYTES, bytes > LDM_BYTES ? "; here that is no limit" : "");
}

static void explain_idle_cores(const struct report *r, const struct ir_hint *tile,
                               struct ir_stmt *loop) {
  struct ir_expr *trips = when_whole(r->region, minus(loop->loop.upper, loop->loop.lower));
  if (spread_loop(loop) != loop || trips->kind != IR_INT || tile->size < 2)
    return;
  IR_EACH (inner, loop->body)
    if (inner->kind == IR_FOR && inner->loop.facts.promise == IR_LOOP_INDEPENDENT)
      return;
  int64_t tiles = (trips->integer + tile->size - 1) / tile->size;
  if (tiles < CORES)
    fprintf(r->out,
            "    On a Sunway its %" PRId64 " iterations make %" PRId64 " tiles, so %" PRId64
            " of the %d cores idle.\n",
            trips->integer, tiles, CORES - tiles, CORES);
}

static bool grows_with(const struct report *r, const struct row *row, const struct ir_hint *tile) {
  IR_EACH (loop, row->block.tiled)
    if (hint_for_loop(r->region, IR_HINT_TILE, loop, NULL) == tile)
      return true;
  return false;
}

static void explain_tile(const struct report *r, const struct ir_hint *tile) {
  fprintf(r->out,
          "  tile(%s) of loop %s at line %d is not followed: each device sizes its own tiles, so "
          "it costs nothing.\n",
          tile->size ? ir_format("%" PRId64, tile->size) : "...", tile->name, tile->at.line);
  IR_EACH (row, r->rows)
    if (row->bytes && grows_with(r, row, tile))
      fprintf(r->out,
              "    On a Sunway a core waits for %s bytes of %s with each tile, and longer with a "
              "larger one.\n",
              row->cells[BYTES], row->cells[VARIABLE]);
  IR_EACH (loop, ir_flatten(r->region->function->body))
    if (loop->kind == IR_FOR && hint_for_loop(r->region, IR_HINT_TILE, loop, NULL) == tile) {
      explain_idle_cores(r, tile, loop);
      return;
    }
}

/* ---- On the devices here ---- */

static bool is_for(const struct ir_function *function, const struct target *target) {
  return function->kind == IR_FUNCTION_KERNEL
             ? function->target == target->id
             : target->id == OFFRAMP_TARGET_THREADS && !function->is_minor;
}

static bool allocates(const struct ir_function *function, const char *name, enum ir_space space) {
  IR_EACH (stmt, ir_flatten(function->body))
    if (stmt->kind == IR_ALLOC && stmt->dest->name && strcmp(stmt->dest->name, name) == 0 &&
        (space == IR_SPACE_UNKNOWN || stmt->dest->space == space))
      return true;
  return false;
}

static bool is_kept_in(const struct report *r, const struct target *target, const char *name,
                       enum ir_space space) {
  IR_EACH (function, r->made)
    if (is_for(function, target) && allocates(function, name, space))
      return true;
  return false;
}

static const char *private_place(const struct report *r, const struct target *target,
                                 const struct row *row) {
  if (!allocates(r->region->function, row->cells[VARIABLE], IR_SPACE_UNKNOWN))
    return "registers";
  if (target->id == OFFRAMP_TARGET_THREADS)
    return "each thread's own";
  if (is_kept_in(r, target, row->cells[VARIABLE], IR_SPACE_SCRATCHPAD))
    return "scratchpad";
  return is_kept_in(r, target, row->cells[VARIABLE], IR_SPACE_PRIVATE) ? "each lane's own"
                                                                       : "global memory";
}

static const char *place_on(const struct report *r, const struct target *target,
                            const struct row *row) {
  if (!r->region->drivers[target->id])
    return "-";
  if (has_hint(row, IR_HINT_PRIVATE) || (row->is_scalar && !row->argument))
    return private_place(r, target, row);
  IR_EACH (hint, r->region->hints)
    if (hint->outcomes[target->id].place && strcmp(hint->name, row->cells[VARIABLE]) == 0)
      return hint->outcomes[target->id].place;
  if (target->id == OFFRAMP_TARGET_THREADS)
    return "in place";
  IR_EACH (access, accesses_in(r->region->function->body))
    if (row->argument && access->base == row->argument->var && is_atomic_update(access->stmt) &&
        is_kept_in(r, target, "bins", IR_SPACE_SCRATCHPAD))
      return "scratchpad, as bins";
  return is_kept_in(r, target, row->cells[VARIABLE], IR_SPACE_SCRATCHPAD) ? "scratchpad, in tiles"
                                                                          : "global memory";
}

static int64_t scratchpad_of(const struct report *r, const struct ir_function *kernel,
                             bool *varies) {
  int64_t bytes = 0;
  IR_EACH (stmt, ir_flatten(kernel->body)) {
    if (stmt->kind != IR_ALLOC || stmt->dest->space != IR_SPACE_SCRATCHPAD)
      continue;
    bytes += stmt->alloc.bytes ? stmt->alloc.bytes->integer : 0;
    int64_t tables = 0;
    IR_EACH (row, r->rows)
      if (!stmt->alloc.bytes && row->argument && has_hint(row, IR_HINT_WHOLE) &&
          strncmp(row->cells[ON_GPU], "scratchpad", strlen("scratchpad")) == 0) {
        *varies |= row->argument->bytes < 0;
        tables += row->argument->bytes < 0 ? 0 : row->argument->bytes;
      }
    *varies |= !stmt->alloc.bytes && !tables;
    bytes += tables;
  }
  return bytes;
}

static void print_scratchpad_total(const struct report *r) {
  int64_t most = 0;
  bool varies = false;
  IR_EACH (kernel, r->made) {
    int64_t bytes = is_for(kernel, r->gpu) ? scratchpad_of(r, kernel, &varies) : 0;
    most = bytes > most ? bytes : most;
  }
  fprintf(r->out, "  On %s a group takes %" PRId64 " of its %" PRId64 " bytes of scratchpad%s.\n",
          r->gpu->name, most, r->gpu->tile_bytes, varies ? ", and what is sized at run time" : "");
}

static void explain_outcome(const struct report *r, const struct ir_hint *hint,
                            const struct target *target) {
  struct ir_outcome outcome = hint->outcomes[target->id];
  if (!r->region->drivers[target->id] || (outcome.place && !outcome.reason))
    return;
  if (hint->is_scalar)
    outcome.reason = "it is a scalar";
  else if (hint->kind == IR_HINT_WHOLE && target->id == OFFRAMP_TARGET_THREADS)
    outcome.reason = "it has caches in place of a scratchpad";
  else if (!outcome.reason)
    outcome.reason = "no parallel loop reaches its elements straight from that name";
  fprintf(r->out, "  %s(%s) is %s on %s%s %s.\n", hint->clause, hint->name,
          outcome.place ? "followed" : "not followed", target->name, outcome.place ? "" : ":",
          outcome.reason);
}

static void explain_hint(const struct report *r, const struct ir_hint *hint) {
  if (hint->kind == IR_HINT_TILE)
    explain_tile(r, hint);
  if (hint->kind == IR_HINT_OTHER)
    fprintf(r->out, "  %s at line %d is not followed: it has no use on these devices.\n",
            hint->clause, hint->at.line);
  if (hint->kind == IR_HINT_CACHE)
    fprintf(r->out, "  %s(%s) is left to the caches that these devices have.\n", hint->clause,
            hint->name);
  if (hint->kind == IR_HINT_WHOLE || hint->kind == IR_HINT_TRANSPOSE) {
    explain_outcome(r, hint, r->gpu);
    explain_outcome(r, hint, target_facts(OFFRAMP_TARGET_THREADS));
  }
}

/* One line speaks for all the arrays whose blocks stay where they are. */
static void explain_unstaged_blocks(const struct report *r) {
  const char *names = NULL;
  IR_EACH (row, r->rows)
    if (has_hint(row, IR_HINT_BLOCKS) && !row->is_scalar && !has_hint(row, IR_HINT_PRIVATE) &&
        !has_hint(row, IR_HINT_WHOLE) && strcmp(row->cells[ON_GPU], "global memory") == 0)
      names = listed(names, row->cells[VARIABLE]);
  if (names)
    fprintf(r->out,
            "  Blocks of %s are not staged on %s: registers and caches serve all the reuse that "
            "was found.\n",
            names, r->gpu->name);
}

/* ---- The table ---- */

static void print_row(const struct report *r, const struct row *row, const int *widths) {
  for (int c = 0; c < COLUMNS; c++)
    fprintf(r->out, "  %*s",
            c == BYTES        ? widths[c]
            : c + 1 < COLUMNS ? -widths[c]
                              : 0,
            row->cells[c]);
  fputc('\n', r->out);
}

static void print_table(const struct report *r) {
  const struct row heading = {.cells = {"Variable", "Clauses", "Sunway block", "Bytes",
                                        r->gpu->name, target_facts(OFFRAMP_TARGET_THREADS)->name}};
  int widths[COLUMNS];
  for (int c = 0; c < COLUMNS; c++) {
    widths[c] = (int)strlen(heading.cells[c]);
    IR_EACH (row, r->rows)
      if ((int)strlen(row->cells[c]) > widths[c])
        widths[c] = (int)strlen(row->cells[c]);
  }
  print_row(r, &heading, widths);
  IR_EACH (row, r->rows)
    print_row(r, row, widths);
}

void report_storage(FILE *out, const struct ir_unit *unit, struct ir_region *region,
                    size_t first_function) {
  bool has_cuda = region->drivers[OFFRAMP_TARGET_CUDA] || region->refusals[OFFRAMP_TARGET_CUDA];
  struct report r = {out, unit, region,
                     .gpu = target_facts(has_cuda ? OFFRAMP_TARGET_CUDA : OFFRAMP_TARGET_OPENCL)};
  for (size_t f = first_function; f < unit->functions.count; f++)
    IR_PUSH(r.made, unit->functions.items[f]);
  ir_index(region->function);
  gather_rows(&r);
  IR_EACH (row, r.rows) {
    measure(&r, row);
    row->cells[CLAUSES] = row->cells[CLAUSES] ? row->cells[CLAUSES] : "none";
    row->cells[ON_GPU] = place_on(&r, r.gpu, row);
    row->cells[ON_HOST] = place_on(&r, target_facts(OFFRAMP_TARGET_THREADS), row);
  }
  fprintf(out, "%s:%d: in %s: where this region keeps its data\n", region->function->at.file,
          region->function->at.line, region->user_function);
  print_table(&r);
  print_blocks_total(&r);
  print_scratchpad_total(&r);
  explain_unstaged_blocks(&r);
  IR_EACH (hint, region->hints)
    explain_hint(&r, hint);
}
