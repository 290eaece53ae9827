/* How a piece of GENERIC uses its variables.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/access.h"

#include "gcc/lower/marker.h"

namespace offramp {

/* std::min and std::max take references, but only to hand one of them back. */
static bool is_min_or_max(tree node) {
  return calls_library(node, "min") || calls_library(node, "max");
}

namespace {

class access_finder {
public:
  std::vector<access> found;

  void scan(tree node, use how = use::read) {
    node = bare(node);
    if (is_variable(node))
      found.push_back({node, node, false, is_reference(node) ? use::address : how});
    else if (REFERENCE_CLASS_P(node))
      scan_reference(node, how);
    else if (modified_by(node))
      scan_modification(node, how);
    else if (TREE_CODE(node) == ADDR_EXPR)
      scan(TREE_OPERAND(node, 0), use::address);
    else if (directive_called(node))
      scan_clauses(node);
    else if (TREE_CODE(node) != SAVE_EXPR || seen.insert(node).second)
      for_each_child(node, [&](tree *child) { scan(*child, use_of_operands(node, how)); });
  }

private:
  std::set<tree> seen;

  static use use_of_operands(tree node, use how) {
    switch (TREE_CODE(node)) {
    case ASM_EXPR:
      return use::address;
    case COND_EXPR: /* C++ lets these be lvalues. */
    case COMPOUND_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case TREE_LIST:
      return how;
    default:
      return use::read;
    }
  }

  void scan_modification(tree node, use how) {
    tree target = modified_by(node);
    scan(target, use::write);
    if (how == use::address || (TREE_CODE(node) != MODIFY_EXPR && TREE_CODE(node) != INIT_EXPR))
      scan(target, how);
    scan(TREE_OPERAND(node, 1));
  }

  /* What a region or a loop reads of a listed variable shows in its body. */
  void scan_clauses(tree call) {
    for (int i = 0; i < call_expr_nargs(call); i++) {
      tree operand = unconverted(CALL_EXPR_ARG(call, i));
      if (TREE_CODE(operand) != ADDR_EXPR)
        scan(operand);
      else if (!is_variable(bare(TREE_OPERAND(operand, 0))) ||
               !runs_on_device(directive_called(call)) || dir_is_offload(directive_called(call)))
        scan(TREE_OPERAND(operand, 0));
    }
  }

  /* Reads what POINTER, an argument of std::min or std::max, points to. */
  void scan_compared(tree pointer) {
    pointer = unconverted(pointer);
    if (is_min_or_max(pointer))
      for (int i = 0; i < call_expr_nargs(pointer); i++)
        scan_compared(CALL_EXPR_ARG(pointer, i));
    else if (TREE_CODE(pointer) == ADDR_EXPR)
      scan(TREE_OPERAND(pointer, 0));
    else if (is_variable(pointer) && is_reference(pointer))
      scan(object_of(pointer));
    else
      scan(pointer);
  }

  /* POINTER without the offsets that are added to it. */
  tree origin(tree pointer) {
    pointer = unconverted(pointer);
    while (TREE_CODE(pointer) == POINTER_PLUS_EXPR) {
      scan(TREE_OPERAND(pointer, 1));
      pointer = unconverted(TREE_OPERAND(pointer, 0));
    }
    return pointer;
  }

  void scan_reference(tree reference, use how) {
    bool indirect = false;
    tree part = reference;
    while (REFERENCE_CLASS_P(part)) {
      if (TREE_CODE(part) == ARRAY_REF)
        scan(TREE_OPERAND(part, 1));
      if (!INDIRECT_REF_P(part) && TREE_CODE(part) != MEM_REF) {
        part = bare(TREE_OPERAND(part, 0));
        continue;
      }
      part = origin(TREE_OPERAND(part, 0));
      if (TREE_CODE(part) == ADDR_EXPR)
        part = bare(TREE_OPERAND(part, 0));
      else if (!is_variable(part) || !is_reference(part))
        indirect = true;
    }
    if (is_variable(part))
      found.push_back({reference, part, indirect, how});
    else if (how == use::read && is_min_or_max(part))
      scan_compared(part);
    else
      scan(part, indirect ? use::read : how);
  }
};

} // namespace

std::vector<access> accesses_in(tree node) {
  access_finder finder;
  if (node)
    finder.scan(node);
  return finder.found;
}

variable_set changed_in(tree node) {
  variable_set changed;
  for (const access &each : accesses_in(node))
    if (!each.indirect && each.how != use::read)
      changed.insert(each.variable);
  return changed;
}

bool only_reads_through(tree node, tree pointer) {
  for (const access &each : accesses_in(node))
    if (each.variable == pointer && (!each.indirect || each.how != use::read))
      return false;
  return true;
}

bool calls_user_code(tree node) {
  return contains(node, [](tree part) {
    if (TREE_CODE(part) != CALL_EXPR)
      return TREE_CODE(part) == AGGR_INIT_EXPR;
    if (!CALL_EXPR_FN(part) || is_min_or_max(part))
      return false;
    tree callee = get_callee_fndecl(part);
    bool is_ours = callee && DECL_ARTIFICIAL(callee) && !DECL_LANG_SPECIFIC(callee);
    return !callee || !(fndecl_built_in_p(callee) || is_ours);
  });
}

/* Whether STATEMENT is `if (... object ...) object = ...;` and no more. */
static bool keeps_extreme(tree statement, tree object) {
  if (TREE_CODE(statement) != COND_EXPR && TREE_CODE(statement) != IF_STMT)
    return false;
  std::vector<tree> arms = statements_of(TREE_OPERAND(statement, 1));
  for (tree other : statements_of(TREE_OPERAND(statement, 2)))
    arms.push_back(other);
  return arms.size() == 1 && modified_by(arms[0]) && same_object(modified_by(arms[0]), object) &&
         count_mentions(TREE_OPERAND(statement, 0), object);
}

/* Whether STATEMENT computes OBJECT from its old value. */
static bool updates(tree statement, tree object) {
  while (TREE_CODE(statement) == COMPOUND_EXPR &&
         !count_mentions(TREE_OPERAND(statement, 0), object))
    statement = unconverted(TREE_OPERAND(statement, 1));
  tree target = modified_by(statement);
  if (!target || !same_object(target, object))
    return keeps_extreme(statement, object);
  return TREE_CODE(statement) != MODIFY_EXPR || count_mentions(TREE_OPERAND(statement, 1), object);
}

/* Whether BODY mentions OBJECT in updates alone.  Sets *LOOPED if a loop repeats one. */
static bool only_updates(tree body, tree object, bool in_loop, bool *looped) {
  for (tree statement : statements_of(body)) {
    if (!count_mentions(statement, object))
      continue;
    if (updates(statement, object)) {
      *looped |= in_loop;
      continue;
    }
    if (!EXPR_P(statement) || !TREE_TYPE(statement) || VOID_TYPE_P(TREE_TYPE(statement))) {
      bool all = EXPR_P(statement) && TREE_CODE(statement) != DECL_EXPR;
      for_each_child(statement, [&](tree *child) {
        all = all && only_updates(*child, object, in_loop || is_loop(statement), looped);
      });
      if (all)
        continue;
    }
    return false;
  }
  return true;
}

bool only_accumulates(tree node, tree object) {
  bool looped = false;
  return only_updates(node, object, false, &looped) && looped;
}

} // namespace offramp
