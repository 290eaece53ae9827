/* Turns a choice between addresses into a choice between values, in device copies.
   SPDX-License-Identifier: GPL-3.0-or-later

   Inlined, `m = std::max(m, a[i])` loads through a PHI of `&m` and `&a[i]`.  That keeps `m` in
   memory, where it is no reduction, and hides the subscript.  GCC's own phiprop comes late, and
   gives up unless every address is that of a variable. */
#include "gcc/prepare/region.h"

// clang-format off
#include "context.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "ssa.h"
#include "tree-eh.h"
#include "cfganal.h"
#include "gimplify.h"
// clang-format on

#include "gcc/prepare/address-choice.h"

namespace offramp {

static bool is_load_through(const gimple *statement, tree pointer) {
  if (!gimple_assign_load_p(statement) || gimple_has_side_effects(statement) ||
      TREE_CODE(gimple_assign_lhs(statement)) != SSA_NAME)
    return false;
  tree source = gimple_assign_rhs1(statement);
  return TREE_CODE(source) == MEM_REF && TREE_OPERAND(source, 0) == pointer;
}

/* A load through PHI that is sure to follow it, with memory unchanged; or null. */
static gimple *first_load(gphi *phi) {
  for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(phi)); !gsi_end_p(at); gsi_next(&at)) {
    gimple *statement = gsi_stmt(at);
    if (gimple_vdef(statement))
      break;
    if (is_load_through(statement, gimple_phi_result(phi)) && !stmt_could_throw_p(cfun, statement))
      return statement;
  }
  return nullptr;
}

static bool is_choice(gphi *phi) {
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
    edge way = gimple_phi_arg_edge(phi, i);
    if ((way->flags & EDGE_COMPLEX) || dominated_by_p(CDI_DOMINATORS, way->src, way->dest))
      return false;
  }
  return POINTER_TYPE_P(TREE_TYPE(gimple_phi_result(phi)));
}

/* What memory is on the WAY into the block of LOAD. */
static tree memory_on(edge way, const gimple *load) {
  auto *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(gimple_vuse(load)));
  return join && gimple_bb(join) == way->dest ? PHI_ARG_DEF_FROM_EDGE(join, way)
                                              : gimple_vuse(load);
}

/* The value that LOAD gets, as a PHI of loads on the ways into its block. */
static tree load_on_each_way(gphi *addresses, const gimple *load) {
  tree source = gimple_assign_rhs1(load), type = TREE_TYPE(source);
  gphi *values = create_phi_node(make_ssa_name(type), gimple_bb(addresses));
  for (unsigned i = 0; i < gimple_phi_num_args(addresses); i++) {
    edge way = gimple_phi_arg_edge(addresses, i);
    tree place = fold_build2(MEM_REF, type, unshare_expr(gimple_phi_arg_def(addresses, i)),
                             TREE_OPERAND(source, 1));
    gassign *early = gimple_build_assign(make_ssa_name(type), place);
    gimple_set_vuse(early, memory_on(way, load));
    gimple_set_location(early, gimple_location(load));
    gsi_insert_on_edge(way, early);
    add_phi_arg(values, gimple_assign_lhs(early), way, UNKNOWN_LOCATION);
  }
  gsi_commit_edge_inserts();
  return gimple_phi_result(values);
}

static bool choose_values(gphi *phi) {
  gimple *load = is_choice(phi) ? first_load(phi) : nullptr;
  if (!load)
    return false;
  tree value = load_on_each_way(phi, load);
  tree source = gimple_assign_rhs1(load), memory = gimple_vuse(load);
  std::vector<gimple *> alike;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, gimple_phi_result(phi)) {
    gimple *user = USE_STMT(use);
    if (is_load_through(user, gimple_phi_result(phi)) && gimple_vuse(user) == memory &&
        useless_type_conversion_p(TREE_TYPE(gimple_assign_lhs(user)), TREE_TYPE(value)) &&
        tree_int_cst_equal(TREE_OPERAND(gimple_assign_rhs1(user), 1), TREE_OPERAND(source, 1)))
      alike.push_back(user);
  }
  for (gimple *user : alike) {
    gimple_stmt_iterator at = gsi_for_stmt(user);
    gimple_assign_set_rhs_from_tree(&at, value);
    update_stmt(gsi_stmt(at));
  }
  return true;
}

namespace {

const pass_data choice_data = {
    GIMPLE_PASS, "offramp_choice", OPTGROUP_NONE, TV_NONE, PROP_ssa, 0, 0, 0, 0};

class choice_pass : public gimple_opt_pass {
public:
  /* The passes under it take the freed variables into SSA form, and tidy up. */
  choice_pass() : gimple_opt_pass(choice_data, g) {
    gimple_opt_pass *early_phiopt = make_pass_phiopt(g);
    early_phiopt->set_pass_param(0, true);
    opt_pass **tail = &sub;
    for (opt_pass *pass : {make_pass_dce(g), make_pass_ccp(g), make_pass_fre(g),
                           make_pass_forwprop(g), early_phiopt, make_pass_dce(g)}) {
      *tail = pass;
      tail = &pass->next;
    }
  }

  bool gate(function *current) override {
    return original_of(current->decl) != current->decl;
  }

  /* Later blocks first, since what they put on their ways in may load through an earlier PHI. */
  unsigned execute(function *current) override {
    calculate_dominance_info(CDI_DOMINATORS);
    std::vector<int> order(n_basic_blocks_for_fn(current));
    order.resize(post_order_compute(order.data(), false, false));
    for (int index : order)
      for (gphi_iterator at = gsi_start_phis(BASIC_BLOCK_FOR_FN(current, index)); !gsi_end_p(at);
           gsi_next(&at))
        while (choose_values(at.phi())) {
        }
    return 0;
  }
};

} // namespace

void start_address_choice() {
  register_pass_info place = {new choice_pass, "cddce", 1, PASS_POS_INSERT_AFTER};
  register_pass(&place);
}

} // namespace offramp
