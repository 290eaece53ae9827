/* Gives each local that lives in memory to the loop that owns it.
   SPDX-License-Identifier: GPL-3.0-or-later

   That is the innermost loop around all its mentions.  The end of its scope counts as one, so a
   local that keeps a value between iterations stays outside. */
#include "gcc/lifter.h"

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

/* The statement of the owner's own list that holds the first mention. */
ir_stmt *allocation_point(extent seen) {
  ir_stmt *owner = loop_around(seen.first), *point = seen.first;
  while (owner && !ir_encloses(owner, seen.last))
    owner = loop_around(owner);
  while (point->parent != owner)
    point = point->parent;
  return point;
}

typedef std::multimap<const ir_stmt *, const local *> allocations;

void insert_allocations(lifter &l, ir_list *list, const allocations &wanted) {
  ir_list old = *list;
  *list = {};
  IR_EACH (stmt, old) {
    ir_builder b = ir_inside(&l.b, list);
    b.at = stmt->at;
    auto here = wanted.equal_range(stmt);
    for (auto i = here.first; i != here.second; ++i) {
      ir_stmt *allocation = ir_emit(&b, IR_ALLOC);
      tree decl = i->second->decl;
      allocation->dest = i->second->address;
      allocation->alloc.bytes = ir_int(IR_I64, MAX(tree_to_shwi(DECL_SIZE_UNIT(decl)), 1));
      allocation->alloc.align = DECL_ALIGN_UNIT(decl);
    }
    IR_PUSH(*list, stmt);
    insert_allocations(l, &stmt->body, wanted);
    insert_allocations(l, &stmt->orelse, wanted);
  }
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

void allocate_locals(lifter &l) {
  ir_function *function = l.b.function;
  ir_index(function);
  ir_list all = ir_flatten(function->body);
  std::vector<extent> extents(function->vars.count);
  IR_EACH (stmt, all)
    IR_EACH (slot, ir_operands(stmt))
      note_mentions(extents, stmt, *slot);
  check_sized_allocations(l, all, extents);
  allocations wanted;
  for (const local &variable : l.locals)
    if (extents[variable.address->id].first)
      wanted.emplace(allocation_point(extents[variable.address->id]), &variable);
  insert_allocations(l, &function->body, wanted);
}

} // namespace offramp
