/* Several iterations in one lane, with all their loads issued before any is used.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_INTERLEAVE_H
#define OFFRAMP_SCHEDULE_INTERLEAVE_H

#include "kernelc/schedule/band.h"

enum { MAX_COPIES = 8 };

struct interleaving {
  unsigned copies; /* 1: none */
  /* The copies are neighbours along the band's last axis but one, and share what they both load.
     Otherwise they may be any points. */
  bool along_rows;
  /* Where they are aligned, so many neighbours are taken at once instead, or 0; see widen.h. */
  unsigned run;
  access_list widened;
  ir_list loads, rest; /* the band's body, with what can go first in front */
};

struct interleaving plan_interleaving(const struct driver *driver, const struct band *band);

void emit_interleaved(struct ir_builder *b, const struct band *band, partial_list partials,
                      const struct interleaving *plan, const struct point *points);

#endif
