/* OFFRAMP_COMPARE: what its files share.
   SPDX-License-Identifier: MIT

   Before the device runs a region, its checked form (offramp-check.h) is *replayed* serially on
   copies of the device's memory.  That finds iterations that meet, and reads of data whose
   *history* is wrong.  Afterwards the device's results are compared with the copies, which are then
   thrown away.  Directives take turns, and each is over when it returns. */
#ifndef OFFRAMP_REPORT_COMPARE_COMPARE_H
#define OFFRAMP_REPORT_COMPARE_COMPARE_H

#include "core/run.h"
#include "offramp-check.h"
#include <setjmp.h>

/* ---- options.c ---- */

struct ofr_compare_options {
  /* Negative unless given.  If any is, values that pass one of them agree. */
  double absolute, relative, ulps;
  int most_differences; /* that are listed for a region */
  bool stops;
};
extern struct ofr_compare_options ofr_compare_options;

/* Returns whether regions are to be compared. */
bool ofr_read_compare_options(void);

/* ---- findings.c ---- */

enum ofr_finding {
  OFR_RACE,
  OFR_UNWRITTEN_READ,
  OFR_STALE_READ,
  OFR_OUT_OF_BOUNDS,
  OFR_DIFFERENCE,
  OFR_UNWRITTEN_DOWNLOAD,
  /* These are only notes. */
  OFR_STALE_DATA,
  OFR_LOST_RESULT,
  OFR_NOT_COMPARED,
};

/* False if there has been such a finding at that PLACE, about SUBJECT if that is not null. */
bool ofr_is_new_finding(enum ofr_finding finding, const struct offramp_site *place,
                        const char *subject);
