/* Prints the statements that allocate and touch memory.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include "ir/walk.h"
#include <inttypes.h>

enum {
  WIDEST_ACCESS = 16,
  /* A longer copy or fill is a loop, which keeps a private array out of registers. */
  MOST_UNROLLED_PIECES = 64,
  /* Narrow atomics work on the enclosing word. */
  WORD_BYTES = 4,
};

/* Memory holds a bool as a byte and, on OpenCL, a pointer as a number. */
static enum ir_type stored_type(const struct printer *p, enum ir_type type) {
  if (type == IR_PTR && !is_cuda(p->program))
    return IR_U64;
  return type == IR_BOOL ? IR_U8 : type;
}

static const char *typed_address(struct printer *p, const struct ir_memory *memory,
                                 const char *type) {
  const char *qualified = memory->is_volatile ? ir_format("volatile %s", type) : type;
  return ir_format("(%s)%s", pointer_to(p, qualified, space_of(p, memory->address)),
                   operand(p, memory->address));
}

static const char *place(struct printer *p, const struct ir_memory *memory, const char *type,
                         unsigned bytes) {
  if (memory->align < bytes)
    return ir_format("(%s)->value", typed_address(p, memory, ir_format("offramp_packed_%s", type)));
  return ir_format("*%s", typed_address(p, memory, type));
}

/* The compiler reads through a restrict parameter in the same way, and keeps more freedom. */
static bool wants_cached_load(const struct printer *p, const struct ir_memory *memory) {
  emit_origins origins = origins_of(p->instance, memory->address);
  emit_origins far = space_origin(IR_SPACE_GLOBAL) | space_origin(IR_SPACE_UNKNOWN);
  emit_origins parameters = origins & ~(emit_origins)ORIGIN_SPACES;
  return is_cuda(p->program) && memory->read_only && !memory->is_volatile &&
         !(origins & ORIGIN_SPACES & ~far) && (!parameters || parameters & ~p->instance->unchanged);
}

static const char *loaded(struct printer *p, const struct ir_memory *memory, const char *type,
                          unsigned bytes) {
  if (memory->align >= bytes && wants_cached_load(p, memory))
    return ir_format("offramp_read_only(%s)", typed_address(p, memory, type));
  return place(p, memory, type, bytes);
}

void print_load(struct printer *p, struct ir_stmt *stmt) {
  if (!stmt->dest)
    return;
  enum ir_type type = stored_type(p, stmt->dest->type);
  const char *value = loaded(p, &stmt->load, type_name(p, type), ir_type_bytes(type));
  emit_origins *contents = contents_at(p->instance, stmt->load.address);
  if (stmt->dest->type == IR_PTR && type != IR_PTR && contents && *contents)
    value = pointer_cast(p, space_from(*contents), value);
  else
    value = reinterpreted(p, value, type, stmt->dest->type);
  print_result(p, stmt, value);
}

/* Whoever loads an address back takes it to be global. */
static const char *value_to_store(struct printer *p, struct ir_expr *value, enum ir_type type) {
  emit_origins origins = origins_of(p->instance, value) & ORIGIN_SPACES;
  if (origins)
    p->instance->needs |= OFFRAMP_NEEDS_STORED_POINTERS;
  if (!is_cuda(p->program) && origins & ~space_origin(IR_SPACE_GLOBAL))
    refuse(p, "it stores the address of a %s in memory",
           origins & space_origin(IR_SPACE_CONSTANT) ? "constant" : "local variable");
  return reinterpreted(p, expression(p, value), value->type, type);
}

static void require_writable(struct printer *p, const struct ir_expr *address) {
  if (!is_cuda(p->program) && space_of(p, address) == IR_SPACE_CONSTANT)
    refuse(p, "it writes to a constant");
}

void print_store(struct printer *p, struct ir_stmt *stmt) {
  enum ir_type type = stored_type(p, stmt->store.value->type);
  require_writable(p, stmt->store.to.address);
  const char *to = place(p, &stmt->store.to, type_name(p, type), ir_type_bytes(type));
  struct ir_expr *value = stmt->store.value;
  bool is_tracked = contents_at(p->instance, stmt->store.to.address);
  print_line(p, "%s = %s;", to,
             is_tracked ? converted(p, value, type) : value_to_store(p, value, type));
}

/* ---- Copies and fills ---- */

static const char *piece_type(unsigned bytes) {
  return bytes == WIDEST_ACCESS ? "b128" : ir_type_name(ir_integer_type(bytes, false));
}

static unsigned widest_piece(const struct ir_memory *memory, unsigned limit) {
  unsigned bytes = memory->is_volatile && limit > 8 ? 8 : limit;
  while (bytes > 1 && bytes > memory->align)
    bytes /= 2;
  return bytes;
}

static unsigned next_piece(unsigned widest, int64_t remaining) {
  while (widest > remaining)
    widest /= 2;
  return widest;
}

