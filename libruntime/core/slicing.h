/* Running a region on slices of its outer loop, each with the data that it touches.
   SPDX-License-Identifier: MIT

   A pipeline runs many slices on one device, so that their transfers and kernels overlap.  A split
   runs one on each device.  Either way the region's data is first made present on the current
   device, as for any region, except that large uploads are postponed.  The table stays locked until
   the region has left it again, so no other thread sees data that has moved only in part. */
#ifndef OFFRAMP_CORE_SLICING_H
#define OFFRAMP_CORE_SLICING_H

#include "core/run.h"

/* One stretch of the current device's memory that the region's pointers lead to. */
struct ofr_datum {
  struct ofr_range host;
  ptrdiff_t shift;
  struct ofr_mapping *mapping; /* null for a private copy */
  struct ofr_group group;      /* of a postponed mapping */
  bool used, written, reduced;
};

/* See offramp_slice_use. */
struct ofr_footprint {
  const struct ofr_datum *datum;
  char *base;
  int64_t flags, low, low_step, high, high_step;
};

struct ofr_value {
  _Alignas(16) char bytes[16];
};

struct ofr_reduction {
  size_t map, bytes;
  struct ofr_value identity;
  offramp_combiner *combine;
};

struct ofr_slicing {
  const struct offramp_run *run;
  struct ofr_plan *plan;
  const struct offramp_site *site;
  struct ofr_queue *queue; /* the calling thread's own, on the current device */
  size_t directive_maps;
  const char *record;

  OFR_VECTOR(struct ofr_datum, 16) data;
  OFR_VECTOR(struct ofr_footprint, 16) uses;
  OFR_VECTOR(struct ofr_reduction, 4) reductions;
  int64_t first, trips, width, operations;
  bool rounds;
  bool is_impossible;

  int count;                 /* of slices */
  struct ofr_value *results; /* of each slice's reductions in turn */
};

/* Sorted, and none touches the next. */
struct ofr_reach {
  OFR_VECTOR(struct ofr_range, 16) ranges;
  size_t bytes;
  size_t repeated_bytes; /* those that several slices share, once for each slice but one */
};

/* ---- slicing.c: what the region says of itself ---- */

/* Called with the table locked, after a plan that postpones has been entered.  Either runs the
   region, or returns false after making the postponed uploads. */
bool ofr_run_in_slices(struct offramp_run *run, struct ofr_plan *plan, bool splits,
                       size_t directive_maps, char *record);
/* The datum that map number MAP points into, or null. */
struct ofr_datum *ofr_datum_of(const struct ofr_slicing *slicing, size_t map);

static inline bool ofr_is_postponed(const struct ofr_datum *datum) {
  return datum->mapping && datum->mapping->postponed;
}

/* Makes the postponed upload, after which the datum is ordinary present data. */
void ofr_upload_whole(struct ofr_slicing *slicing, struct ofr_datum *datum);

/* ---- slice.c: one slice's data, launch and results ---- */

/* Whether USE surely touches nothing beyond its datum. */
bool ofr_stays_inside(const struct ofr_slicing *slicing, const struct ofr_footprint *use);

enum { OFR_EVERY_SLICE = -1 };
/* The parts of DATUM that SLICE uses with all of FLAGS.  The caller finishes `ranges`. */
void ofr_find_reach(struct ofr_reach *reach, const struct ofr_slicing *slicing,
                    const struct ofr_datum *datum, int slice, int64_t flags);

/* Where and how a slice runs. */
struct ofr_slice {
  int number;
  struct ofr_queue *queue;
  const ptrdiff_t *shifts;   /* of each datum on another device; null on the current one */
  struct ofr_block *results; /* between its start and its end */
};

/* The first uploads the slice's postponed data and launches it.  The second downloads what it wrote
   of that data, and waits. */
void ofr_start_slice(const struct ofr_slicing *slicing, struct ofr_slice *slice);
void ofr_end_slice(const struct ofr_slicing *slicing, struct ofr_slice *slice);
/* These come before the first slice and after the last. */
void ofr_start_slices(struct ofr_slicing *slicing);
void ofr_end_slices(struct ofr_slicing *slicing);

/* ---- pipeline.c and split.c: each returns false, having run nothing, if it declines ---- */

bool ofr_may_pipeline(const struct ofr_plan *plan);
bool ofr_run_pipelined(struct ofr_slicing *slicing);

/* Whether regions on DEVICE are to be split.  It opens the other devices, so no lock may be held.
 */
bool ofr_prepare_split(const struct ofr_device *device, const struct offramp_site *site);
bool ofr_run_split(struct ofr_slicing *slicing);

#endif
