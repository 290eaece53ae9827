/* Host code for the statements of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/host.h"

#include "memmodel.h"

#include "gcc/trees/places.h"
#include "ir/walk.h"

namespace offramp {
namespace {

/* Threads' stacks are small, and a private array can be as large as its original. */
const int64_t max_frame_bytes = 256 << 10;
/* A longer copy is a call of memmove. */
const int64_t max_inline_copy_bytes = 64;

bool allocates(ir_list list) {
  IR_EACH (stmt, list)
    if (stmt->kind == IR_ALLOC || allocates(stmt->body) || allocates(stmt->orelse))
      return true;
  return false;
}

tree annotated(tree condition, annot_expr_kind kind, unsigned value = 0) {
  return build3(ANNOTATE_EXPR, TREE_TYPE(condition), condition,
                build_int_cst(integer_type_node, kind), build_int_cst(integer_type_node, value));
}

/* GCC unrolls a short constant loop before it tries vectors, unless the loop asks for them. */
bool is_worth_keeping_rolled(const ir_stmt *loop) {
  const ir_expr *lower = loop->loop.lower, *upper = loop->loop.upper;
  return lower->kind == IR_INT && upper->kind == IR_INT && upper->integer >= lower->integer + 4 &&
         !loop->loop.facts.unroll;
}

tree with_facts(tree condition, const ir_stmt *loop) {
  const ir_loop_facts &facts = loop->loop.facts;
  /* The iterations share the storage of their allocations, which is a dependence. */
  if (facts.simd && !allocates(loop->body))
    condition = annotated(condition, annot_expr_ivdep_kind);
  if (facts.simd && is_worth_keeping_rolled(loop))
    condition = annotated(condition, annot_expr_vector_kind);
  if (facts.unroll)
    condition = annotated(condition, annot_expr_unroll_kind, MIN(facts.unroll, USHRT_MAX - 1U));
  return condition;
}

class body_writer {
public:
  explicit body_writer(host_scope &scope) : scope(scope) {
  }
  tree write_function(const ir_function *source);

private:
  struct landing {
    tree on_break, on_continue;
  };
  struct heap_block {
    tree start, bytes;
  };

  host_scope &scope;
  tree statements = NULL_TREE, exit_label = NULL_TREE, result = NULL_TREE;
  std::map<const ir_stmt *, landing> landings;
  std::vector<heap_block> heap_blocks;
  int64_t frame_bytes = 0;

  tree value(const ir_expr *expr) {
    return host_expr(scope, expr);
  }
  tree new_label() const {
    return create_artificial_label(scope.at);
  }
  tree jump(tree label) const {
    return build1_loc(scope.at, GOTO_EXPR, void_type_node, label);
  }
  void add(tree statement) {
    append_to_statement_list_force(statement, &statements);
  }
  void place(tree label) {
    add(build1(LABEL_EXPR, void_type_node, label));
  }
  void assign(tree target, tree source) {
    add(build2_loc(scope.at, MODIFY_EXPR, TREE_TYPE(target), target,
                   fold_convert(TREE_TYPE(target), source)));
  }

  tree capture(const std::function<void()> &fill);
  void write_result(const ir_stmt *stmt, tree source);
  void write_copy(const ir_stmt *stmt);
  tree allocation(const ir_stmt *stmt);
  void write_if(const ir_stmt *stmt);
  void write_enclosure(const ir_stmt *stmt);
  void write(const ir_stmt *stmt);
  void write_list(ir_list list);
};

tree body_writer::capture(const std::function<void()> &fill) {
  tree outer = statements;
  statements = alloc_stmt_list();
  fill();
  std::swap(outer, statements);
  return outer;
}

void body_writer::write_result(const ir_stmt *stmt, tree source) {
  if (stmt->dest)
    assign(scope.variable(stmt->dest), source);
  else
    add(source);
}

/* Both sides may overlap, so every piece is loaded before the first is stored. */
void body_writer::write_copy(const ir_stmt *stmt) {
  const ir_expr *bytes = stmt->copy.bytes;
  if (bytes->kind != IR_INT || bytes->integer > max_inline_copy_bytes) {
    add(call_builtin(scope.at, BUILT_IN_MEMMOVE,
                     {value(stmt->copy.to.address), value(stmt->copy.from.address), value(bytes)}));
    return;
  }
  std::vector<std::pair<unsigned, tree>> pieces;
  unsigned width = MIN(stmt->copy.to.align, stmt->copy.from.align) == 4 ? 4 : 8;
  for (unsigned offset = 0; offset < bytes->integer; offset += width) {
    while (offset + width > bytes->integer)
      width /= 2;
    tree piece = scope.new_local(build_nonstandard_integer_type(8 * width, true), nullptr);
    assign(piece, host_memory(scope, stmt->copy.from, TREE_TYPE(piece), offset));
    pieces.emplace_back(offset, piece);
  }
  for (const auto &piece : pieces)
    assign(host_memory(scope, stmt->copy.to, TREE_TYPE(piece.second), piece.first), piece.second);
}

