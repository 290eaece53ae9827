/* Puts a unit's images and descriptors into the object file.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_EMBED_H
#define OFFRAMP_GCC_EMBED_H

#include "gcc/generate/isolate.h"
#include "gcc/prepare/region.h"

namespace offramp {

struct compiled_region {
  const compute_region *source;
  const ir_region *lifted; /* null if it does not fit the IR */
  const ir_region *answer; /* its drivers and refusals */
  tree isolated;           /* a pointer, or null if it has a driver for threads */
};

/* A routine that other units may call. */
struct compiled_routine {
  tree copy;
  size_t parameters;       /* in the IR */
  const ir_symbol *symbol; /* with the limits of lanes that call it */
  const ir_region *region; /* for the serial code that calls it, or null if none can */
};

struct compiled_unit {
  const ir_unit *answer;
  std::vector<compiled_region> regions;
  std::vector<compiled_routine> exports;
  std::set<std::string> imports;
  isolated_uses isolated;
  bool images_come_late;
};

/* Fills each region's offramp_region, and makes an offramp_unit that registers itself. */
void embed_unit(const compiled_unit &unit);
/* Once GCC has written out all else, defines the images that embed_unit could only declare. */
void embed_late_images(const ir_unit *answer);

} // namespace offramp
#endif
