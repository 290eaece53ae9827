/* The cases in which a `parallel` region is not its serial program.
   SPDX-License-Identifier: GPL-3.0-or-later

   With no num_gangs, one gang is a lawful choice, and so the serial answer is right.  But a program
   that names a count can observe it, and gang loops may share a private array among the
   iterations of one gang.  There the region becomes a loop over gangs. */
#include "kernelc/schedule/gangs.h"
#include "kernelc/analyse/access.h"
#include "kernelc/analyse/scalars.h"
#include "kernelc/schedule/partial.h"
#include "kernelc/schedule/schedule.h"

enum { DEFAULT_GANGS = 256 };

static bool is_gang_loop(const struct ir_stmt *stmt) {
  if (stmt->kind != IR_FOR || stmt->loop.facts.promise == IR_LOOP_SEQ)
    return false;
  const struct ir_loop_facts *facts = &stmt->loop.facts;
  return facts->levels ? facts->levels & IR_GANG : facts->promise == IR_LOOP_INDEPENDENT;
}

bool is_in_partitioned_loop(const struct ir_stmt *stmt) {
  for (stmt = stmt->parent; stmt; stmt = stmt->parent)
    if (is_gang_loop(stmt) || (stmt->kind == IR_FOR && stmt->loop.facts.levels))
      return true;
  return false;
}

static ir_list gang_loops_of(struct ir_function *function) {
  ir_list loops = {0};
  IR_EACH (stmt, ir_flatten(function->body))
    if (is_gang_loop(stmt) && !is_in_partitioned_loop(stmt))
      IR_PUSH(loops, stmt);
  return loops;
}

bool is_within(ir_list loops, const struct ir_stmt *stmt) {
  IR_EACH (loop, loops)
    if (ir_encloses(loop, stmt))
      return true;
  return false;
}

static struct ir_var *reduced_object(const struct ir_region *region,
                                     const struct ir_region_reduction *reduction) {
  return region->arguments.items[reduction->argument]->var;
}

/* A reduction that is only loaded, carried by gang loops and stored is the same for any count. */
static bool is_updated_redundantly(const struct ir_region *region, ir_list loops,
                                   const struct ir_stmt *store) {
  const struct ir_expr *value = store->store.value;
  if (value->kind != IR_VAR)
    return true;
  IR_EACH (stmt, ir_flatten(region->function->body))
    if (stmt->dest == value->var && stmt->kind != IR_LOAD && !is_within(loops, stmt) &&
        !(stmt->kind == IR_ASSIGN && stmt->value->kind == IR_VAR &&
          ir_is_defined_by(stmt->value->var, IR_LOAD)))
      return true;
  return false;
}

static bool shows_gang_count(const struct ir_region *region, ir_list loops) {
  IR_EACH (access, accesses_in(region->function->body)) {
    const struct ir_stmt *stmt = access->stmt;
    if (is_within(loops, stmt) || !access->writes || is_private(access->base))
      continue;
    if ((stmt->kind == IR_CALL && stmt->call.callee->kind == IR_SYMBOL_LIBRARY && !stmt->dest) ||
        (stmt->kind == IR_ATOMIC && access->reads))
      return true;
    IR_EACH (reduction, region->reductions)
      if (stmt->kind == IR_STORE && access->base == reduced_object(region, reduction) &&
          is_updated_redundantly(region, loops, stmt))
        return true;
  }
  return false;
}

/* Gang GANG takes its block of the iterations.  Only `worker` and `vector` then promise more. */
static void take_share(struct ir_stmt *loop, struct ir_expr *gang, struct ir_expr *gangs) {
  struct ir_expr *lower = ir_convert(IR_I64, loop->loop.lower);
  struct ir_expr *upper = ir_convert(IR_I64, loop->loop.upper);
  struct ir_expr *trips = ir_binary(IR_MAX, ir_binary(IR_SUB, upper, lower), ir_zero(IR_I64));
  struct ir_expr *block = ir_ceil_div(trips, gangs);
  struct ir_expr *start = ir_binary(IR_ADD, lower, ir_binary(IR_MUL, gang, block));
  struct ir_expr *end = ir_binary(IR_ADD, start, block);
  loop->loop.lower = ir_convert(loop->dest->type, ir_binary(IR_MIN, start, upper));
  loop->loop.upper = ir_convert(loop->dest->type, ir_binary(IR_MIN, end, upper));
  IR_EACH (inner, ir_flatten(ir_list_of(loop)))
    if (is_gang_loop(inner) && !(inner->loop.facts.levels & ~IR_GANG) &&
        (inner == loop || inner->loop.facts.levels || inner->parent == loop))
      inner->loop.facts.promise = IR_LOOP_AUTO;
}

