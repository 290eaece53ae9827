/* Records of one size, packed together.  A large arena gets huge pages, without which a look-up
   among a million records spends half its time translating addresses.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_ARENA_H
#define OFFRAMP_CORE_ARENA_H

#include "core/support.h"

/* All zeros is an empty arena. */
struct ofr_arena {
  struct ofr_link *chunks, *spare;
  struct ofr_range unused;
  size_t total_bytes;
};

/* Not initialised, and at the start of a cache line.  BYTES is the same in every call. */
void *ofr_arena_take(struct ofr_arena *arena, size_t bytes) __attribute__((returns_nonnull));
void ofr_arena_give(struct ofr_arena *arena, void *record);
/* Frees every record. */
void ofr_arena_clear(struct ofr_arena *arena);

#endif
