/* Turns the calls that GCC made of OpenMP's runtime, for compute regions, into calls of offramp's.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/prepare/retarget.h"

// clang-format off
#include "cgraph.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "ssa.h"
// clang-format on

#include "gcc/outline/launch.h"
#include "gcc/outline/type-shape.h"
#include "gcc/plugin.h"
#include "gcc/trees/statements.h"

namespace offramp {

/* Restates REGION's arguments as the fields of RECORD, which lacks those that were not used and
   has the sizes of variable-length types as well. */
static void pair_fields(compute_region &region, tree record) {
  const compute_region lowered = region;
  region.arguments.clear();
  region.reductions.clear();
  region.record_bytes = record ? int_size_in_bytes(record) : 0;
  std::map<int, unsigned> offsets;
  for (tree field = record ? TYPE_FIELDS(record) : NULL_TREE; field; field = DECL_CHAIN(field)) {
    int number = carrier_number(field);
    if (number < 0 && !INTEGRAL_TYPE_P(TREE_TYPE(field)))
      sorry_at(region.at, "a compute region that reaches variables through a nested function");
    if (number >= 0 && number == lowered.num_gangs)
      region.num_gangs = (int)region.arguments.size();
    for (const region_reduction &each : lowered.reductions)
      if ((int)each.argument == number)
        region.reductions.push_back({(unsigned)region.arguments.size(), each.op, each.type});
    region_argument argument = number < 0 ? value_argument(nullptr) : lowered.arguments[number];
    argument.field = keep_alive(field);
    argument.offset = offsets[number] = int_byte_position(field);
    region.arguments.push_back(argument);
  }
  for (region_argument &argument : region.arguments)
    if (argument.type_shape)
      argument.type_shape = with_offsets(argument.type_shape, offsets);
}

static tree new_descriptor(unsigned id) {
  tree type = build_array_type_nelts(ptr_type_node, sizeof(offramp_region) / sizeof(int64_t));
  tree variable = unit_variable("offramp_region." + std::to_string(id), type);
  TREE_STATIC(variable) = TREE_ADDRESSABLE(variable) = 1;
  varpool_node::finalize_decl(variable);
  varpool_node::get(variable)->force_output = true;
  return keep_alive(variable);
}

/* The number of the region that CALL starts, or -1. */
static int launched_region(const gcall *call) {
  bool is_parallel = gimple_call_fndecl(call) == builtin_decl_explicit(BUILT_IN_GOMP_PARALLEL);
  return is_parallel ? region_number(gimple_call_arg(call, 2)) : -1;
}

static std::vector<gcall *> calls_of_current_function() {
  std::vector<gcall *> calls;
  for (cgraph_edge *edge = cgraph_node::get(current_function_decl)->callees; edge;
       edge = edge->next_callee)
    calls.push_back(edge->call_stmt);
  std::reverse(calls.begin(), calls.end());
  return calls;
}

static void retarget(gcall *call, tree directive, compute_region &region) {
  tree record = gimple_call_arg(call, 1);
  region.as_written = TREE_OPERAND(gimple_call_arg(call, 0), 0);
  region.variable = new_descriptor(region.id);
  pair_fields(region, integer_zerop(record) ? NULL_TREE : TREE_TYPE(TREE_OPERAND(record, 0)));
  tree compute =
      runtime_function(region.construct == IR_OFFLOAD ? "offramp_offload" : "offramp_compute",
                       void_type_node, {ptr_type_node, ptr_type_node, ptr_type_node});
  gcall *replacement =
      gimple_build_call(compute, 3, build_fold_addr_expr(region.variable), record, directive);
  gimple_move_vops(replacement, call);
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_replace(&at, replacement, true);
}

void retarget_launches(std::vector<compute_region> &regions) {
  std::map<int, tree> directives;
  std::vector<gcall *> launches;
  for (gcall *call : calls_of_current_function()) {
    if (launched_region(call) >= 0)
      launches.push_back(call);
    if (announces_launch(gimple_call_fndecl(call)))
      directives[(int)tree_to_shwi(gimple_call_arg(call, 0))] = gimple_call_arg(call, 1);
    if (is_launch_marker(gimple_call_fndecl(call)))
      remove_statement(call);
  }
  for (gcall *call : launches) {
    compute_region region = lowered_region(launched_region(call));
    region.id = regions.size();
    retarget(call, directives[launched_region(call)], region);
    regions.push_back(region);
  }
}

} // namespace offramp