/* What an ALLOC gave is dead when it runs again, so each needs one array or one block. */
tree body_writer::allocation(const ir_stmt *stmt) {
  const ir_expr *bytes = stmt->alloc.bytes;
  if (bytes->kind == IR_INT && bytes->integer <= max_frame_bytes - frame_bytes) {
    frame_bytes += bytes->integer;
    tree type = build_array_type_nelts(unsigned_char_type_node, MAX(bytes->integer, 1));
    tree array = scope.new_local(type, stmt->dest->name);
    SET_DECL_ALIGN(array, BITS_PER_UNIT * stmt->alloc.align);
    DECL_IGNORED_P(array) = 1;
    return address_of(array);
  }
  const heap_block block = {scope.new_local(ptr_type_node, nullptr),
                            scope.new_local(word_type(), nullptr)};
  heap_blocks.push_back(block);
  tree wanted = scope.new_local(word_type(), nullptr);
  assign(wanted, value(bytes));
  tree grow = capture([&] {
    add(call_builtin(scope.at, BUILT_IN_FREE, {block.start}));
    tree call = call_runtime(scope.at, "offramp_allocate_private", ptr_type_node,
                             {string_pointer(stmt->at.file ? stmt->at.file : ""),
                              word(stmt->at.line), wanted, word(stmt->alloc.align)});
    DECL_IS_MALLOC(get_callee_fndecl(call)) = 1;
    assign(block.start, call);
    assign(block.bytes, wanted);
  });
  tree too_small = build2(LT_EXPR, boolean_type_node, block.bytes, wanted);
  add(build3_loc(scope.at, COND_EXPR, void_type_node, too_small, grow, NULL_TREE));
  return block.start;
}

void body_writer::write_if(const ir_stmt *stmt) {
  const location_t at = scope.at;
  tree condition = value(stmt->condition);
  tree body = capture([&] { write_list(stmt->body); });
  tree orelse = capture([&] { write_list(stmt->orelse); });
  add(build3_loc(at, COND_EXPR, void_type_node, condition, body, orelse));
}

/* A FOR, a LOOP or a BLOCK. */
void body_writer::write_enclosure(const ir_stmt *stmt) {
  const location_t at = scope.at;
  const landing labels = landings[stmt] = {new_label(), new_label()};
  tree head = new_label(), counter = stmt->dest ? scope.variable(stmt->dest) : NULL_TREE;
  if (counter)
    assign(counter, value(stmt->loop.lower));
  place(head);
  if (counter) {
    tree first = new_label();
    tree goes_on = build2_loc(at, LT_EXPR, boolean_type_node, counter, value(stmt->loop.upper));
    add(build3_loc(at, COND_EXPR, void_type_node, with_facts(goes_on, stmt), jump(first),
                   jump(labels.on_break)));
    place(first);
  }
  write_list(stmt->body);
  scope.at = at;
  place(labels.on_continue);
  if (counter)
    assign(counter, build2(PLUS_EXPR, TREE_TYPE(counter), counter, value(stmt->loop.step)));
  if (ir_is_loop(stmt))
    add(jump(head));
  place(labels.on_break);
}

void body_writer::write(const ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_ASSIGN:
    return write_result(stmt, value(stmt->value));
  case IR_LOAD:
    return write_result(stmt, host_memory(scope, stmt->load, host_type(stmt->dest->type)));
  case IR_STORE:
    return assign(host_memory(scope, stmt->store.to, host_type(stmt->store.value->type)),
                  value(stmt->store.value));
  case IR_COPY:
    return write_copy(stmt);
  case IR_FILL:
    return add(call_builtin(
        scope.at, BUILT_IN_MEMSET,
        {value(stmt->fill.to.address), value(stmt->fill.byte), value(stmt->fill.bytes)}));
  case IR_ATOMIC:
    return write_result(stmt, host_atomic(scope, stmt));
  case IR_ALLOC:
    return write_result(stmt, allocation(stmt));
  case IR_CALL:
    return write_result(stmt, host_call(scope, stmt));
  case IR_IF:
    return write_if(stmt);
  case IR_FOR:
  case IR_LOOP:
  case IR_BLOCK:
    return write_enclosure(stmt);
  case IR_BREAK:
    return add(jump(landings[stmt->target].on_break));
  case IR_CONTINUE:
    return add(jump(landings[stmt->target].on_continue));
  case IR_RETURN:
    if (stmt->value)
      assign(result, value(stmt->value));
    return add(jump(exit_label));
  case IR_FENCE:
    return add(call_builtin(scope.at, BUILT_IN_ATOMIC_THREAD_FENCE, {word(MEMMODEL_SEQ_CST)}));
  case IR_TRAP:
    return add(call_builtin(scope.at, BUILT_IN_TRAP, {}));
  case IR_BARRIER:
    ir_internal_error("host code has a barrier");
  }
}

void body_writer::write_list(ir_list list) {
  IR_EACH (stmt, list) {
    if (stmt->at.file)
      scope.at = generated_location(stmt->at);
    write(stmt);
  }
}

tree body_writer::write_function(const ir_function *source) {
  const location_t at = scope.at;
  exit_label = new_label();
  if (source->result != IR_VOID)
    result = scope.new_local(host_type(source->result), nullptr);
  tree body = capture([&] { write_list(source->body); });
  scope.at = at;
  for (const heap_block &block : heap_blocks) {
    assign(block.start, null_pointer_node);
    assign(block.bytes, word(-1));
  }
  add(body);
  place(exit_label);
  for (const heap_block &block : heap_blocks)
    add(call_builtin(at, BUILT_IN_FREE, {block.start}));
  if (result) {
    tree returned = DECL_RESULT(current_function_decl);
    add(build1_loc(at, RETURN_EXPR, void_type_node,
                   build2(MODIFY_EXPR, TREE_TYPE(returned), returned, result)));
  }
  return statements;
}

} // namespace

tree host_body(host_scope &scope, const ir_function *source) {
  return body_writer(scope).write_function(source);
}

} // namespace offramp
