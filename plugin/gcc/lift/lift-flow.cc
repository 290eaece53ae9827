/* Lifts a function's control flow: blocks, PHIs, switches and what markers say of loops.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lift/lifter.h"

#include "cfganal.h"
#include "cfgloop.h"
#include "except.h"
#include "tree-cfg.h"
#include "tree-eh.h"

#include "gcc/leo/flat.h"
#include "gcc/prepare/annotation.h"
#include "gcc/remarks/spellings.h"
#include "ir/flow.h"

namespace offramp {
namespace {

/* Each `else if` is one level, and the kernel compiler's work grows as the square of their number.
 */
const unsigned deepest_nesting = 1000;

bool is_followed(edge e) {
  return !(e->flags & EDGE_EH) && e->dest != EXIT_BLOCK_PTR_FOR_FN(cfun);
}

/* Whether E leads to real OpenMP, and the other way from there to its flat form. */
bool leads_to_openmp(edge e) {
  const auto *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(e->src)));
  tree answer = test ? gimple_cond_lhs(test) : NULL_TREE;
  if (!answer || TREE_CODE(answer) != SSA_NAME || !asks_if_lifted(SSA_NAME_DEF_STMT(answer)))
    return false;
  tree outcome = fold_binary(gimple_cond_code(test), boolean_type_node, boolean_true_node,
                             gimple_cond_rhs(test));
  return e->flags & (integer_zerop(outcome) ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE);
}

bool is_never_taken(edge e) {
  if (leads_to_openmp(e))
    return true;
  return EDGE_COUNT(e->dest->succs) == 0 && gimple_seq_unreachable_p(bb_seq(e->dest));
}

/* An exception that leaves a region ends the program, so cleanups on the way do not matter. */
bool may_be_caught(gimple *statement) {
  int pad = lookup_stmt_eh_lp(statement);
  for (eh_region region = pad > 0 ? get_eh_region_from_lp_number(pad) : nullptr; region;
       region = region->outer)
    if (region->type == ERT_TRY)
      return true;
  return false;
}

gphi *defining_phi(tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

bool is_back_edge(edge e) {
  return e->flags & EDGE_DFS_BACK;
}

/* Whether all the back edges of PHI's loop bring it one value, which is none of its fellows. */
bool has_one_next_value(gphi *phi) {
  tree next = NULL_TREE;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
    if (!is_back_edge(gimple_phi_arg_edge(phi, i)))
      continue;
    if (next && next != gimple_phi_arg_def(phi, i))
      return false;
    next = gimple_phi_arg_def(phi, i);
  }
  return !defining_phi(next) || gimple_bb(defining_phi(next)) != gimple_bb(phi);
}

class flow {
public:
  explicit flow(lifter &l) : l(l), nodes(last_basic_block_for_fn(cfun)) {
  }
  void lift();

private:
  lifter &l;
  std::vector<ir_node *> nodes; /* by block; null if nothing leads there yet */
  std::vector<std::pair<edge, ir_node *>> crossings;
  std::map<edge, ir_node *> crossing_of;
  std::map<basic_block, ir_node *> latches; /* by header */
  std::map<std::pair<const loop_annotation *, basic_block>, ir_loop_facts *> facts_by_header;
  std::vector<std::pair<gcall *, loop_marker>> reduction_markers;

  ir_node *new_node();
  ir_node *cross(edge e);
  void assign_phis(edge e, bool in_latch);
  ir_node *latch_for(edge back);
  ir_node *choose_case(gswitch *choice, unsigned first, unsigned end);
  void lift_marker(gcall *call, const loop_marker &marker);
  void add_reductions(gcall *call, const loop_marker &marker);
  void lift_statement(gimple *statement);
  void lift_branch(basic_block block, gimple *last);
  void lift_block(basic_block block);
  void keep_unclobbered_locals();
};

ir_node *flow::new_node() {
  ir_node *node = IR_NEW(ir_node);
  node->at = l.b.at;
  return node;
}

