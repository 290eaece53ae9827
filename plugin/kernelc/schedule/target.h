/* The facts about each kind of device that steer the schedules.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_TARGET_H
#define OFFRAMP_SCHEDULE_TARGET_H

#include "ir/ir.h"

/* In bytes: a line of the host's caches, and the most that a lane moves with one instruction. */
enum { CACHE_LINE = 64, WIDEST_ACCESS = 16 };

struct target {
  enum offramp_target id;
  const char *name;
  unsigned lanes;          /* in a group, unless a schedule has a reason for another number */
  unsigned max_lanes;      /* in a group */
  unsigned resident_lanes; /* that one multiprocessor holds at once */
  unsigned warp;           /* lanes that can exchange values with no barrier; 0 if none can */
  bool lanes_are_exact;    /* a launch gets the lanes that it asks for */
  bool groups_cooperate;   /* the last group to finish can read what the others wrote */
  int64_t private_bytes;   /* the largest array that a lane or a thread keeps to itself */
  int64_t tile_bytes;      /* of scratchpad for a kernel that uses it for nothing else */
  int64_t shared_bytes;    /* of arrays, in all, that a group keeps in scratchpad */
};

const struct target *target_facts(enum offramp_target id);

#endif
