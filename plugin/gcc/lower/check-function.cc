/* Checks where a function's directives stand, how they nest, and the jumps around them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/check.h"

#include "gcc/lower/declare.h"

namespace offramp {
namespace {

/* A directive with a body, a loop or a `switch`, with those that enclose it. */
struct frame {
  tree statement;
  const struct directive *directive;
  const frame *outer;
};

/* Control may leave the body of such a directive by a jump. */
bool may_be_left(const directive *directive) {
  return !dir_is_compute(directive) && directive->construct != DIR_ATOMIC;
}

bool encloses(const frame *outer, const frame *inner) {
  while (inner && inner != outer)
    inner = inner->outer;
  return inner == outer;
}

const directive *innermost(const frame *place, bool (*matches)(const directive *)) {
  for (; place; place = place->outer)
    if (place->directive && matches(place->directive))
      return place->directive;
  return nullptr;
}

/* Removes the `default:` that came with a directive: the first label in its body. */
tree drop_first_label(tree *node, int * /*unused*/, void * /*unused*/) {
  if (TREE_CODE(*node) == STATEMENT_LIST)
    for (tree_stmt_iterator i = tsi_start(*node); !tsi_end_p(i); tsi_next(&i))
      if (TREE_CODE(tsi_stmt(i)) == CASE_LABEL_EXPR) {
        tsi_delink(&i);
        return *node;
      }
  if (TREE_CODE(*node) == CASE_LABEL_EXPR)
    return *node = alloc_stmt_list();
  return NULL_TREE;
}

/* Makes the statements after I the body of the `declare` at I. */
void enclose_rest(tree_stmt_iterator i) {
  tree construct = make_node(SWITCH_STMT);
  TREE_TYPE(construct) = void_type_node;
  TREE_SIDE_EFFECTS(construct) = 1;
  SWITCH_STMT_TYPE(construct) = integer_type_node;
  SWITCH_STMT_COND(construct) = marker_call(tsi_stmt(i));
  SWITCH_STMT_BODY(construct) = alloc_stmt_list();
  *tsi_stmt_ptr(i) = construct;
  for (tsi_next(&i); !tsi_end_p(i); tsi_delink(&i))
    append_to_statement_list_force(tsi_stmt(i), &SWITCH_STMT_BODY(construct));
}

/* Removes the mark that follows the stand-alone directive at I, if it is still next to it. */
bool drop_end_mark(tree_stmt_iterator i) {
  do
    tsi_next(&i);
  while (!tsi_end_p(i) && TREE_CODE(tsi_stmt(i)) == DEBUG_BEGIN_STMT);
  tree call = tsi_end_p(i) ? NULL_TREE : marker_call(tsi_stmt(i));
  if (!call || directive_called(call))
    return false;
  tsi_delink(&i);
  return true;
}

class checker {
public:
  bool run(tree *body) {
    walk(body);
    for (const auto &jump : gotos)
      check_goto(jump.first, jump.second);
    return is_right;
  }

private:
  const frame *place = nullptr;
  std::map<tree, const frame *> labels;
  std::vector<std::pair<tree, const frame *>> gotos;
  bool is_right = true;

  void walk(tree *node) {
    auto visit = [](tree *node, int *descend, void *self) {
      *descend = !static_cast<checker *>(self)->handle(node);
      return NULL_TREE;
    };
    walk_tree(node, visit, this, nullptr);
  }

  void walk_inside(tree statement, const directive *directive, tree *body) {
    place = new (IR_NEW(frame)) frame{statement, directive, place};
    walk(body);
    place = place->outer;
  }

  void refuse_jump(tree jump, const char *what, const char *way, const directive *construct) {
    error_at(EXPR_LOC_OR_LOC(jump, construct->at), "%qs cannot %s the %qs construct", what, way,
             construct->name);
    is_right = false;
  }

  void check_exit(tree jump, const char *what, const frame *from, const frame *destination) {
    for (; from && !encloses(from, destination); from = from->outer)
      if (from->directive && !may_be_left(from->directive))
        return refuse_jump(jump, what, "leave", from->directive);
  }

  void check_entry(tree jump, const char *what, const frame *from, const frame *destination) {
    for (; destination && !encloses(destination, from); destination = destination->outer)
      if (destination->directive)
        return refuse_jump(jump, what, "enter", destination->directive);
  }

  void check_goto(tree jump, const frame *from) {
    auto label = labels.find(GOTO_DESTINATION(jump));
    if (label != labels.end()) {
      check_exit(jump, "goto", from, label->second);
      check_entry(jump, "goto", from, label->second);
      return;
    }
    /* A computed goto runs no exit code, and may reach any label. */
    for (const auto &candidate : labels)
      for (const frame *left = from; left; left = left->outer)
        if (left->directive && !encloses(left, candidate.second))
          return refuse_jump(jump, "goto *", "leave", left->directive);
  }

