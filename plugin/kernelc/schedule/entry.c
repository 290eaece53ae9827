/* Host functions that the runtime calls with a run and a region's record.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/entry.h"
#include "ir/walk.h"
#include "kernelc/analyse/analyse.h"

static struct ir_var *twin_of(struct ir_renaming *twins, struct ir_var *var) {
  return var ? ir_copy_expr(twins, ir_ref(var))->var : NULL;
}

static struct ir_argument *copy_argument(struct ir_renaming *twins,
                                         const struct ir_argument *argument) {
  struct ir_argument *copy = IR_NEW(struct ir_argument);
  *copy = *argument;
  copy->var = twin_of(twins, argument->var);
  for (int end = 0; end < 2; end++)
    copy->extent[end] = twin_of(twins, argument->extent[end]);
  return copy;
}

/* Until the function is closed, the region's parameters stand in as its own. */
struct entry entry_open(struct ir_unit *unit, const struct ir_region *region, const char *role) {
  const struct ir_function *source = region->function;
  struct ir_function *function = ir_add_function(
      unit, ir_format("offramp_region%u_%s", region->id, role), IR_FUNCTION_HOST, source->at);
  struct ir_expr *run = ir_ref(ir_new_param(function, IR_PTR, "run"));
  struct ir_renaming twins = {.into = function};
  IR_EACH (param, source->params)
    IR_PUSH(function->params, twin_of(&twins, param));
  function->body = ir_copy_list(&twins, source->body);

  struct ir_region *copy = IR_NEW(struct ir_region);
  *copy = *region;
  copy->function = function;
  copy->arguments.count = copy->arguments.capacity = 0;
  IR_EACH (argument, region->arguments)
    IR_PUSH(copy->arguments, copy_argument(&twins, argument));
  for (int end = 0; end < 2; end++)
    copy->slice[end] = twin_of(&twins, region->slice[end]);
  ir_index(function);
  return (struct entry){unit, copy, run};
}

static void load_into(struct ir_builder *b, struct ir_var *dest, struct ir_expr *from,
                      int64_t offset) {
  struct ir_expr *address = ir_offset(from, ir_int(IR_I64, offset));
  ir_emit_assign(b, dest, ir_emit_load(b, dest->type, address));
}

static bool call_reader(struct ir_builder b, const struct entry *entry, ir_list list,
                        const char *reader) {
  bool called = false;
  IR_EACH (stmt, list) {
    b.at = stmt->at;
    if (stmt->kind == IR_LOAD && stmt->mode != IR_MODE_HOST) {
      struct ir_expr *bytes = ir_int(IR_I64, ir_type_bytes(stmt->dest->type));
      struct ir_expr *value = ir_emit_alloc(&b, "value", IR_SPACE_PRIVATE, bytes, 16);
      ir_emit_library_call(&b, IR_VOID, stmt->load.read_only ? "offramp_peek" : reader, entry->run,
                           value, stmt->load.address, bytes, NULL);
      load_into(&b, stmt->dest, value, 0);
      called |= !stmt->load.read_only;
      continue;
    }
    ir_list body = stmt->body;
    ir_list orelse = stmt->orelse;
    stmt->body = stmt->orelse = (ir_list){0};
    called |= call_reader(ir_inside(&b, &stmt->body), entry, body, reader);
    called |= call_reader(ir_inside(&b, &stmt->orelse), entry, orelse, reader);
    IR_PUSH(*b.list, stmt);
  }
  return called;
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
  ir_index(function);
  body = function->body;
  bool has_loop = false;
  IR_EACH (stmt, ir_flatten(body))
    has_loop |= ir_is_loop(stmt);
  function->is_minor |= !has_loop;

  function->body = (ir_list){0};
  function->params.count = 1;
  struct ir_expr *record = ir_ref(ir_new_param(function, IR_PTR, "record"));
  struct ir_builder b = {entry->unit, function, &function->body, function->at};
  IR_EACH (argument, entry->region->arguments)
    load_argument(&b, entry, record, argument);
  for (int end = 0; end < 2; end++)
    load_slice(&b, entry, end);
  if (reader)
    return call_reader(b, entry, body, reader);
  ir_append(&b, body);
  return false;
}
