/* Transposed copies of the arrays that a nest would read many times against their layout.
   SPDX-License-Identifier: GPL-3.0-or-later

   A copy has a dimension for each loop that moves the load, and the last is that of the loop which
   the target runs side by side.  It is filled by a nest that is scheduled like any other. */
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/extreme.h"
#include "kernelc/schedule/crossing.h"
#include "kernelc/schedule/gpu.h"
#include "kernelc/schedule/hints.h"
#include "kernelc/schedule/host.h"
#include "kernelc/schedule/trace.h"
#include "kernelc/schedule/work.h"

enum {
  READS_THAT_REPAY = 16, /* of each element */
  FEWEST_ON_HOST = 1 << 18,
  FEWEST_ON_GPU = 1 << 23, /* reads, to repay one more launch */
  MOST_BYTES = 512 << 20,
  MOST_COPIES = 4,
};

struct dimension {
  const struct ir_stmt *loop;
  struct ir_expr *lowest, *length, *stride; /* i64; STRIDE is the original's, in bytes */
};

struct transposed {
  struct ir_hint *hint;
  const struct access *load;
  IR_VEC(struct dimension *) dimensions;
  struct ir_expr *origin; /* the offset of the element at the lowest counters */
  struct ir_expr *elements;
  struct ir_expr *exact;     /* the test that the subscripts do not wrap */
  struct ir_expr *unchanged; /* and that the nest leaves the original alone */
  poly_list nonnegative;     /* what the lengths rest on */
  bool is_reused, reads_all;
};
typedef IR_VEC(struct transposed *) transposed_list;

static bool add_dimension(struct transposed *copy, struct scope *scope, const struct ir_stmt *loop,
                          const struct poly **offset) {
  const struct poly *stride = poly_coefficient(*offset, loop->dest);
  const struct poly *counter = poly_factor(ir_ref(loop->dest));
  const struct poly *lowest = poly_extreme(scope, counter, LOWEST, scope->stmt, &copy->nonnegative);
  const struct poly *highest =
      poly_extreme(scope, counter, HIGHEST, scope->stmt, &copy->nonnegative);
  if (!stride || poly_varies(scope, stride) || !lowest || !highest)
    return false;
  struct dimension *dimension = IR_NEW(struct dimension);
  struct ir_expr *length = plus(poly_expr(poly_sub(highest, lowest)), number(1));
  *dimension =
      (struct dimension){loop, poly_expr(lowest), greatest(length, number(0)), poly_expr(stride)};
  IR_PUSH(copy->dimensions, dimension);
  copy->elements = times(copy->elements, dimension->length);
  *offset = poly_substitute(*offset, loop->dest, lowest);
  return *offset;
}

/* False unless the load's subscripts are affine. */
static bool find_dimensions(struct transposed *copy, struct scope *scope,
                            const struct ir_stmt *fast) {
  scope->assumed.count = 0;
  const struct poly *offset = access_offset(scope, copy->load);
  copy->elements = number(1);
  copy->reads_all = !ir_jumps_out(scope->stmt->body);
  IR_EACH (stmt, ir_flatten(scope->stmt->body))
    copy->reads_all &= !ir_is_jump(stmt) || !ir_encloses(stmt->target, copy->load->stmt);
  for (struct ir_stmt *up = copy->load->stmt->parent; offset && up != scope->stmt->parent;
       up = up->parent) {
    struct axis axis;
    bool moves = up->kind == IR_FOR && poly_mentions(offset, up->dest);
    copy->reads_all &= up->kind == IR_FOR && axis_of(&axis, scope, up);
    copy->is_reused |= ir_is_loop(up) && !moves;
    if (moves && up != fast && !add_dimension(copy, scope, up, &offset))
      return false;
  }
  if (!offset || !add_dimension(copy, scope, fast, &offset) || poly_varies(scope, offset))
    return false;
  copy->origin = poly_expr(offset);
  copy->exact = nothing_wraps(scope);
  return copy->exact;
}