/* All of a block's PHIs read before any of them is written. */
void flow::assign_phis(edge e, bool in_latch) {
  std::vector<std::pair<tree, lifted>> copies;
  for (gphi_iterator i = gsi_start_nonvirtual_phis(e->dest); !gsi_end_p(i);
       gsi_next_nonvirtual_phi(&i)) {
    if (in_latch != (is_back_edge(e) && has_one_next_value(i.phi())))
      continue;
    tree source = PHI_ARG_DEF_FROM_EDGE(i.phi(), e);
    lifted value = value_of(l, source);
    gphi *phi = defining_phi(source);
    if (phi && gimple_bb(phi) == e->dest)
      value = {ir_let(&l.b, nullptr, value.real),
               value.imaginary ? ir_let(&l.b, nullptr, value.imaginary) : nullptr};
    copies.emplace_back(gimple_phi_result(i.phi()), value);
  }
  for (const auto &copy : copies)
    define(l, copy.first, copy.second);
}

/* GCC drops an empty latch.  With one again, a counter has one place where it steps. */
ir_node *flow::latch_for(edge back) {
  ir_node *&latch = latches[back->dest];
  if (!latch) {
    latch = new_node();
    latch->next[0] = nodes[back->dest->index];
    l.b.list = &latch->body;
    assign_phis(back, true);
  }
  return latch;
}

/* The node on edge E, which sets the PHIs of its destination. */
ir_node *flow::cross(edge e) {
  ir_node *&node = crossing_of[e];
  if (node)
    return node;
  ir_node *&destination = nodes[e->dest->index];
  if (!destination)
    destination = new_node();
  node = new_node();
  node->next[0] = is_back_edge(e) ? latch_for(e) : destination;
  l.b.list = &node->body;
  assign_phis(e, false);
  crossings.emplace_back(e, node);
  return node;
}

/* A binary search of the labels [FIRST, END), which GCC keeps sorted. */
ir_node *flow::choose_case(gswitch *choice, unsigned first, unsigned end) {
  enum { LONGEST_CHAIN = 3 };
  if (first == end)
    return cross(gimple_switch_default_edge(cfun, choice));
  tree type = TREE_TYPE(gimple_switch_index(choice));
  auto compare = [&](tree_code code, tree bound) {
    return lift_operation(l, code, boolean_type_node, gimple_switch_index(choice),
                          fold_convert(type, bound), nullptr)
        .real;
  };
  ir_node *node = new_node();
  if (end - first > LONGEST_CHAIN) {
    unsigned middle = (first + end) / 2;
    node->condition = compare(LT_EXPR, CASE_LOW(gimple_switch_label(choice, middle)));
    node->next[0] = choose_case(choice, first, middle);
    node->next[1] = choose_case(choice, middle, end);
    return node;
  }
  tree label = gimple_switch_label(choice, first);
  node->condition = CASE_HIGH(label) ? ir_binary(IR_AND, compare(GE_EXPR, CASE_LOW(label)),
                                                 compare(LE_EXPR, CASE_HIGH(label)))
                                     : compare(EQ_EXPR, CASE_LOW(label));
  node->next[0] = cross(gimple_switch_edge(cfun, choice, first));
  node->next[1] = choose_case(choice, first + 1, end);
  return node;
}

