/* Lets the wait at the end of a directive move later, while the program cannot tell.
   SPDX-License-Identifier: GPL-3.0-or-later

   Directives form a *chain* where one leads to the next with no *observer* between.  Each in a
   chain follows a call of offramp_linger, and every way out passes one of offramp_settle.  This
   runs last, so it sees through inlined calls and hinders no optimisation.

   The waits that a program leaves out altogether are made at the end of `main`. */
#include "gcc/trees/code.h"

// clang-format off
#include "context.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "ssa.h"
#include "cfgloop.h"
#include "tree-cfg.h"
#include "tree-into-ssa.h"
// clang-format on

#include "gcc/capture/translate.h"
#include "gcc/generate/linger.h"
#include "gcc/prepare/region.h"
#include "gcc/trees/statements.h"

namespace offramp {
namespace {

bool is_directive(gimple *statement) {
  tree callee = callee_of(statement);
  if (!callee || !DECL_NAME(callee) || !DECL_ARTIFICIAL(callee) || stmt_ends_bb_p(statement))
    return false;
  for (const char *name :
       {"offramp_compute", "offramp_update", "offramp_enter_data", "offramp_exit_data",
        "offramp_data_begin", "offramp_data_end", "offramp_offload"})
    if (id_equal(DECL_NAME(callee), name))
      return true;
  return false;
}

bool passes_device_pointers() {
  for (const compute_region &region : compute_regions())
    for (const region_argument &argument : region.arguments)
      if (argument.kind == IR_ARGUMENT_VALUE && POINTER_TYPE_P(TREE_TYPE(argument.field)))
        return true;
  return false;
}

/* A pointer may lead to managed memory, which kernels share with the host.  A variable is only
   shared if the program has registered it with the driver, and names it in `deviceptr`. */
bool may_be_shared(gimple * /*unused*/, tree base, tree /*unused*/, void * /*unused*/) {
  static const bool variables_may_be = passes_device_pointers();
  base = get_base_address(base);
  if (!DECL_P(base))
    return !CONSTANT_CLASS_P(base);
  return variables_may_be && may_be_aliased(base) && !DECL_ARTIFICIAL(base);
}

/* Clocks, output, other threads and the vendor's libraries are all behind calls, `asm` or volatile
   accesses.  Atomics are calls here. */
bool is_observer(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_COND:
  case GIMPLE_SWITCH:
  case GIMPLE_LABEL:
  case GIMPLE_DEBUG:
  case GIMPLE_NOP:
  case GIMPLE_PREDICT:
    return false;
  case GIMPLE_ASSIGN:
  case GIMPLE_CALL:
    if (gimple_clobber_p(statement))
      return false;
    return gimple_has_side_effects(statement) || stmt_ends_bb_p(statement) ||
           (is_gimple_call(statement) && !(gimple_call_flags(statement) & ECF_CONST)) ||
           walk_stmt_load_store_ops(statement, nullptr, may_be_shared, may_be_shared);
  default:
    return true;
  }
}

gcall *call_of(const char *name, location_t at) {
  gcall *call = gimple_build_call(runtime_function(name, void_type_node, {}), 0);
  gimple_set_location(call, at);
  return call;
}

struct block_facts {
  std::vector<gimple *> events; /* its directives and observers */
  bool leads_on = false;        /* from its start, a directive may come before any observer */
  bool is_entered = false;      /* a chain may run into it */
};

class chains {
public:
  void mark();

private:
  std::vector<block_facts> blocks{static_cast<size_t>(last_basic_block_for_fn(cfun))};
  std::set<const class loop *> loops_with_directives;

  void find_events(basic_block block);
  void lead_back_from(basic_block block);
  bool leads_on_after(basic_block block) const;
  bool ends_with_directive(basic_block block) const;
  void follow_chain(basic_block block);
  void mark_directives(basic_block block) const;
};

void chains::find_events(basic_block block) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    if (is_directive(gsi_stmt(at)))
      for (const class loop *outer = block->loop_father; outer; outer = loop_outer(outer))
        loops_with_directives.insert(outer);
    if (is_directive(gsi_stmt(at)) || is_observer(gsi_stmt(at)))
      blocks[block->index].events.push_back(gsi_stmt(at));
  }
}

