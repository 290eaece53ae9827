/* Loads that cross the direction of a band's stores.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_CROSSING_H
#define OFFRAMP_SCHEDULE_CROSSING_H

#include "kernelc/schedule/band.h"

/* Loads that are scattered along the axis where the band's stores are contiguous, and contiguous
   along another. */
struct crossing {
  unsigned stored_along, loaded_along;
  access_list loads;
};

/* Null if there are none.  Every iteration makes these loads, and may make them first. */
struct crossing *crossing_in(const struct driver *driver, const struct band *band);

#endif