void flow::add_reductions(gcall *call, const loop_marker &marker) {
  basic_block header = gimple_bb(call)->loop_father->header;
  ir_loop_facts *facts = facts_by_header[{marker.loop, header}];
  if (!facts)
    return;
  auto add = [&](ir_type type, ir_expr *variable) {
    ir_reduction *reduction = IR_NEW(ir_reduction);
    reduction->op = marker.reduction->op;
    reduction->type = type;
    reduction->var = variable->var;
    IR_PUSH(facts->reductions, reduction);
    return reduction;
  };
  if (marker.count && gimple_call_lhs(call)) {
    for (const reduction_part &part : marker.reduction->parts) {
      ir_reduction *reduction =
          add(type_of(l, part.type), variables_of(l, gimple_call_lhs(call)).real);
      reduction->count = bytes_of(l, marker.count);
      reduction->offset = part.offset;
      reduction->stride = marker.reduction->stride;
    }
  }
  gphi *phi = marker.count ? nullptr : defining_phi(marker.value);
  if (!phi || gimple_bb(phi) != header)
    return;
  lifted carried = variables_of(l, marker.value);
  /* The parts of a complex product do not combine one by one, so that loop stays serial. */
  if (carried.imaginary && marker.reduction->op != IR_REDUCE_ADD)
    return;
  for (ir_expr *part : {carried.real, carried.imaginary})
    if (part) {
      part->var->name = marker.reduction->name;
      add(part->type, part);
    }
}

void flow::lift_marker(gcall *call, const loop_marker &marker) {
  if (marker.reduction) {
    reduction_markers.emplace_back(call, marker);
  } else if (gphi *phi = defining_phi(marker.value)) {
    ir_loop_facts *facts = facts_by_header[{marker.loop, gimple_bb(phi)}] = IR_NEW(ir_loop_facts);
    facts->has_directive = true;
    bool is_withdrawn = marker.loop->is_presumed && l.source && l.source->in_place;
    facts->promise = is_withdrawn ? IR_LOOP_AUTO : marker.loop->promise;
    facts->levels = marker.loop->levels;
    ir_node *header = nodes[gimple_bb(phi)->index];
    set_location(l, marker.loop->at);
    header->facts = facts;
    header->at = l.b.at;
  }
  set_result(l, call, value_of(l, marker.value));
}

void lift_assignment(lifter &l, gassign *assignment) {
  tree target = gimple_assign_lhs(assignment), source = gimple_assign_rhs1(assignment);
  bool only_checked = TREE_CODE(target) == SSA_NAME && TREE_CODE(source) == ADDR_EXPR &&
                      all_uses(target, is_sanitiser_check);
  if (only_checked || lift_wide_move(l, assignment))
    return;
  if (gimple_clobber_p(assignment))
    lift_clobber(l, target);
  else if (AGGREGATE_TYPE_P(TREE_TYPE(target)))
    lift_aggregate_assignment(l, target, source);
  else if (gimple_assign_single_p(assignment))
    assign_to(l, target, value_of(l, source));
  else
    assign_to(l, target,
              lift_operation(l, gimple_assign_rhs_code(assignment), TREE_TYPE(target), source,
                             gimple_assign_rhs2(assignment), gimple_assign_rhs3(assignment)));
}

void lift_return(lifter &l, tree value) {
  if (l.region)
    return;
  ir_type type = l.b.function->result;
  ir_expr *result = nullptr;
  if (type != IR_VOID)
    result = value ? ir_convert(type, scalar_of(l, value)) : ir_zero(type);
  else if (value && l.result_address && TREE_CODE(value) != RESULT_DECL &&
           !DECL_BY_REFERENCE(DECL_RESULT(current_function_decl)))
    copy_operand_to(l, l.result_address, value);
  ir_emit(&l.b, IR_RETURN)->value = result;
}

void flow::lift_statement(gimple *statement) {
  set_location(l, gimple_location(statement));
  note_spellings(l.b.unit, statement);
  if (may_be_caught(statement))
    return refuse(l, "it catches exceptions");
  loop_marker marker;
  switch (gimple_code(statement)) {
  case GIMPLE_ASSIGN:
    return lift_assignment(l, as_a<gassign *>(statement));
  case GIMPLE_CALL:
    if (is_sanitiser_check(statement)) /* Device code goes without them. */
      return;
    if (asks_if_lifted(statement))
      return set_result(l, as_a<gcall *>(statement), ir_int(IR_BOOL, 1));
    if (read_loop_marker(statement, &marker))
      return lift_marker(as_a<gcall *>(statement), marker);
    return lift_call(l, as_a<gcall *>(statement));
  case GIMPLE_RETURN:
    return lift_return(l, gimple_return_retval(as_a<greturn *>(statement)));
  case GIMPLE_COND:
  case GIMPLE_SWITCH:
  case GIMPLE_LABEL:
  case GIMPLE_PREDICT:
  case GIMPLE_NOP:
    return;
  case GIMPLE_ASM:
    return refuse(l, "it has an 'asm' statement");
  case GIMPLE_GOTO:
    return refuse(l, "it has a computed 'goto'");
  default:
    return refuse(l, ir_format("it has a statement of the kind '%s'",
                               gimple_code_name[gimple_code(statement)]));
  }
}

