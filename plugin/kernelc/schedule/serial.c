/* Decides where a region's serial statements run: in a kernel of one lane, or in the driver.
   SPDX-License-Identifier: GPL-3.0-or-later

   A lane is a hundred times slower than a host thread and has no C library, but the driver has to
   wait for the device and fetch what it reads.  So only short steps stay on the device. */
#include "kernelc/schedule/serial.h"
#include "ir/team.h"

#include "kernelc/schedule/work.h"

enum { SHORT_OPERATIONS = 20000, SHORT_MOVE_BYTES = 512 };

bool holds_host_work(ir_list list) {
  IR_EACH (stmt, ir_flatten(list))
    if (stmt->mode == IR_MODE_HOST)
      return true;
  return false;
}

static void append_on_host(struct ir_builder *b, ir_list list) {
  IR_EACH (stmt, ir_flatten(list))
    stmt->mode = IR_MODE_HOST;
  ir_append(b, list);
}

static void replace_call(void *driver, struct ir_builder *b, struct ir_stmt *stmt) {
  if (stmt->kind == IR_CALL)
    emit_host_call(driver, b, stmt);
  else
    IR_PUSH(*b->list, stmt);
}

static void emit_host_step(struct driver *driver, struct ir_builder *b, ir_list steps) {
  ir_list step = {0};
  ir_append_rewritten(ir_inside(b, &step), through_views(driver, steps), replace_call, driver);
  append_on_host(b, step);
}

static bool is_long_move(const struct ir_stmt *stmt) {
  if (stmt->kind != IR_COPY && stmt->kind != IR_FILL)
    return false;
  const struct ir_expr *bytes = stmt->kind == IR_COPY ? stmt->copy.bytes : stmt->fill.bytes;
  return bytes->kind != IR_INT || bytes->integer > SHORT_MOVE_BYTES;
}

static void emit_device_move(const struct driver *driver, struct ir_builder *b,
                             const struct ir_stmt *stmt) {
  ir_list call = {0};
  struct ir_builder inside = ir_inside(b, &call);
  if (stmt->kind == IR_COPY)
    ir_emit_library_call(&inside, IR_VOID, "offramp_move", driver->entry.run, stmt->copy.to.address,
                         stmt->copy.from.address, stmt->copy.bytes, NULL);
  else
    ir_emit_library_call(&inside, IR_VOID, "offramp_fill", driver->entry.run, stmt->fill.to.address,
                         wide(stmt->fill.byte), stmt->fill.bytes, NULL);
  append_on_host(b, call);
}

/* Whether something in STMT launches kernels, so that the driver runs its control flow anyway. */
static bool launches(const struct driver *driver, struct ir_stmt *stmt) {
  IR_EACH (part, ir_flatten(ir_list_of(stmt)))
    if (is_parallel(part) || calls_other_unit(driver, part) || is_long_move(part))
      return true;
  return false;
}

/* Whether one lane may run LOOP, as a bool that is valid before it. */
static struct ir_expr *is_short(struct ir_stmt *loop) {
  bool touches_memory = false;
  IR_EACH (stmt, ir_flatten(ir_list_of(loop))) {
    if (stmt->kind == IR_CALL || stmt->kind == IR_LOOP)
      return ir_int(IR_BOOL, 0);
    touches_memory |= stmt->kind == IR_LOAD || ir_writes_memory(stmt);
  }
  struct scope *scope = scope_of(loop);
  if (!touches_memory || !has_known_trips(scope))
    return ir_int(IR_BOOL, 0);
  return below(operations_in(scope), ir_float(IR_F64, SHORT_OPERATIONS));
}

static void place_loop(struct driver *driver, struct ir_builder *b, struct ir_stmt *loop) {
  struct ir_expr *test = is_short(loop);
  if (ir_is_int(test, 1)) {
    IR_PUSH(*b->list, loop);
    return;
  }
  struct ir_builder otherwise = *b;
  if (!ir_is_int(test, 0)) {
    struct ir_stmt *choice = ir_emit_if(b, test);
    choice->body = ir_duplicate(ir_list_of(loop));
    otherwise.list = &choice->orelse;
  }
  ir_remark(b->unit, IR_REMARK_INFO, loop->at, driver->entry.region->user_function,
            "Serial loop runs on the host%s", ir_is_int(test, 0) ? "" : " unless it is short")
      ->targets = 1U << driver->target->id;
  driver->has_host_loops = true;
  emit_host_step(driver, &otherwise, ir_list_of(loop));
}

static ir_list place_list(struct driver *driver, ir_list list) {
  ir_list placed = {0};
  IR_EACH (stmt, list) {
    struct ir_builder b = {driver->entry.unit, driver->entry.region->function, &placed, stmt->at};
    if (is_parallel(stmt)) {
      IR_PUSH(placed, stmt);
    } else if (stmt->kind == IR_CALL || stmt->kind == IR_TRAP || stmt->mode == IR_MODE_HOST) {
      emit_host_step(driver, &b, ir_list_of(stmt));
    } else if (is_long_move(stmt)) {
      emit_device_move(driver, &b, stmt);
    } else if (ir_is_loop(stmt) && !launches(driver, stmt)) {
      place_loop(driver, &b, stmt);
    } else {
      stmt->body = place_list(driver, stmt->body);
      stmt->orelse = place_list(driver, stmt->orelse);
      IR_PUSH(placed, stmt);
    }
  }
  return placed;
}

static void obey_refusals(struct driver *driver, ir_list list) {
  IR_EACH (stmt, ir_flatten(list))
    if (is_call_of(stmt, IR_CALL_REFUSAL) && stmt->call.args.items[0]->kind == IR_STRING)
      refuse_region(driver, stmt->at, stmt->call.args.items[0]->string.bytes);
}

unsigned move_serial_work_to_host(struct driver *driver) {
  struct ir_function *function = driver->entry.region->function;
  obey_refusals(driver, function->body);
  function->body = place_list(driver, function->body);
  ir_index(function);
  return (holds_host_work(function->body) ? OFFRAMP_REGION_READS_DEVICE : 0) |
         (calls_routines(function->body) ? 0 : OFFRAMP_REGION_ONLY_DRIVER_CALLS);
}
