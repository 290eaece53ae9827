/* Transfers between mappings and the host.  They go around attached pointers, so that neither side
   gets the other's addresses, and neighbouring ones travel together.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_MOVER_H
#define OFFRAMP_CORE_MOVER_H

#include "core/devices.h"

enum ofr_move {
  OFR_UPLOAD,
  OFR_FIRST_UPLOAD, /* of new data, which must be what the serial program would have seen */
  OFR_DOWNLOAD,
  OFR_DOWNLOAD_CHANGES,
  OFR_WRITE_POINTERS,
};

enum { OFR_BATCHED_POINTERS = 64, OFR_BATCHED_PARTS = 64 };
/* Transfers up to the first size travel together, over about the second of device memory. */
enum { OFR_PART_BYTES = 4 << 10, OFR_SPAN_BYTES = 64 << 10 };

/* See pack.c. */
struct ofr_pack {
  struct ofr_block *block; /* null if none is being filled */
  char *image;
  size_t room, used, filled;
};

struct ofr_mover {
  struct ofr_queue *queue;
  const struct offramp_site *site;
  /* The transfer that may yet grow, unless `host` is empty. */
  enum ofr_move move;
  struct ofr_range host;
  ptrdiff_t shift;
  const void *allocation; /* a copy cannot span two, even if they happen to touch */
  const char *name;
  void *pointers[OFR_BATCHED_POINTERS];
  struct ofr_pack pack;
  /* Small downloads from `allocation` that wait for more to join them. */
  struct ofr_part parts[OFR_BATCHED_PARTS];
  size_t part_count;
};

/* RANGE lies in MAPPING.  The table is locked until the next flush. */
void ofr_move(struct ofr_mover *mover, enum ofr_move move, const struct ofr_mapping *mapping,
              struct ofr_range range, const char *name);
/* Stores VALUE in the device's copy of the pointer at LOCATION. */
void ofr_write_pointer(struct ofr_mover *mover, const struct ofr_mapping *holder, void *location,
                       void *value);
void ofr_flush(struct ofr_mover *mover);

#endif
