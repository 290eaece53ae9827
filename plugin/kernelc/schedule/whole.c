/* Small arrays that each group copies to its scratchpad before it starts.
   SPDX-License-Identifier: GPL-3.0-or-later

   The copy is of the data that is mapped, so the same code serves arrays and pointers. */
#include "kernelc/schedule/gpu.h"
#include "kernelc/schedule/hints.h"
#include "kernelc/schedule/trace.h"
#include "kernelc/schedule/work.h"

enum {
  BYTES_PER_LANE = 64,  /* more would leave a multiprocessor room for fewer lanes */
  READS_THAT_REPAY = 4, /* of each element, by each group */
  FEW_ELEMENTS = 256,   /* these take a group about one load */
  WAVES = 4,            /* of groups: enough to even out the work, and few enough to seldom copy */
};

struct table {
  struct ir_hint *hint;
  const struct ir_argument *argument;
  unsigned unit;             /* the bytes that a lane copies at a time */
  struct ir_expr *unchanged; /* the test that the nest leaves it alone */
  struct ir_expr *reads;     /* by the whole nest */
  /* The driver's: where the data starts from its base, its length, and its place in scratchpad. */
  struct ir_expr *first, *bytes, *place;
};
typedef IR_VEC(struct table *) table_list;

static struct ir_set pointers_into(const struct launch *launch, const struct table *table,
                                   ir_list work) {
  ir_list statements = ir_flatten(launch->host.function->body);
  IR_EACH (stmt, ir_flatten(work))
    IR_PUSH(statements, stmt);
  return pointers_from(table->argument->var, statements);
}

/* Fills `unit`, `unchanged` and `reads`, or returns why the nest cannot read a copy. */
static const char *survey_reads(const struct launch *launch, struct guard *guard,
                                struct table *table) {
  struct ir_set pointers = pointers_into(launch, table, (ir_list){0});
  table->unit = 8;
  IR_EACH (access, accesses_in(launch->nest->body)) {
    if (hands_over(access->stmt, pointers))
      return "its address is passed on";
    if (!access->memory || !ir_expr_reads(access->memory->address, pointers))
      continue;
    if (access->writes)
      return "the loop writes to it";
    if (access->base != table->argument->var || access->stmt->kind != IR_LOAD)
      return "it is read other than by subscripts, one value at a time";
    struct ir_expr *unchanged = unchanged_if(guard, access);
    if (!unchanged)
      return "a call, or a write through another pointer, may change it";
    if (!table->unchanged || !ir_expr_equal(table->unchanged, unchanged))
      table->unchanged = ir_both(table->unchanged, unchanged);
    while (table->unit > access->memory->align || table->unit > access->bytes->integer)
      table->unit /= 2;
    struct ir_expr *reads = executions_of(guard->scope, access->stmt);
    table->reads = table->reads ? plus(table->reads, reads) : reads;
  }
  return NULL;
}

static bool uses_scratchpad(struct shape shape, ir_list work) {
  IR_EACH (stmt, ir_flatten(work))
    if (stmt->kind == IR_ALLOC && (stmt->mode == IR_MODE_REDUNDANT ||
                                   (stmt->dest->space == IR_SPACE_SCRATCHPAD && shape.exact_lanes)))
      return true;
  return shape.scratchpad != NULL;
}

static table_list choose_tables(const struct launch *launch, struct guard *guard,
                                struct shape shape, ir_list work) {
  const struct driver *driver = launch->driver;
  int64_t room = driver->target->shared_bytes;
  table_list tables = {0};
  IR_EACH (hint, driver->entry.region->hints) {
    struct table *table = IR_NEW(struct table);
    *table = (struct table){hint, .argument = hinted_argument(driver->entry.region, hint)};
    if (hint->kind != IR_HINT_WHOLE || !table->argument || table->argument->map < 0 ||
        hint->is_scalar)
      continue;
    int64_t bytes = table->argument->bytes;
    const char *obstacle = survey_reads(launch, guard, table);
    IR_EACH (earlier, tables)
      if (earlier->argument == table->argument)
        table->reads = NULL;
    if (!obstacle && !table->reads)
      continue;
    if (!obstacle && uses_scratchpad(shape, work))
      obstacle = "tiles, bins or private arrays make better use of the scratchpad";
    if (!obstacle && bytes > room)
      obstacle = ir_format("it has %lld bytes, and a group has %lld to spare; more would leave "
                           "room for fewer groups",
                           (long long)bytes, (long long)room);
    if (obstacle) {
      note_outcome(driver, hint, NULL, obstacle);
      continue;
    }
    room -= bytes > 0 ? bytes : 0;
    IR_PUSH(tables, table);
  }
  return tables;
}

static struct ir_expr *at_most(struct ir_expr *a, struct ir_expr *b) {
  return at_least(b, a);
}