/* A chain ends before a loop of the host's own, rather than in each of its iterations. */
void chains::lead_back_from(basic_block block) {
  for (std::vector<basic_block> work = {block}; !work.empty();) {
    block = work.back();
    work.pop_back();
    if (blocks[block->index].leads_on || !loops_with_directives.count(block->loop_father))
      continue;
    blocks[block->index].leads_on = true;
    for (edge way : block->preds)
      if (blocks[way->src->index].events.empty())
        work.push_back(way->src);
  }
}

bool chains::leads_on_after(basic_block block) const {
  for (edge way : block->succs)
    if (blocks[way->dest->index].leads_on)
      return true;
  return false;
}

bool chains::ends_with_directive(basic_block block) const {
  const std::vector<gimple *> &events = blocks[block->index].events;
  return !events.empty() && is_directive(events.back());
}

/* A chain leaves BLOCK.  No edge on its way is abnormal, since those follow observers. */
void chains::follow_chain(basic_block block) {
  const location_t at = gimple_location(blocks[block->index].events.back());
  for (std::vector<basic_block> work = {block}; !work.empty();) {
    block = work.back();
    work.pop_back();
    for (edge way : block->succs) {
      block_facts &next = blocks[way->dest->index];
      if (!next.leads_on)
        gsi_insert_on_edge(way, call_of("offramp_settle", at));
      else if (!next.is_entered && next.events.empty())
        work.push_back(way->dest);
      next.is_entered = next.leads_on;
    }
  }
}

void chains::mark_directives(basic_block block) const {
  const std::vector<gimple *> &events = blocks[block->index].events;
  bool continues = blocks[block->index].is_entered;
  for (size_t i = 0; i < events.size(); i++) {
    if (!is_directive(events[i]))
      continue;
    bool goes_on = i + 1 < events.size() ? is_directive(events[i + 1]) : leads_on_after(block);
    gimple_stmt_iterator at = gsi_for_stmt(events[i]);
    if (continues || goes_on)
      gsi_insert_before(&at, call_of("offramp_linger", gimple_location(events[i])), GSI_SAME_STMT);
    if (continues && !goes_on)
      gsi_insert_after(&at, call_of("offramp_settle", gimple_location(events[i])), GSI_SAME_STMT);
    continues = goes_on;
  }
}

void chains::mark() {
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    find_events(block);
  FOR_EACH_BB_FN (block, cfun)
    if (!blocks[block->index].events.empty() && is_directive(blocks[block->index].events.front()))
      lead_back_from(block);
  FOR_EACH_BB_FN (block, cfun)
    if (ends_with_directive(block) && leads_on_after(block))
      follow_chain(block);
  FOR_EACH_BB_FN (block, cfun)
    mark_directives(block);
  gsi_commit_edge_inserts();
}

bool has_directives(function *current) {
  const std::vector<gimple *> all = statements_in(current->decl);
  return std::any_of(all.begin(), all.end(), is_directive);
}

bool is_main(function *current) {
  tree name = DECL_NAME(current->decl);
  return name && MAIN_NAME_P(name) && DECL_FILE_SCOPE_P(current->decl);
}

/* The exit handler that finishes queued work would come after the end of main's variables. */
void finish_queues_at_returns(function *current) {
  for (edge way : EXIT_BLOCK_PTR_FOR_FN(current)->preds) {
    gimple_stmt_iterator at = gsi_last_bb(way->src);
    if (!gsi_end_p(at) && is_a<greturn *>(gsi_stmt(at)))
      gsi_insert_before(&at, call_of("offramp_leave_main", gimple_location(gsi_stmt(at))),
                        GSI_SAME_STMT);
  }
}

const pass_data linger_data = {
    GIMPLE_PASS, "offramp_linger", OPTGROUP_NONE, TV_NONE, PROP_ssa | PROP_cfg, 0, 0, 0, 0};

class linger_pass : public gimple_opt_pass {
public:
  linger_pass() : gimple_opt_pass(linger_data, g) {
  }

  bool gate(function *current) override {
    return !all_directives().empty() && (has_directives(current) || is_main(current));
  }

  unsigned execute(function *current) override {
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    chains().mark();
    loop_optimizer_finalize();
    if (is_main(current))
      finish_queues_at_returns(current);
    mark_virtual_operands_for_renaming(current);
    return TODO_update_ssa_only_virtuals;
  }
};

} // namespace

void start_lingering() {
  register_pass_info place = {new linger_pass, "optimized", 1, PASS_POS_INSERT_BEFORE};
  register_pass(&place);
}

} // namespace offramp
