/* Host functions that the runtime calls with a run and a region's record.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/entry.h"
#include "ir/walk.h"
#include "kernelc/analyse/analyse.h"

static struct ir_argument *copy_argument(struct ir_renaming *twins,
                                         const struct ir_argument *argument) {
  struct ir_argument *copy = IR_NEW(struct ir_argument);
  *copy = *argument;
  copy->var = ir_renamed(twins, argument->var);
  for (int end = 0; end < 2; end++)
    copy->extent[end] = ir_renamed(twins, argument->extent[end]);
  return copy;
}

/* Until the function is closed, the region's parameters stand in as its own. */
struct entry entry_open(struct ir_unit *unit, const struct ir_region *region, const char *role) {
  const struct ir_function *source = region->function;
  struct ir_function *function = ir_add_function(
      unit, ir_format("offramp_region%u_%s", region->id, role), IR_FUNCTION_HOST, source->at);
  struct ir_expr *run = ir_ref(ir_new_param(function, IR_PTR, "run"));
  struct ir_renaming twins = ir_copy_function(function, source);

  struct ir_region *copy = IR_NEW(struct ir_region);
  *copy = *region;
  copy->function = function;
  copy->arguments.count = copy->arguments.capacity = 0;
  IR_EACH (argument, region->arguments)
    IR_PUSH(copy->arguments, copy_argument(&twins, argument));
  for (int end = 0; end < 2; end++)
    copy->slice[end] = ir_renamed(&twins, region->slice[end]);
  ir_index(function);
  return (struct entry){unit, copy, run};
}

static void load_into(struct ir_builder *b, struct ir_var *dest, struct ir_expr *from,
                      int64_t offset) {
  struct ir_expr *address = ir_offset(from, ir_int(IR_I64, offset));
  ir_emit_assign(b, dest, ir_emit_load(b, dest->type, address));
}

struct reading {
  const struct entry *entry;
  const char *reader;
  bool is_called;
};

static void call_reader(void *data, struct ir_builder *b, struct ir_stmt *stmt) {
  struct reading *reading = data;
  if (stmt->kind != IR_LOAD || stmt->mode == IR_MODE_HOST) {
    IR_PUSH(*b->list, stmt);
    return;
  }
  struct ir_expr *bytes = ir_int(IR_I64, ir_type_bytes(stmt->dest->type));
  struct ir_expr *value = ir_emit_alloc(b, "value", IR_SPACE_PRIVATE, bytes, 16);
  ir_emit_library_call(b, IR_VOID, stmt->load.read_only ? "offramp_peek" : reading->reader,
                       reading->entry->run, value, stmt->load.address, bytes, NULL);
  load_into(b, stmt->dest, value, 0);
  reading->is_called |= !stmt->load.read_only;
}

static void load_argument(struct ir_builder *b, const struct entry *entry, struct ir_expr *record,
                          const struct ir_argument *argument) {
  if (argument->var->reads)
    load_into(b, argument->var, record, argument->offset);
  if (!argument->extent[0] || argument->extent[0]->reads + argument->extent[1]->reads == 0)
    return;
  struct ir_expr *range = ir_emit_alloc(b, "range", IR_SPACE_PRIVATE, ir_int(IR_I64, 16), 8);
  ir_emit_library_call(b, IR_VOID, "offramp_extent", entry->run, ir_int(IR_I64, argument->map),
                       range, NULL);
  load_into(b, argument->extent[0], range, 0);
  load_into(b, argument->extent[1], range, 8);
}

struct ir_expr *slice_limit(const struct ir_region *region, int end) {
  enum ir_type type = region->slice[end]->type;
  int64_t highest = type == IR_I32 ? INT32_MAX : INT64_MAX;
  return ir_int(type, end ? highest : -highest - 1);
}

struct ir_expr *when_whole(const struct ir_region *region, struct ir_expr *value) {
  struct ir_renaming whole = {0};
  for (int end = 0; end < 2 && region->slice[end]; end++)
    ir_rename(&whole, region->slice[end], slice_limit(region, end));
  return ir_copy_expr(&whole, value);
}

struct ir_expr *is_no_slice(const struct ir_region *region) {
  return region->slice[0] ? ir_binary(IR_EQ, ir_ref(region->slice[1]), slice_limit(region, 1))
                          : ir_int(IR_BOOL, 1);
}

static void load_slice(struct ir_builder *b, const struct entry *entry, int end) {
  struct ir_var *var = entry->region->slice[end];
  if (!var || !var->reads)
    return;
  struct ir_expr *whole = ir_convert(IR_I64, slice_limit(entry->region, end));
  struct ir_expr *limit = ir_emit_library_call(b, IR_I64, "offramp_slice_limit", entry->run,
                                               ir_int(IR_I64, end), whole, NULL);
  ir_emit_assign(b, var, ir_convert(var->type, limit));
}

bool entry_close(struct entry *entry, ir_list body, const char *reader) {
  struct ir_function *function = entry->region->function;
  function->body = body;
  simplify_function(function);
  body = function->body;
  function->is_minor |= !ir_holds_loop(body);

  function->body = (ir_list){0};
  function->params.count = 1;
  struct ir_expr *record = ir_ref(ir_new_param(function, IR_PTR, "record"));
  struct ir_builder b = {entry->unit, function, &function->body, function->at};
  IR_EACH (argument, entry->region->arguments)
    load_argument(&b, entry, record, argument);
  for (int end = 0; end < 2; end++)
    load_slice(&b, entry, end);
  struct reading reading = {entry, reader, false};
  if (reader)
    ir_append_rewritten(b, body, call_reader, &reading);
  else
    ir_append(&b, body);
  return reading.is_called;
}
