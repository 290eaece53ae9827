/* Gives each local that lives in memory to the loop that owns it.
   SPDX-License-Identifier: GPL-3.0-or-later

   That is the innermost loop around all its mentions.  The end of its scope counts as one, so a
   local that keeps a value between iterations stays outside. */
#include "gcc/lift/lifter.h"

namespace offramp {
namespace {

local &local_for(lifter &l, tree decl) {
  auto found = l.local_numbers.emplace(decl, l.locals.size());
  if (found.second)
    l.locals.push_back({decl, ir_new_var(l.b.function, IR_PTR, user_name_of(decl)), false});
  return l.locals[found.first->second];
}

bool declares(tree block, tree decl) {
  for (tree var = BLOCK_VARS(block); var; var = DECL_CHAIN(var))
    if (var == decl)
      return true;
  return false;
}

bool is_in_scope(tree block, tree decl) {
  for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block))
    if (declares(block, decl))
      return true;
  return false;
}

ir_stmt *loop_around(const ir_stmt *stmt) {
  ir_stmt *loop = stmt->parent;
  while (loop && !ir_is_loop(loop))
    loop = loop->parent;
  return loop;
}

struct extent {
  ir_stmt *first, *last;
};

void note_mentions(std::vector<extent> &extents, ir_stmt *stmt, const ir_expr *expr) {
  if (expr->kind == IR_VAR) {
    extent &seen = extents[expr->var->id];
    seen = {seen.first ? seen.first : stmt, stmt};
  }
  for (unsigned i = 0; expr->kind == IR_APPLY && i < ir_op_operands(expr->apply.op); i++)
    note_mentions(extents, stmt, expr->apply.args[i]);
}

/* The statement that holds the first mention, in the list of the innermost loop around all of
   them.  The loops of SKIPPED do not count. */
ir_stmt *start_of(extent seen, const std::set<const ir_stmt *> &skipped) {
  ir_stmt *owner = loop_around(seen.first), *point = seen.first;
  while (owner && (!ir_encloses(owner, seen.last) || skipped.count(owner)))
    owner = loop_around(owner);
  while (point->parent != owner)
    point = point->parent;
  return point;
}

/* What is to go before each statement. */
typedef std::map<const ir_stmt *, ir_list> insertions;

ir_builder before(lifter &l, insertions &wanted, const ir_stmt *point) {
  ir_builder b = ir_inside(&l.b, &wanted[point]);
  b.at = point->at;
  return b;
}

void insert(ir_list *list, const insertions &wanted) {
  ir_list old = *list;
  *list = {};
  IR_EACH (stmt, old) {
    auto found = wanted.find(stmt);
    if (found != wanted.end())
      IR_EACH (added, found->second)
        IR_PUSH(*list, added);
    IR_PUSH(*list, stmt);
    insert(&stmt->body, wanted);
    insert(&stmt->orelse, wanted);
  }
}

void emit_allocation(ir_builder b, const local &variable) {
  ir_stmt *allocation = ir_emit(&b, IR_ALLOC);
  allocation->dest = variable.address;
  allocation->alloc.bytes = ir_int(IR_I64, MAX(tree_to_shwi(DECL_SIZE_UNIT(variable.decl)), 1));
  allocation->alloc.align = DECL_ALIGN_UNIT(variable.decl);
}

/* The loops that structuring made of cycles with several entries.  The user wrote no such scope. */
std::set<const ir_stmt *> selecting_loops(ir_list all, size_t first_selector) {
  std::set<const ir_stmt *> loops;
  IR_EACH (stmt, all) {
    const ir_expr *test = stmt->kind == IR_IF ? stmt->condition : nullptr;
    const ir_expr *first = test && test->kind == IR_APPLY ? test->apply.args[0] : nullptr;
    if (first && first->kind == IR_VAR && first->var->id >= first_selector)
      loops.insert(loop_around(stmt));
  }
  return loops;
}

/* Memory of a run-time size is allocated where the user declares it, and dies with that iteration.
   GCC may have left the last uses of it after the loop. */
void check_sized_allocations(lifter &l, ir_list all, std::vector<extent> &extents) {
  std::vector<ir_stmt *> owners(extents.size());
  IR_EACH (stmt, all) {
    if (stmt->kind == IR_ALLOC)
      owners[stmt->dest->id] = loop_around(stmt);
    if (stmt->kind != IR_ASSIGN || stmt->dest->type != IR_PTR)
      continue;
    const ir_expr *base = stmt->value;
    while (base->kind == IR_APPLY && base->apply.op == IR_OFFSET)
      base = base->apply.args[0];
    if (base->kind == IR_VAR && stmt->dest->definition)
      owners[stmt->dest->id] = owners[base->var->id];
  }
  for (size_t id = 0; id < owners.size(); id++)
    if (owners[id] && extents[id].last && !ir_encloses(owners[id], extents[id].last))
      refuse(l, "it uses a variable-length array on the way out of the loop that declares it");
}

} // namespace

ir_expr *address_of_local(lifter &l, tree decl) {
  if (!tree_fits_shwi_p(DECL_SIZE_UNIT(decl)))
    refuse(l, "it has a variable of unknown size");
  return ir_ref(local_for(l, decl).address);
}

void mention(lifter &l, ir_var *address) {
  ir_let(&l.b, nullptr, ir_ref(address));
}

void lift_clobber(lifter &l, tree object) {
  if (!VAR_P(object) || is_global_var(object) || !tree_fits_shwi_p(DECL_SIZE_UNIT(object)))
    return;
  local &ended = local_for(l, object);
  ended.is_clobbered = true;
  mention(l, ended.address);
}

/* Volatile variables have no clobbers, and none has under -fstack-reuse=none. */
std::vector<ir_var *> locals_around(const lifter &l, basic_block header) {
  gimple *test = gsi_stmt(gsi_last_nondebug_bb(header));
  tree block = test ? gimple_block(test) : NULL_TREE;
  std::vector<ir_var *> addresses;
  for (const local &candidate : l.locals)
    if (!candidate.is_clobbered && DECL_NAME(candidate.decl) &&
        (!block || is_in_scope(block, candidate.decl)))
      addresses.push_back(candidate.address);
  return addresses;
}

void place_variables(lifter &l, size_t first_selector) {
  ir_function *function = l.b.function;
  ir_index(function);
  ir_list all = ir_flatten(function->body);
  std::vector<extent> extents(function->vars.count);
  IR_EACH (stmt, all) {
    IR_EACH (slot, ir_operands(stmt))
      note_mentions(extents, stmt, *slot);
    if (stmt->dest)
      note_mentions(extents, stmt, ir_ref(stmt->dest));
  }
  check_sized_allocations(l, all, extents);
  std::set<const ir_stmt *> selecting = selecting_loops(all, first_selector);
  insertions wanted;
  for (const local &variable : l.locals)
    if (extents[variable.address->id].first)
      emit_allocation(before(l, wanted, start_of(extents[variable.address->id], selecting)),
                      variable);
  /* A selector adds paths that are never taken, on which values would seem to be carried. */
  if (!selecting.empty())
    IR_EACH (var, ir_set_members(ir_live_before(function->body, {}), function))
      if (var->assignments > 1 || var->definition) {
        ir_builder b = before(l, wanted, start_of(extents[var->id], selecting));
        ir_emit_assign(&b, var, ir_zero(var->type));
      }
  insert(&function->body, wanted);
}

} // namespace offramp