  const frame *innermost_statement(bool loop, bool choice) const {
    const frame *found = place;
    while (found &&
           (found->directive || !(TREE_CODE(found->statement) == SWITCH_STMT ? choice : loop)))
      found = found->outer;
    return found;
  }

  /* The parser bound a `break` to the directive's own `switch`, which is about to go. */
  void check_break(tree jump) {
    const frame *target = innermost_statement(true, true);
    if (!target && place)
      return refuse_jump(jump, "break", "leave", place->directive);
    check_exit(jump, "break", place, target);
    if (target && TREE_CODE(target->statement) == SWITCH_STMT)
      SWITCH_STMT_NO_BREAK_P(target->statement) = 0;
  }

  /* Under `kernels`, levels are requests that the compiler may move. */
  void check_levels(const directive *loop) const {
    const directive *compute = innermost(place, dir_is_compute);
    const directive *outer =
        innermost(place, [](const directive *d) { return dir_levels(d) != 0; });
    unsigned levels = dir_levels(loop);
    if (!outer || !levels || (compute && compute->construct == DIR_KERNELS) ||
        least_bit_hwi(levels) >= least_bit_hwi(dir_levels(outer)))
      return;
    warning_at(loop->at, 0, "a %qs loop should not be inside a %qs loop", dir_level_name(levels),
               dir_level_name(dir_levels(outer)));
  }

  void check_directive(const marker &mark) {
    const dir_construct construct = mark.directive->construct;
    bool is_for_device = construct == DIR_LOOP || construct == DIR_ATOMIC ||
                         construct == DIR_CACHE ||
                         (construct == DIR_DATA && mark.directive->in_place);
    const directive *outer =
        innermost(place, [](const directive *d) { return d->construct == DIR_ATOMIC; });
    if (!outer && !is_for_device)
      outer = innermost(place, [](const directive *d) { return dir_is_compute(d) || d->has_loop; });
    if (outer)
      error_at(mark.at, "%qs cannot be inside the %qs construct", mark.directive->name,
               outer->name);
    else if (construct == DIR_LOOP)
      check_levels(mark.directive);
    is_right &=
        check_operands(mark) && !outer && (construct != DIR_DECLARE || check_declare(mark, true));
  }

  void check_list(tree list) {
    for (tree_stmt_iterator i = tsi_start(list); !tsi_end_p(i); tsi_next(&i)) {
      marker mark;
      bool stands_alone = read_marker(tsi_stmt(i), &mark) && !mark.body;
      if (stands_alone && mark.directive->construct == DIR_DECLARE) {
        enclose_rest(i);
      } else if (stands_alone && drop_end_mark(i)) {
        check_directive(mark);
        continue;
      }
      walk(tsi_stmt_ptr(i));
    }
  }

  void check_marked(tree *statement, const marker &mark) {
    if (mark.body) {
      check_directive(mark);
      if (dir_has_statement(mark.directive))
        walk_tree(marked_body(*statement), drop_first_label, nullptr, nullptr);
      walk_inside(*statement, mark.directive, marked_body(*statement));
    } else if (mark.directive->construct == DIR_DECLARE) {
      /* It is all that its block holds. */
      tree list = NULL_TREE;
      append_to_statement_list_force(*statement, &list);
      check_list(*statement = list);
    } else {
      error_at(mark.at, "%qs cannot take the place of a statement; put it in braces",
               mark.directive->name);
      is_right = false;
    }
  }

  /* Returns whether it has dealt with the parts of *NODE too. */
  bool handle(tree *node) {
    tree statement = *node;
    marker mark;
    if (read_marker(statement, &mark)) {
      check_marked(node, mark);
      return true;
    }
    switch (TREE_CODE(statement)) {
    case STATEMENT_LIST:
      check_list(statement);
      return true;
    case FOR_STMT:
    case WHILE_STMT:
    case DO_STMT:
    case SWITCH_STMT:
    case OMP_FOR:
    case OMP_SIMD:
    case OMP_LOOP:
    case OMP_DISTRIBUTE:
    case OMP_TASKLOOP:
      for (int i = 0; i < TREE_OPERAND_LENGTH(statement); i++)
        walk_inside(statement, nullptr, &TREE_OPERAND(statement, i));
      return true;
    case BREAK_STMT:
      check_break(statement);
      break;
    case CONTINUE_STMT:
      check_exit(statement, "continue", place, innermost_statement(true, false));
      break;
    case RETURN_EXPR:
      check_exit(statement, "return", place, nullptr);
      break;
    case CASE_LABEL_EXPR:
      check_entry(statement, "case", innermost_statement(false, true), place);
      break;
    case LABEL_EXPR:
      labels[LABEL_EXPR_LABEL(statement)] = place;
      break;
    case GOTO_EXPR:
      gotos.emplace_back(statement, place);
      break;
    default:
      break;
    }
    return false;
  }
};

} // namespace

bool check_function(tree *body) {
  return checker().run(body);
}

} // namespace offramp