/* Fills COPY, or returns why it would not pay. */
static const char *plan_copy(const struct driver *driver, const struct band *band,
                             struct guard *guard, struct transposed *copy) {
  const struct access *load = copy->load;
  if (reuse_in(driver, band))
    return "the loop goes in tiles, which are laid out afresh as they are fetched";
  if (crossing_in(driver, band))
    return "the loop goes in small blocks, which suit both directions";
  bool on_host = is_on_host(driver);
  const struct ir_stmt *fast = on_host ? loop_in_vectors(driver, band, load->stmt)
                                       : loop_across_lanes(driver, band, load->stmt);
  if (!fast || !ir_encloses(fast, load->stmt) || access_cost(band->scope, load, fast) <= 2)
    return on_host ? "the loops are ordered so that they walk it along its layout"
                   : "neighbouring lanes use the same or neighbouring elements, which a transpose "
                     "would spoil";
  copy->unchanged = load->stmt->kind == IR_LOAD ? unchanged_if(guard, load) : NULL;
  if (!copy->unchanged)
    return "the loop may write to it, and only data that stays the same is transposed";
  if (fast->kind != IR_FOR || !find_dimensions(copy, band->scope, fast))
    return "its subscripts do not follow evenly from the loops' counters";
  return copy->is_reused ? NULL : "each element is read once, which cannot repay a copy";
}

static bool may_transpose(struct guard *guard, const struct access *access) {
  const struct ir_region *region = guard->region;
  IR_EACH (hint, region->hints)
    if (hint->kind == IR_HINT_TRANSPOSE && hinted_argument(region, hint) &&
        hinted_argument(region, hint)->var == access->base)
      return access->stmt->kind == IR_LOAD && unchanged_if(guard, access);
  return false;
}

/* Puts last the axis of BAND that would suit memory best once the copies were made. */
static void foresee_order(struct guard *guard, struct band *band) {
  struct axis *axes = band->axes, *last = &axes[band->rank - 1];
  const struct ir_stmt *innermost = band->body.count ? ir_last(band->body)->parent : band->root;
  IR_EACH (access, accesses_in(innermost->body))
    for (struct axis *axis = axes; axis <= last && may_transpose(guard, access); axis++) {
      double cost = access_cost(band->scope, access, axis->loop);
      axis->cost -= cost > 2 ? (cost - 1) * relative_frequency(access->stmt, innermost) : 0;
    }
  for (struct axis *axis = axes; axis < last; axis++)
    if (2 * axis->cost < last->cost) {
      struct axis better = *axis;
      *axis = *last;
      *last = better;
    }
}

static transposed_list plan_copies(const struct driver *driver, const struct band *band,
                                   struct guard *guard) {
  transposed_list copies = {0};
  IR_EACH (hint, driver->entry.region->hints) {
    const struct ir_argument *argument = hinted_argument(driver->entry.region, hint);
    if (hint->kind != IR_HINT_TRANSPOSE || !argument)
      continue;
    IR_EACH (access, accesses_in(band->body)) {
      bool is_planned = copies.count == MOST_COPIES;
      IR_EACH (earlier, copies)
        is_planned |= earlier->load->stmt == access->stmt;
      if (access->base != argument->var || is_planned)
        continue;
      struct transposed *copy = IR_NEW(struct transposed);
      *copy = (struct transposed){hint, .load = access};
      const char *obstacle = plan_copy(driver, band, guard, copy);
      if (obstacle)
        note_outcome(driver, hint, NULL, obstacle);
      else
        IR_PUSH(copies, copy);
    }
  }
  return copies;
}

/* A loop over a triangle, or a load under a test, may stop short of the corners of the copy. */
static struct ir_expr *lies_in_data(const struct ir_region *region, const struct transposed *copy) {
  const struct ir_argument *argument = mapped_argument_of(region, copy->load->base);
  if (copy->reads_all || !argument)
    return ir_int(IR_BOOL, copy->reads_all);
  struct ir_expr *low = plus(wide(ir_ref(argument->var)), copy->origin);
  struct ir_expr *high = plus(low, copy->load->bytes);
  IR_EACH (dimension, copy->dimensions) {
    struct ir_expr *reach = times(minus(dimension->length, number(1)), dimension->stride);
    low = plus(low, least(reach, number(0)));
    high = plus(high, greatest(reach, number(0)));
  }
  struct ir_expr *const *extent = argument_extent(region, argument);
  return also(is_no_slice(region),
              also(at_least(low, wide(extent[0])), at_least(wide(extent[1]), high)));
}