/* Before the loop over gangs, at the start and the end of its body, and from that loop on. */
struct around {
  struct ir_builder before, start, end, after;
};

/* Each gang reduces into memory of its own, which the loop over gangs then combines. */
static void reduce_over_gangs(struct around *b, struct ir_renaming *renaming, struct ir_stmt *gangs,
                              struct ir_var *object, const struct ir_region_reduction *clause) {
  enum ir_type type = clause->type;
  struct ir_var *total = ir_new_var(b->before.function, type, object->name);
  struct ir_reduction *reduction = IR_NEW(struct ir_reduction);
  *reduction = (struct ir_reduction){clause->op, type, .var = total};
  IR_PUSH(gangs->loop.facts.reductions, reduction);
  ir_emit_assign(&b->before, total, ir_emit_load(&b->before, type, ir_ref(object)));
  struct ir_expr *own =
      ir_emit_alloc(&b->start, object->name, IR_SPACE_UNKNOWN, number(ir_type_bytes(type)), 16);
  ir_emit_store(&b->start, own, reduction_identity(reduction));
  ir_rename(renaming, object, own);
  ir_emit_assign(&b->end, total,
                 reduce(reduction, ir_ref(total), ir_emit_load(&b->end, type, own)));
  ir_emit_store(&b->after, ir_ref(object), ir_ref(total));
}

/* The plain writes to shared memory that every gang would make. */
static access_list redundant_writes(const struct ir_region *region, ir_list loops) {
  access_list writes = {0};
  IR_EACH (access, accesses_in(region->function->body)) {
    bool is_redundant = access->writes && access->memory && access->stmt->kind != IR_ATOMIC &&
                        !is_within(loops, access->stmt) && !is_private(access->base);
    IR_EACH (reduction, region->reductions)
      is_redundant &= access->base != reduced_object(region, reduction);
    if (is_redundant)
      IR_PUSH(writes, access);
  }
  return writes;
}

/* Gangs may run at once unless they would write back each other's scalars, or share out a loop
   that is not known to be independent. */
static bool gangs_are_independent(const struct ir_region *region, ir_list loops) {
  IR_EACH (loop, loops)
    if (loop->loop.facts.promise != IR_LOOP_INDEPENDENT || has_reduction_in_memory(loop))
      return false;
  IR_EACH (write, redundant_writes(region, loops)) {
    const struct ir_argument *argument = argument_of(region, write->base);
    if (argument && ir_is_int(write->bytes, argument->bytes))
      return false;
  }
  return true;
}

static void loop_over_gangs(struct ir_region *region, ir_list loops) {
  struct ir_function *function = region->function;
  bool independent = gangs_are_independent(region, loops);
  struct ir_builder before = {NULL, function, IR_NEW(ir_list), function->at};
  /* Only one gang gives the serial answer if each would write the same shared places. */
  struct ir_expr *count = number(redundant_writes(region, loops).count ? 1 : DEFAULT_GANGS);
  if (region->num_gangs)
    count = ir_let(&before, "gangs", greatest(wide(ir_ref(region->num_gangs)), number(1)));
  struct around around = {before, .end = ir_inside(&before, IR_NEW(ir_list)),
                          .after = ir_inside(&before, IR_NEW(ir_list))};
  struct ir_stmt *gangs = ir_emit_for(&around.after, "gang", number(0), count, NULL);
  gangs->loop.facts = (struct ir_loop_facts){true, independent ? IR_LOOP_INDEPENDENT : IR_LOOP_SEQ,
                                             .levels = IR_GANG};
  around.start = ir_inside(&before, &gangs->body);
  IR_EACH (loop, loops)
    take_share(loop, ir_ref(gangs->dest), count);

  struct ir_renaming renaming = {0};
  IR_EACH (param, function->params)
    if (param->assignments > 1)
      ir_rename(&renaming, param, ir_let(&around.start, param->name, ir_ref(param)));
  IR_EACH (clause, region->reductions)
    reduce_over_gangs(&around, &renaming, gangs, reduced_object(region, clause), clause);
  ir_append(&around.start, ir_copy_list(&renaming, function->body));
  ir_append(&around.start, *around.end.list);
  ir_append(&before, *around.after.list);
  function->body = *before.list;
}

bool separate_gangs(struct ir_region *region) {
  if (region->construct != IR_PARALLEL)
    return false;
  ir_index(region->function);
  ir_list loops = gang_loops_of(region->function);
  bool count_shows = region->num_gangs && shows_gang_count(region, loops);
  if (count_shows || !privatise_per_iteration(region, loops, false))
    loop_over_gangs(region, loops);
  else
    privatise_per_iteration(region, loops, true);
  return count_shows;
}
