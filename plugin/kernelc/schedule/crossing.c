/* Loads that cross the direction of a band's stores.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/crossing.h"
#include "kernelc/schedule/interleave.h"

static bool is_contiguous(const struct band *band, const struct access *access, unsigned axis) {
  double cost = access_cost(band->scope, access, band->axes[axis].loop);
  return cost > 0 && cost <= 2;
}

static bool stores_along(const struct band *band, unsigned axis) {
  bool stores = false;
  IR_EACH (access, accesses_in(band->body)) {
    if (access->writes && !is_contiguous(band, access, axis))
      return false;
    stores |= access->writes;
  }
  return stores;
}

static access_list crossing_loads(const struct band *band, ir_list early,
                                  const struct crossing *axes) {
  access_list loads = {0};
  IR_EACH (load, accesses_in(early))
    if (is_contiguous(band, load, axes->loaded_along) &&
        ir_type_bytes(load->stmt->dest->type) <= 8 && access_offset(band->scope, load) &&
        access_cost(band->scope, load, band->axes[axes->stored_along].loop) > 2)
      IR_PUSH(loads, load);
  return loads;
}

struct crossing *crossing_in(const struct driver *driver, const struct band *band) {
  if (!is_enabled(driver, REWRITE_STAGE) || band->rank < 2)
    return NULL;
  ir_list early = plan_interleaving(driver, band).loads;
  struct crossing *crossing = IR_NEW(struct crossing);
  for (crossing->stored_along = band->rank; crossing->stored_along--;) {
    if (!stores_along(band, crossing->stored_along))
      continue;
    for (crossing->loaded_along = band->rank; crossing->loaded_along--;) {
      crossing->loads = crossing_loads(band, early, crossing);
      if (crossing->loads.count)
        return crossing;
    }
  }
  return NULL;
}