static bool is_short(const struct ir_expr *bytes, unsigned widest) {
  return bytes->kind == IR_INT && bytes->integer <= (int64_t)MOST_UNROLLED_PIECES * widest;
}

/* The widest piece of which BYTES is known to be a multiple. */
static unsigned repeated_piece(const struct ir_expr *bytes, unsigned widest) {
  if (ir_applies(bytes, IR_MUL))
    bytes = bytes->apply.args[1];
  while (widest > 1 && (bytes->kind != IR_INT || bytes->integer % widest))
    widest /= 2;
  return widest;
}

static struct ir_memory part_of(struct ir_memory memory, int64_t offset) {
  memory.address = ir_offset(memory.address, ir_int(IR_I64, offset));
  return memory;
}

/* Every load comes before the first store, since the two places may overlap. */
static void print_short_copy(struct printer *p, struct ir_stmt *stmt, int64_t total,
                             unsigned widest) {
  print_line(p, "{");
  p->depth++;
  for (int64_t offset = 0, bytes; offset < total; offset += bytes) {
    bytes = next_piece(widest, total - offset);
    struct ir_memory from = part_of(stmt->copy.from, offset);
    print_line(p, "%s piece%" PRId64 " = %s;", piece_type(bytes), offset,
               loaded(p, &from, piece_type(bytes), bytes));
  }
  for (int64_t offset = 0, bytes; offset < total; offset += bytes) {
    bytes = next_piece(widest, total - offset);
    struct ir_memory to = part_of(stmt->copy.to, offset);
    print_line(p, "%s = piece%" PRId64 ";", place(p, &to, piece_type(bytes), bytes), offset);
  }
  p->depth--;
  print_line(p, "}");
}

void print_copy(struct printer *p, struct ir_stmt *stmt) {
  struct ir_memory *to = &stmt->copy.to, *from = &stmt->copy.from;
  unsigned widest = widest_piece(to, widest_piece(from, WIDEST_ACCESS));
  struct ir_expr *bytes = resolved(stmt->copy.bytes);
  require_writable(p, to->address);
  if (is_short(bytes, widest)) {
    print_short_copy(p, stmt, bytes->integer, widest);
    return;
  }
  const char *target = expression(p, to->address), *source = expression(p, from->address);
  print_line(p, "offramp_move_%s_%s_%s(%s, %s, %s);", piece_type(repeated_piece(bytes, widest)),
             space_name(p, space_of(p, to->address)), space_name(p, space_of(p, from->address)),
             target, source, expression(p, stmt->copy.bytes));
}

static const char *repeated_byte(struct printer *p, struct ir_expr *byte, unsigned bytes) {
  if (bytes == WIDEST_ACCESS)
    return ir_format("offramp_splat(%s)", repeated_byte(p, byte, WORD_BYTES));
  enum ir_type type = ir_integer_type(bytes, false);
  return expression(p, ir_binary_int(IR_MUL, ir_convert(type, byte), 0x0101010101010101));
}

void print_fill(struct printer *p, struct ir_stmt *stmt) {
  struct ir_memory *to = &stmt->fill.to;
  unsigned widest = widest_piece(to, WIDEST_ACCESS);
  struct ir_expr *total = resolved(stmt->fill.bytes);
  require_writable(p, to->address);
  if (!is_short(total, widest)) {
    unsigned bytes = repeated_piece(total, widest);
    const char *target = expression(p, to->address);
    const char *value = repeated_byte(p, stmt->fill.byte, bytes);
    print_line(p, "offramp_fill_%s_%s(%s, %s, %s);", piece_type(bytes),
               space_name(p, space_of(p, to->address)), target, value,
               expression(p, stmt->fill.bytes));
    return;
  }
  for (int64_t offset = 0, bytes; offset < total->integer; offset += bytes) {
    bytes = next_piece(widest, total->integer - offset);
    struct ir_memory part = part_of(*to, offset);
    const char *target = place(p, &part, piece_type(bytes), bytes);
    print_line(p, "%s = %s;", target, repeated_byte(p, stmt->fill.byte, bytes));
  }
}

/* ---- Atomics ---- */

/* Private memory takes no atomic instruction, and needs none.  On CUDA, "any" tests for it. */
static const char *atomic_space(const struct printer *p, const struct ir_expr *address) {
  emit_origins origins = origins_of(p->instance, address) & ORIGIN_SPACES;
  if (!is_cuda(p->program))
    return space_name(p, space_from(origins));
  if (!has_one_space(origins))
    return "any";
  switch (space_from(origins)) {
  case IR_SPACE_GLOBAL:
    return "global";
  case IR_SPACE_SCRATCHPAD:
    return "local";
  case IR_SPACE_PRIVATE:
    return "private";
  default:
    return "any";
  }
}