static struct ir_expr *pays(const struct driver *driver, struct scope *scope,
                            const struct transposed *copy) {
  bool on_host = is_on_host(driver);
  struct ir_expr *fewest = greatest(times(copy->elements, number(READS_THAT_REPAY)),
                                    number(on_host ? FEWEST_ON_HOST : FEWEST_ON_GPU));
  struct ir_expr *test = also(at_least(executions_of(scope, copy->load->stmt), fewest),
                              all_nonnegative(copy->nonnegative));
  test = also(test, below(copy->elements, quotient(number(MOST_BYTES), copy->load->bytes)));
  return also(also(test, also(copy->exact, copy->unchanged)),
              lies_in_data(driver->entry.region, copy));
}

/* Emits the nest that fills a copy, and makes the load read that. */
static void make_copy(struct ir_builder b, const struct transposed *copy) {
  struct ir_stmt *load = copy->load->stmt;
  enum ir_type type = load->dest->type;
  struct ir_expr *memory = ir_emit_alloc(&b, access_name(copy->load), IR_SPACE_UNKNOWN,
                                         times(copy->elements, copy->load->bytes), 64);
  struct ir_expr *from = copy->origin, *to = number(0), *used = number(0);
  IR_EACH (dimension, copy->dimensions) {
    struct ir_stmt *loop =
        ir_emit_for(&b, dimension->loop->dest->name, number(0), dimension->length, NULL);
    loop->loop.facts.parallel = true;
    b.list = &loop->body;
    from = plus(from, times(ir_ref(loop->dest), dimension->stride));
    to = plus(times(to, dimension->length), ir_ref(loop->dest));
    used = plus(times(used, dimension->length),
                minus(wide(ir_ref(dimension->loop->dest)), dimension->lowest));
  }
  struct ir_stmt *fetch = ir_emit(&b, IR_LOAD);
  fetch->dest = ir_new_var(b.function, type, NULL);
  fetch->load = load->load;
  fetch->load.address = ir_offset(ir_ref(copy->load->base), from);
  ir_emit_store(&b, element(memory, type, to), ir_ref(fetch->dest))->store.to.alias_class =
      load->load.alias_class;
  load->load.address = element(memory, type, used);
  load->load.align = ir_type_bytes(type);
  load->load.read_only = fetch->load.read_only = true;
}

bool transpose_arrays(struct driver *driver, ir_list *list, size_t at) {
  struct ir_stmt *nest = list->items[at];
  struct ir_function *function = driver->entry.region->function;
  if (!is_enabled(driver, REWRITE_TRANSPOSE))
    return false;
  struct band *band = band_of(driver, nest);
  struct guard *guard = guard_for(driver->entry.region, nest, true);
  if (!reuse_in(driver, band) && !crossing_in(driver, band))
    foresee_order(guard, band);
  transposed_list copies = plan_copies(driver, band, guard);
  struct ir_expr *test = ir_int(IR_BOOL, copies.count > 0);
  IR_EACH (copy, copies)
    test = also(test, pays(driver, guard->scope, copy));
  struct ir_expr *usually = when_whole(driver->entry.region, test);
  if (ir_is_int(usually, 0)) {
    IR_EACH (copy, copies)
      note_outcome(driver, copy->hint, NULL, "the loop is too short to repay a copy");
    return false;
  }

  struct ir_builder b = {driver->entry.unit, function, &guard->preparation, nest->at};
  struct ir_stmt *branch = ir_emit_if(&b, test);
  branch->orelse = second_version(function, nest);
  IR_EACH (copy, copies) {
    make_copy(ir_inside(&b, &branch->body), copy);
    note_outcome(driver, copy->hint, "a transposed copy",
                 ir_is_int(usually, 1) ? NULL : "if a run-time test finds that the copy pays");
    explain(driver, nest, "%s is read from a transposed copy", copy->hint->name);
  }
  note_rewrite(driver, nest, REWRITE_TRANSPOSE);
  IR_PUSH(branch->body, nest);
  ir_splice(list, at, guard->preparation);
  ir_index(function);
  return true;
}
