/* Small helpers for the whole core.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_SUPPORT_H
#define OFFRAMP_CORE_SUPPORT_H

#include "device/device.h"
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define OFR_COUNT(array) (sizeof(array) / sizeof *(array))
#define OFR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OFR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define OFR_ROUND_UP(value, multiple) (((value) + (multiple)-1) / (multiple) * (multiple))

/* Addresses [start, end).  The core never writes through them without saying so. */
struct ofr_range {
  char *start, *end;
};

static inline struct ofr_range ofr_range_of(const void *start, size_t bytes) {
  return (struct ofr_range){(char *)start, (char *)start + bytes};
}

static inline size_t ofr_bytes(struct ofr_range range) {
  return range.end > range.start ? (size_t)(range.end - range.start) : 0;
}

static inline bool ofr_holds(struct ofr_range range, const void *address) {
  return (const char *)address >= range.start && (const char *)address < range.end;
}

static inline bool ofr_covers(struct ofr_range outer, struct ofr_range inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

static inline struct ofr_range ofr_common(struct ofr_range a, struct ofr_range b) {
  return (struct ofr_range){OFR_MAX(a.start, b.start), OFR_MIN(a.end, b.end)};
}

static inline bool ofr_overlap(struct ofr_range a, struct ofr_range b) {
  return ofr_bytes(ofr_common(a, b)) > 0;
}

static inline struct ofr_range ofr_hull(struct ofr_range a, struct ofr_range b) {
  return (struct ofr_range){OFR_MIN(a.start, b.start), OFR_MAX(a.end, b.end)};
}

static inline struct ofr_range ofr_shifted(struct ofr_range range, ptrdiff_t shift) {
  return (struct ofr_range){range.start + shift, range.end + shift};
}

/* The first multiple of ALIGN from ADDRESS on. */
static inline char *ofr_align_up(char *address, size_t align) {
  return address + -(uintptr_t)address % align;
}

/* LOCATION need not be aligned. */
static inline char *ofr_load_pointer(const void *location) {
  char *pointer;
  memcpy((void *)&pointer, location, sizeof pointer);
  return pointer;
}

static inline void ofr_store_pointer(void *location, const void *pointer) {
  memcpy(location, (const void *)&pointer, sizeof pointer);
}

/* How many of the COUNT ascending entries of LIST start at ADDRESS or below. */
static inline size_t ofr_count_up_to(const void *list, size_t count,
                                     const char *(*start_of)(const void *list, size_t index),
                                     const char *address) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (start_of(list, middle) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* A vector whose first elements lie inside it, so that a usual directive allocates nothing.  It
   must not be moved once started. */
#define OFR_VECTOR(type, inside_count)                                                             \
  struct {                                                                                         \
    __typeof__(type) *at;                                                                          \
    size_t count, capacity;                                                                        \
    __typeof__(type) inside[inside_count];                                                         \
  }
#define OFR_START(vector)                                                                          \
  ((vector).at = (vector).inside, (vector).count = 0,                                              \
   (vector).capacity = OFR_COUNT((vector).inside))
/* The address of a new last element, which is not initialised. */
#define OFR_APPEND(vector)                                                                         \
  ((vector).count == (vector).capacity                                                             \
       ? (void)((vector).at = ofr_grow((vector).at, (vector).inside, &(vector).capacity,           \
                                       sizeof(__typeof__(*(vector).at))))                          \
       : (void)0,                                                                                  \
   &(vector).at[(vector).count++])
#define OFR_FINISH(vector) ((vector).at == (vector).inside ? (void)0 : free((vector).at))

void *ofr_grow(void *elements, const void *inside, size_t *capacity, size_t element_bytes);
/* MEMORY, unless it is null, which means that the host has run out. */
void *ofr_must_exist(void *memory) __attribute__((returns_nonnull));
void *ofr_duplicate(const void *bytes, size_t count) __attribute__((returns_nonnull));
/* Aligned to a page, and in huge pages if it is large; or null.  `free` takes it. */
void *ofr_try_pages(size_t bytes);

/* Reads host memory that may not exist, giving zeros and false then. */
bool ofr_read_carefully(void *value, const void *host, size_t bytes);
/* The same for PART of the host's side of present data, WHOLE. */
void ofr_read_host_copy(void *value, struct ofr_range part, struct ofr_range whole);

/* Whether two names from clauses are the same but for their subscripts. */
bool ofr_same_variable(const char *a, const char *b);

#endif