/* Gives TABLE a place after *END, with the alignment that its data has; returns when that pays. */
static struct ir_expr *place_table(struct launch *launch, struct table *table, struct shape shape,
                                   struct ir_expr **end) {
  struct ir_builder *host = &launch->host;
  struct ir_expr *const *extent = argument_extent(launch->driver->entry.region, table->argument);
  struct ir_expr *start = wide(extent[0]);
  table->first = ir_let(host, "first", minus(start, wide(ir_ref(table->argument->var))));
  table->bytes = ir_let(
      host, "bytes", ir_binary_int(IR_AND, minus(wide(extent[1]), start), -(int64_t)table->unit));
  table->place = ir_let(
      host, "place",
      plus(rounded_up(*end, WIDEST_ACCESS), ir_binary_int(IR_AND, start, WIDEST_ACCESS - 1)));
  *end = plus(table->place, table->bytes);

  struct ir_expr *elements = quotient(table->bytes, number(table->unit));
  struct ir_expr *copied = times(elements, times(shape.groups, number(READS_THAT_REPAY)));
  struct ir_expr *pays = ir_binary(IR_OR, at_most(elements, number(FEW_ELEMENTS)),
                                   at_most(copied, guess_count(launch, table->reads)));
  struct ir_expr *is_aligned =
      ir_binary_int(IR_EQ, ir_binary_int(IR_AND, start, table->unit - 1), 0);
  return also(also(below(number(0), elements), is_aligned), also(table->unchanged, pays));
}

static void copy_table(struct ir_builder *b, const struct table *table, struct ir_expr *copy) {
  struct ir_expr *unit = small(table->unit);
  struct ir_stmt *loop =
      ir_emit_for(b, "at", times(ir_position(IR_LANE), unit), ir_convert(IR_I32, table->bytes),
                  times(ir_position(IR_LANES), unit));
  struct ir_builder inside = ir_inside(b, &loop->body);
  struct ir_expr *at = ir_ref(loop->dest);
  struct ir_expr *value =
      ir_emit_load(&inside, ir_integer_type(table->unit, false),
                   ir_offset(ir_ref(table->argument->var), plus(table->first, wide(at))));
  ir_emit_store(&inside, ir_offset(copy, at), value);
}

static void read_from_copy(const struct table *table, struct ir_expr *copy, struct ir_set pointers,
                           ir_list work) {
  struct ir_expr *base = wide(ir_ref(table->argument->var));
  IR_EACH (stmt, ir_flatten(work)) {
    struct ir_memory *memory = stmt->kind == IR_LOAD   ? &stmt->load
                               : stmt->kind == IR_COPY ? &stmt->copy.from
                                                       : NULL;
    if (!memory || !ir_expr_reads(memory->address, pointers))
      continue;
    memory->address = ir_offset(copy, minus(minus(wide(memory->address), base), table->first));
    memory->read_only = false;
  }
}

static ir_list with_copies(const struct launch *launch, table_list tables, ir_list work) {
  ir_list whole = {0};
  struct ir_builder b = ir_inside(&launch->host, &whole);
  struct ir_expr *memory = ir_emit_alloc(&b, "tables", IR_SPACE_SCRATCHPAD, NULL, WIDEST_ACCESS);
  work = ir_duplicate(work);
  IR_EACH (table, tables) {
    struct ir_expr *copy = ir_let(&b, table->hint->name, ir_offset(memory, table->place));
    copy_table(&b, table, copy);
    read_from_copy(table, copy, pointers_into(launch, table, work), work);
  }
  ir_emit(&b, IR_BARRIER);
  ir_append(&b, work);
  return whole;
}

static void report_table(const struct launch *launch, const struct table *table) {
  const struct driver *driver = launch->driver;
  int64_t bytes = table->argument->bytes;
  const char *condition = NULL;
  if (bytes < 0)
    condition =
        ir_format("if it has at most %lld bytes, and is read often enough to repay the copy",
                  (long long)driver->target->shared_bytes);
  else if (bytes / table->unit > FEW_ELEMENTS)
    condition = "if the loop reads it often enough to repay each group's copy";
  note_outcome(driver, table->hint, "scratchpad, whole", condition);
  explain(driver, launch->nest, "All of %s is staged in scratchpad", table->hint->name);
}

bool stage_whole_arrays(struct launch *launch, struct launch *variant, struct shape *shape,
                        ir_list *work) {
  const struct driver *driver = launch->driver;
  if (!driver->entry.region->hints.count || !is_enabled(driver, REWRITE_WHOLE))
    return false;
  struct guard *guard = guard_for(driver->entry.region, launch->nest, true);
  table_list tables = choose_tables(launch, guard, *shape, *work);
  if (!tables.count)
    return false;
  ir_append(&launch->host, guard->preparation);
  struct ir_expr *resident = quotient(resident_lanes(launch), shape->lanes);
  shape->groups =
      ir_let(&launch->host, "groups", count_up_to(shape->groups, times(resident, number(WAVES))));
  struct ir_expr *test = is_no_slice(driver->entry.region), *end = number(0);
  IR_EACH (table, tables)
    test = also(test, place_table(launch, table, *shape, &end));
  struct ir_expr *room =
      least(times(shape->lanes, number(BYTES_PER_LANE)), number(driver->target->shared_bytes));
  test = also(test, at_most(end, plus(room, number(WIDEST_ACCESS * (int64_t)tables.count))));
  if (!variant_if(launch, test, variant))
    return false;
  IR_EACH (table, tables)
    report_table(variant, table);
  trace_rewrite(variant, REWRITE_WHOLE);
  shape->scratchpad = end;
  *work = with_copies(variant, tables, *work);
  return true;
}
