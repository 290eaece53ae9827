/* The pass that readies a unit for lifting, between SSA construction and early optimisation.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/prepare/device-copy.h"

#include "cgraph.h"

#include "gcc/capture/translate.h"
#include "gcc/leo/device-only.h"
#include "gcc/leo/flat.h"
#include "gcc/leo/initialiser.h"
#include "gcc/leo/marking.h"
#include "gcc/lower/routine.h"
#include "gcc/outline/launch.h"
#include "gcc/plugin.h"
#include "gcc/prepare/address-choice.h"
#include "gcc/prepare/annotation.h"
#include "gcc/prepare/prepare.h"
#include "gcc/prepare/retarget.h"

namespace offramp {

static std::vector<compute_region> regions;
static std::vector<tree> routines;

const std::vector<compute_region> &compute_regions() {
  return regions;
}

const std::vector<tree> &exported_routines() {
  return routines;
}

/* In the order of the source. */
static std::vector<cgraph_node *> defined_functions() {
  std::vector<cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
    nodes.push_back(node);
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

/* Runs EDIT in each of NODES that calls a function for which IS_MARKER holds. */
static void edit_callers(const std::vector<cgraph_node *> &nodes, bool (*is_marker)(tree),
                         const std::function<void()> &edit) {
  for (cgraph_node *node : nodes) {
    cgraph_edge *edge = node->callees;
    while (edge && !is_marker(edge->callee->decl))
      edge = edge->next_callee;
    if (!edge)
      continue;
    push_cfun(node->get_fun());
    edit();
    cgraph_edge::rebuild_edges();
    pop_cfun();
  }
}

/* A unit that uses an inline function or a template has its own body for it, unless it relies on an
   explicit instantiation. */
static bool is_exported_routine(tree decl) {
  return TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl) && routine_directive(decl) &&
         (!DECL_COMDAT(decl) || (cgraph_node::get(decl)->forced_by_abi && is_marked(decl)));
}

static void prepare() {
  const std::vector<cgraph_node *> host = defined_functions();
  edit_callers(host, is_launch_marker, [] { retarget_launches(regions); });
  for (compute_region &region : regions) {
    cgraph_node::get(keep_alive(region.as_written))->force_output = true;
    region.device_copy = make_device_copy(region.as_written);
    if (!region.device_copy)
      sorry_at(region.at, "a compute region that keeps the address of a label");
  }
  for (cgraph_node *node : host)
    if (is_exported_routine(node->decl))
      if (tree copy = make_device_copy(node->decl)) {
        routines.push_back(copy);
        for (tree twin : make_copies_of_aliases(node->decl))
          routines.push_back(twin);
      }
  /* Device code may be handed a pointer to a routine that it never names. */
  for (cgraph_node *node : host)
    if (node->address_taken && routine_directive(node->decl) &&
        (!regions.empty() || !routines.empty() || has_offload_code()))
      make_device_copy(node->decl);
  if (device_initialiser())
    make_device_copy(device_initialiser());
  check_device_only_code();
  edit_callers(host, is_lifting_test, remove_flat_forms);
  edit_callers(host, is_loop_marker, [] {
    if (device_copy_of(current_function_decl))
      answer_callee_tests();
    remove_loop_markers();
  });
}

/* Only once the unit has a directive, since one with none must compile as it always did. */
static void keep_inline_bodies(void *data, void * /*unused*/) {
  static std::vector<tree> waiting;
  tree function = static_cast<tree>(data);
  if (!c_dialect_cxx() && DECL_EXTERNAL(function))
    waiting.push_back(keep_alive(function));
  for (; !waiting.empty() && (!all_directives().empty() || has_offload_code()); waiting.pop_back())
    keep_inline_body(waiting.back());
}

void start_preparing() {
  on_event(PLUGIN_PRE_GENERICIZE, keep_inline_bodies);
  add_unit_pass("offramp_prepare", PASS_POS_INSERT_AFTER, "build_ssa_passes", prepare);
  start_flattening();
  start_address_choice();
}

} // namespace offramp
