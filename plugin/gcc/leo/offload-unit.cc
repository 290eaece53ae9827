/* What a unit tells the runtime of its LEO regions, static variables and functions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/offload-unit.h"

#include "cgraph.h"

#include "gcc/leo/initialiser.h"
#include "gcc/leo/marking.h"
#include "gcc/plugin.h"
#include "gcc/prepare/region.h"
#include "gcc/trees/syntax.h"
#include "gcc/trees/table.h"

#include "offramp-offload-abi.h"

namespace offramp {
namespace {

variable_set named_statics;

using static_flags = std::map<tree, int64_t, by_uid>;

/* Whatever a pointer in VARIABLE starts out at is reached without being named. */
void add_static(static_flags &statics, tree variable, int64_t flags) {
  bool is_new = !statics.count(variable);
  statics[variable] |= flags;
  if (!is_new)
    return;
  if (!DECL_EXTERNAL(variable) && !DECL_COMMON(variable) && !DECL_WEAK(variable) &&
      (!DECL_INITIAL(variable) || initializer_zerop(DECL_INITIAL(variable))))
    statics[variable] |= OFFRAMP_STATIC_ZERO;
  for (tree target : initial_targets(variable))
    if (may_be_on_device(target)) {
      statics[variable] |= OFFRAMP_STATIC_HOLDS_ADDRESSES;
      add_static(statics, target, OFFRAMP_STATIC_WRITTEN);
    }
}

table<offramp_static> statics_of(const isolated_uses &uses) {
  static_flags statics;
  for (tree variable : uses.variables)
    add_static(statics, variable,
               OFFRAMP_STATIC_USED | (uses.written.count(variable) ? OFFRAMP_STATIC_WRITTEN : 0));
  for (tree variable : uses.variables)
    if (is_left_uninitialised(variable) && !named_statics.count(variable) &&
        !DECL_IN_SYSTEM_HEADER(variable))
      warning_at(DECL_SOURCE_LOCATION(variable), 0,
                 "device code uses %qD, whose initialiser runs there only if it has "
                 "%<target(mic)%>",
                 variable);
  varpool_node *node;
  FOR_EACH_VARIABLE (node) {
    if (named_statics.count(node->decl) ||
        (node->definition && may_be_on_device(node->decl) && is_marked(node->decl)))
      add_static(statics, node->decl, 0);
  }

  table<offramp_static> records;
  for (const auto &each : statics) {
    tree bytes = DECL_SIZE_UNIT(each.first);
    records.add_record();
    SET(records, offramp_static, name, name_of(each.first, "a variable"));
    SET(records, offramp_static, address, address_of(each.first));
    SET(records, offramp_static, bytes, bytes ? bytes : word(0));
    SET(records, offramp_static, flags, each.second);
  }
  return records;
}

} // namespace

void note_static(tree variable) {
  named_statics.insert(keep_alive(variable));
}

tree embed_offload_unit(const isolated_uses &uses, const table<offramp_routine> &routines) {
  if (!has_offload_code())
    return null_pointer_node;
  table<const offramp_region *> regions;
  for (const compute_region &region : compute_regions())
    if (region.construct == IR_OFFLOAD) {
      regions.add_record();
      regions.set(0, address_of(region.variable));
    }
  table<offramp_twin> twins;
  for (tree function : uses.pointer_targets) {
    twins.add_record();
    SET(twins, offramp_twin, function, address_of(function));
    SET(twins, offramp_twin, isolated, address_of(device_copy_of(function)));
  }
  const table<offramp_static> statics = statics_of(uses);

  table<offramp_offload_unit> record;
  record.add_record();
  SET(record, offramp_offload_unit, regions, regions.address("offramp_regions"));
  SET(record, offramp_offload_unit, region_count, regions.count());
  SET(record, offramp_offload_unit, statics, statics.address("offramp_statics"));
  SET(record, offramp_offload_unit, static_count, statics.count());
  SET(record, offramp_offload_unit, twins, twins.address("offramp_twins"));
  SET(record, offramp_offload_unit, twin_count, twins.count());
  if (device_initialiser())
    SET(record, offramp_offload_unit, initialise, address_of(device_copy_of(device_initialiser())));
  SET(record, offramp_offload_unit, routines, routines.address("offramp_routines"));
  SET(record, offramp_offload_unit, routine_count, routines.count());
  SET(record, offramp_offload_unit, needs_own_thread, uses.has_thread_locals);
  return record.address("offramp_offload_unit");
}

} // namespace offramp