void print_atomic(struct printer *p, struct ir_stmt *stmt) {
  static const char *const names[] = {
      [IR_ATOMIC_LOAD] = "load",
      [IR_ATOMIC_STORE] = "store",
      [IR_ATOMIC_EXCHANGE] = "exchange",
      [IR_ATOMIC_COMPARE_EXCHANGE] = "swap_if",
      [IR_ATOMIC_ADD] = "add",
      [IR_ATOMIC_AND] = "and",
      [IR_ATOMIC_OR] = "or",
      [IR_ATOMIC_XOR] = "xor",
  };
  enum ir_atomic_op op = stmt->atomic.op;
  struct ir_memory memory = stmt->atomic.memory;
  unsigned bytes = ir_type_bytes(stmt->atomic.type);
  require_type(p, stmt->atomic.type);
  require_writable(p, memory.address);
  if (bytes > 8 || memory.align < bytes) {
    refuse(p, "it has an atomic operation on %s", bytes > 8 ? "more than 8 bytes" : "packed data");
    return;
  }
  if (bytes == 8 && space_of(p, memory.address) != IR_SPACE_PRIVATE)
    p->instance->needs |= OFFRAMP_NEEDS_ATOMIC64;

  bool floating = op == IR_ATOMIC_ADD && ir_is_float(stmt->atomic.type);
  enum ir_type type = floating ? stmt->atomic.type : ir_integer_type(bytes, false);
  emit_text arguments = {0};
  memory.is_volatile = false;
  text_add_item(&arguments, typed_address(p, &memory, type_name(p, type)));
  if (op == IR_ATOMIC_COMPARE_EXCHANGE)
    text_add_item(&arguments, value_to_store(p, stmt->atomic.expected, type));
  if (op != IR_ATOMIC_LOAD)
    text_add_item(&arguments, value_to_store(p, stmt->atomic.value, type));
  const char *call = ir_format("offramp_atomic_%s_%s_%s(%s)", names[op], type_name(p, type),
                               atomic_space(p, memory.address), text_string(&arguments));
  print_result(p, stmt, stmt->dest ? reinterpreted(p, call, type, stmt->dest->type) : call);
}

/* ---- Allocations ---- */

static const char *storage_name(const struct printer *p, const struct ir_stmt *alloc) {
  size_t index = 0;
  while (p->allocations.items[index] != alloc)
    index++;
  return ir_format("storage%zu", index);
}

/* OpenCL wants the scratchpad's arrays at the top of the kernel. */
static const struct ir_stmt *owner(const struct ir_stmt *alloc) {
  return allocation_space(alloc) == IR_SPACE_SCRATCHPAD ? NULL : ir_enclosing_loop(alloc);
}

static void print_array(struct printer *p, const struct ir_stmt *alloc, int64_t bytes) {
  const char *qualifier = "";
  if (allocation_space(alloc) == IR_SPACE_SCRATCHPAD)
    qualifier = is_cuda(p->program) ? "__shared__ " : "local ";
  unsigned align = alloc->alloc.align > WORD_BYTES ? alloc->alloc.align : WORD_BYTES;
  int64_t words = bytes > 0 ? (bytes - 1) / WORD_BYTES + 1 : 1;
  print_line(p, "%schar %s[%" PRId64 "] ALIGNED(%u);", qualifier, storage_name(p, alloc),
             words * WORD_BYTES, align);
}

void print_storage(struct printer *p, const struct ir_stmt *loop) {
  IR_EACH (alloc, p->allocations) {
    if (owner(alloc) != loop || !alloc->alloc.bytes)
      continue;
    struct ir_expr *bytes = resolved(alloc->alloc.bytes);
    if (bytes->kind == IR_INT)
      print_array(p, alloc, bytes->integer);
    else
      print_line(p, "offramp_heap_block %s;", storage_name(p, alloc));
  }
}

void print_alloc(struct printer *p, struct ir_stmt *stmt) {
  enum { MOST_PRIVATE_BYTES = 512 * 1024 };
  if (!stmt->dest)
    return;
  struct ir_expr *bytes = stmt->alloc.bytes ? resolved(stmt->alloc.bytes) : NULL;
  bool shared = allocation_space(stmt) == IR_SPACE_SCRATCHPAD;
  if (shared && p->function->kind != IR_FUNCTION_KERNEL)
    refuse(p, "a routine allocates scratchpad memory");
  if (!bytes) {
    print_result(p, stmt, pointer_cast(p, IR_SPACE_SCRATCHPAD, "scratchpad"));
  } else if (bytes->kind == IR_INT) {
    if (bytes->integer >= MOST_PRIVATE_BYTES)
      refuse(p, "it has a local array of %" PRId64 " bytes, more than a lane can hold",
             bytes->integer);
    print_result(p, stmt, storage_name(p, stmt));
  } else {
    if (shared || !is_cuda(p->program))
      refuse(p, "it has a local array whose size is not a constant");
    print_result(p, stmt,
                 ir_format("%s.take(%s, %u)", storage_name(p, stmt),
                           expression(p, stmt->alloc.bytes), stmt->alloc.align));
  }
}