void flow::lift_branch(basic_block block, gimple *last) {
  ir_node *node = nodes[block->index];
  if (gcond *test = safe_dyn_cast<gcond *>(last)) {
    edge yes, no;
    extract_true_false_edges_from_block(block, &yes, &no);
    if (is_never_taken(yes) || is_never_taken(no)) {
      node->next[0] = cross(is_never_taken(yes) ? no : yes);
      return;
    }
    node->condition = lift_operation(l, gimple_cond_code(test), boolean_type_node,
                                     gimple_cond_lhs(test), gimple_cond_rhs(test), nullptr)
                          .real;
    node->next[0] = cross(yes);
    node->next[1] = cross(no);
  } else if (gswitch *choice = safe_dyn_cast<gswitch *>(last)) {
    node->next[0] = choose_case(choice, 1, gimple_switch_num_labels(choice));
  } else {
    edge e;
    edge_iterator i;
    FOR_EACH_EDGE (e, i, block->succs)
      if (e->flags & EDGE_ABNORMAL)
        refuse(l, "it makes a non-local jump");
      else if (is_followed(e))
        node->next[0] = cross(e);
    if (!node->next[0] && !safe_dyn_cast<greturn *>(last))
      ir_emit(&l.b, IR_TRAP);
  }
}

void flow::lift_block(basic_block block) {
  ir_node *node = nodes[block->index];
  l.b.list = &node->body;
  gimple *last = nullptr;
  for (gimple_stmt_iterator i = gsi_start_nondebug_bb(block); !gsi_end_p(i) && !l.refused();
       gsi_next_nondebug(&i))
    lift_statement(last = gsi_stmt(i));
  if (!node->facts)
    node->at = l.b.at;
  if (!l.refused())
    lift_branch(block, last);
}

void flow::keep_unclobbered_locals() {
  for (const auto &crossing : crossings) {
    edge entry = crossing.first, e;
    edge_iterator i;
    bool enters_loop = false;
    FOR_EACH_EDGE (e, i, entry->dest->preds)
      enters_loop |= !is_back_edge(entry) && is_back_edge(e);
    if (!enters_loop)
      continue;
    l.b.list = &crossing.second->body;
    for (ir_var *address : locals_around(l, entry->dest))
      mention(l, address);
  }
}

void flow::lift() {
  mark_dfs_back_edges();
  ir_node *entry = new_node();
  entry->body = l.b.function->body;
  entry->next[0] = cross(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
  std::vector<int> order(n_basic_blocks_for_fn(cfun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
  for (int index : order)
    if (nodes[index] && !l.refused())
      lift_block(BASIC_BLOCK_FOR_FN(cfun, index));
  for (const auto &marker : reduction_markers)
    add_reductions(marker.first, marker.second);
  if (l.refused())
    return;
  keep_unclobbered_locals();
  size_t first_selector = l.b.function->vars.count;
  ir_structure(l.b.function, entry);
  if (ir_depth(l.b.function->body) > deepest_nesting)
    refuse(l, ir_format("its statements nest more than %u deep", deepest_nesting));
  else
    place_variables(l, first_selector);
}

} // namespace

void lift_body(lifter &l) {
  flow(l).lift();
}

} // namespace offramp