void ofr_report_finding(const struct offramp_site *place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void ofr_note_not_compared(const struct offramp_site *site, const char *why);
void ofr_count_run(const struct ofr_device *device, bool is_compared);
void ofr_print_compare_summary(void);

static inline const char *ofr_name_of_update(const struct offramp_site *site) {
  return ofr_is_offload(site) ? "an offload_transfer" : "an update device";
}

/* ---- names.c ---- */

/* A pointer that the region was given or has loaded, and what the user calls it. */
struct ofr_origin {
  char *name; /* for the owner to free */
  const char *shape;
  char *value;
};

/* The scalar that a byte is part of. */
struct ofr_element {
  char *name; /* for the caller to free */
  char type;  /* a shape's letter: '?' for padding, and where the type is not known */
  struct ofr_range range;
  const char *shape;
};

/* SHAPE with the lengths that RECORD has, for the caller to free. */
char *ofr_resolve_shape(const char *shape, const char *record);

struct ofr_replay;
struct ofr_element ofr_element_from(const struct ofr_origin *origin, char *address);
/* The origin's name is null if there is none. */
struct ofr_origin ofr_origin_of(const struct ofr_replay *replay, char *address);
struct ofr_element ofr_element_at(const struct ofr_replay *replay, char *address);

/* ---- history.c ---- */

enum ofr_state {
  OFR_UNWRITTEN,
  OFR_MIRRORED, /* the device's byte was `seen` when it last crossed */
  OFR_COMPUTED, /* a region wrote it, and the host's was `seen` then */
  OFR_UNKNOWN,
};

/* Of one mapping, or of memory from acc_malloc.  Code that is not checked may write there too, so a
   state is believed only while the bytes bear it out. */
struct ofr_history {
  struct ofr_device *device;
  struct ofr_range range; /* on the device */
  char *host;             /* or null */
  const char *name;
  const struct offramp_site *site;
  unsigned char *states;
  char *seen;
  struct ofr_origin origin;          /* through which a region first wrote it */
  const struct offramp_site *writer; /* the first place where a region wrote it, or null */
  char blank;                        /* what new memory is filled with */
  bool is_forgotten;                 /* every state is UNKNOWN or MIRRORED */
  bool was_uploaded;
  bool is_used; /* some of what regions wrote has been read, or may have been */
};

/* The first that ends above ADDRESS, or null. */
struct ofr_history *ofr_history_above(const struct ofr_device *device, const void *address);
struct ofr_history *ofr_history_at(const struct ofr_device *device, const void *address);
/* From now on any of it may have been written and used. */
void ofr_forget_history(struct ofr_history *history);
/* The first byte in RANGE that the host alone has changed since it crossed, or null. */
char *ofr_find_stale(const struct ofr_history *history, struct ofr_range range);
void ofr_follow_history(const struct ofr_event *event);

/* ---- copies.c ---- */

/* What the replay knows of each byte. */
enum ofr_mark {
  OFR_MARK_WRITTEN = 1 << 0, /* by the replay */
  OFR_MARK_FIRST = 1 << 1,   /* byte of the value that was written */
  OFR_MARK_UNWRITTEN = 1 << 2,
  OFR_MARK_STALE = 1 << 3,
  OFR_MARK_FOREIGN = 1 << 4, /* written by code that is not checked */
  OFR_MARK_RESULT = 1 << 5,  /* of an earlier region */
};

/* The last access to a cell, by the replay's clock and its list of accesses.  0 for none. */
struct ofr_touch {
  uint32_t time, access;
};

/* The replay's copy of some of the device's memory. */
struct ofr_copy {
  struct ofr_range range;
  bool is_on_device;
  struct ofr_history *history; /* or null */
  char *bytes;
  char *results; /* the device's, afterwards; null unless the replay wrote here */
  unsigned char *marks;
  /* Cells are 1 << cell_shift bytes, which no access has divided.  Each list is null until used. */
  int cell_shift;
  struct ofr_touch *writes, *reads;
};

/* Null if there is no such memory, or none that can be read. */
struct ofr_copy *ofr_copy_at(struct ofr_replay *replay, char *address);
void ofr_fetch_results(struct ofr_replay *replay);
void ofr_free_copies(struct ofr_replay *replay);

#define OFR_EACH_COPY(copy, replay)                                                                \
  for (struct ofr_copy * (copy) = ofr_tree_above(&(replay)->copies, NULL); (copy);                 \
       (copy) = ofr_tree_above(&(replay)->copies, (copy)->range.end))

/* ---- replay.c ---- */

/* A load or store in the code. */
struct ofr_access {
  const char *file;
  int64_t how;
  int64_t cells;     /* that it has written */
  unsigned reported; /* a bit for each finding */
};

struct ofr_loop {
  uint32_t began, iteration_began;
  int64_t line;
};

/* Filed under the complement of its value, so that a search finds the nearest below. */
struct ofr_loaded_pointer {
  char *value, *location;
};

static inline const void *ofr_complement(const char *address) {
  return (const void *)(INTPTR_MAX - (intptr_t)address);
}

enum { OFR_REPLAY_RECORD_BYTES = 2 * sizeof(void *) };
enum { OFR_CACHED_COPIES = 256, OFR_CACHED_ACCESSES = 256 };

struct ofr_replay {
  struct offramp_check_frame frame;
  struct offramp_run *run;
  struct ofr_device *device;
  const struct ofr_plan *plan;
  const char *record;
  char *shape; /* of the record */

  struct ofr_tree copies;
  struct ofr_copy *cached_copies[OFR_CACHED_COPIES];
  struct ofr_tree own_memory; /* of ofr_range */
  OFR_VECTOR(void *, 8) allocations;
  struct ofr_tree pointers;          /* of ofr_loaded_pointer */
  struct ofr_arena records;          /* of those two */
  char *buffer;                      /* for bytes on their way */
  const struct offramp_unit **units; /* null until a routine of another is called */

  OFR_VECTOR(struct ofr_access, 64) accesses; /* the first is a blank */
  uint32_t cached_accesses[OFR_CACHED_ACCESSES];
  OFR_VECTOR(struct ofr_loop, 8) loops; /* the independent ones that it is in */
  uint32_t clock;

  double largest_read;      /* finite magnitude */
  const char *gave_up;      /* why the replay ended early, or null */
  const char *unrepeatable; /* why the device may rightly give other results, or null */
  jmp_buf exit;
};

/* Runs the region of a RUN event. */
struct ofr_replay *ofr_replay(const struct ofr_event *event);
void ofr_free_replay(struct ofr_replay *replay);
/* Whether ADDRESS is in memory that the checked code has had for itself. */
bool ofr_is_own(const struct ofr_replay *replay, const char *address);

static inline size_t ofr_access_bytes(const struct ofr_access *access) {
  return access->how >> OFFRAMP_CHECK_BYTES_SHIFT & 0xFF;
}

struct offramp_site ofr_place_of(const struct ofr_replay *replay, const struct ofr_access *access);
/* Whether ACCESS has no such finding yet, in this run or an earlier one. */
bool ofr_is_first_at(const struct ofr_replay *replay, struct ofr_access *access,
                     enum ofr_finding finding);

/* ---- races.c ---- */

/* Each notes an access to RANGE, in COPY, and reports any other iteration that it meets. */
void ofr_touch_for_read(struct ofr_replay *replay, uint32_t access, struct ofr_copy *copy,
                        struct ofr_range range);
void ofr_touch_for_write(struct ofr_replay *replay, uint32_t access, struct ofr_copy *copy,
                         struct ofr_range range, bool changes);
struct ofr_access *ofr_last_writer(struct ofr_replay *replay, const struct ofr_copy *copy,
                                   const char *address);

/* ---- values.c ---- */

/* A value of a shape's TYPE letter. */
struct ofr_value_text {
  char text[64];
};
struct ofr_value_text ofr_show_value(char type, const void *value, size_t bytes);
long double ofr_real_value(const void *value, size_t bytes);
char ofr_type_of_access(const struct ofr_access *access);
/* Reports where the device's results differ from the replay's. */
void ofr_compare_results(struct ofr_replay *replay);

#endif
