/* What compiled LEO code and libofframp say to each other, besides what offramp-abi.h has.
   SPDX-License-Identifier: MIT

   Every variable has an *instance* on each device, and what pointers point to lies in counted
   *blocks*.  Copies between those and the host always happen, whatever is present. */
#ifndef OFFRAMP_OFFLOAD_ABI_H
#define OFFRAMP_OFFLOAD_ABI_H

#include "offramp-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum offramp_term_flag {
  /* The data is the target of the map's `pointer`, whose instance is set to point to it. */
  OFFRAMP_TERM_TARGET = 1 << 0,
  OFFRAMP_TERM_ALLOCATES = 1 << 1, /* take a reference to its block, which may be new */
  OFFRAMP_TERM_FREES = 1 << 2,
  OFFRAMP_TERM_STRING = 1 << 3,    /* it ends with its first zero byte */
  OFFRAMP_TERM_STATIC = 1 << 4,    /* the variable's instance lasts for ever */
  OFFRAMP_TERM_KEPT = 1 << 5,      /* or until offramp_leave_frame; else for this directive */
  OFFRAMP_TERM_IN_MEMORY = 1 << 6, /* the region reaches the instance by its address */
  OFFRAMP_TERM_CHANGED = 1 << 7,   /* and may change it */
  OFFRAMP_TERM_IMPLICIT = 1 << 8,  /* no clause names it, and those that name parts prevail */
  /* The map is only the host's side of the one before it. */
  OFFRAMP_TERM_HOST_SIDE = 1 << 9,
  OFFRAMP_TERM_HAS_ROOM = 1 << 10, /* a new block is `room` alone, and not that with the data */
};

/* The rest of an offramp_map, whose dimensions here count from `start`. */
struct offramp_terms {
  int64_t flags;
  /* The variable that holds the data or, for a target, the pointer.  Null if there is none. */
  void *variable;
  int64_t variable_bytes;
  int64_t align;
  void *room; /* what a new block holds */
  int64_t room_bytes;
};

enum offramp_offload_flag {
  OFFRAMP_OFFLOAD_SIGNALS = 1 << 0,
  OFFRAMP_OFFLOAD_OPTIONAL = 1 << 1,
};

struct offramp_offload {
  struct offramp_directive *directive; /* its `async` and `waits` are tags */
  const struct offramp_terms *terms;   /* one for each map */
  int64_t flags;
  int64_t device;
  void *status;        /* an _Offload_status, or null */
  void *frame;         /* names this activation of the function */
  int64_t value_bytes; /* of the variables that travel in the record alone */
};

/* REGION is null for a directive that has none. */
void offramp_offload(const struct offramp_region *region, void *record,
                     const struct offramp_offload *offload);
void offramp_leave_frame(void *frame);

enum offramp_static_flag {
  OFFRAMP_STATIC_ZERO = 1 << 0,            /* it starts as zeros */
  OFFRAMP_STATIC_HOLDS_ADDRESSES = 1 << 1, /* its initialiser has those of other statics */
  OFFRAMP_STATIC_USED = 1 << 2,            /* device code names it */
  OFFRAMP_STATIC_WRITTEN = 1 << 3,         /* and may change it */
};

struct offramp_static {
  const char *name;
  void *address;
  int64_t bytes; /* 0 if this unit does not know */
  int64_t flags;
};

/* A function whose address may be taken, and its isolated form. */
struct offramp_twin {
  void *function, *isolated;
};

/* An exported function, as the serial code of a GPU's region calls it.  REGION has no `unit`. */
struct offramp_routine {
  const char *name;
  const struct offramp_region *region;
};

struct offramp_offload_unit {
  const struct offramp_region *const *regions;
  int64_t region_count;
  const struct offramp_static *statics;
  int64_t static_count;
  const struct offramp_twin *twins;
  int64_t twin_count;
  /* Isolated code that gives its marked variables their first values, as C++ does; or null.  It
     takes 1 and the default priority. */
  void (*initialise)(int is_start, int priority);
  const struct offramp_routine *routines;
  int64_t routine_count;
  int64_t needs_own_thread; /* its device code has thread-local variables */
};

/* What isolated code calls in place of FUNCTION. */
void *offramp_isolated_function(void *function);
/* And in place of getenv, pthread_create, what starts a std::thread, and the two halves of an
 * unnamed `critical`. */
char *offramp_isolated_getenv(const char *name);
int offramp_isolated_pthread_create(void *thread, const void *attributes, void *(*body)(void *),
                                    void *argument);
void offramp_isolated_start_thread(void *thread, void **state);
void offramp_isolated_critical_start(void);
void offramp_isolated_critical_end(void);

#ifdef __cplusplus
}
#endif
#endif
