/* OFFRAMP_TIME: what each directive has cost, for printing at exit.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_PROFILE_H
#define OFFRAMP_REPORT_PROFILE_H

#include "report/event.h"

struct ofr_tally {
  int64_t count, total, least, most;
};

/* The time for which at least one of some pieces of work was running. */
struct ofr_busy {
  int64_t total;
  int count;
  struct {
    int64_t start, end;
  } recent[32]; /* apart, and the oldest first */
};

/* A directive's launches at one line. */
struct ofr_kernel_costs {
  int64_t line;
  struct ofr_tally groups, lanes;
  struct ofr_tally time, elapsed; /* on the device, and from issue to end */
  struct ofr_busy busy;
};

/* Its transfers in one direction. */
struct ofr_copy_costs {
  int64_t count, bytes;
  struct ofr_tally time;
  struct ofr_busy busy;
};

enum { OFR_UP, OFR_DOWN, OFR_DIRECTIONS };
enum { OFR_REMEMBERED_COPIES = 4 };

/* A variable for which it makes a new device copy, and moves data. */
struct ofr_variable_costs {
  char *name;      /* without subscripts */
  int64_t visit;   /* the last of the directive's visits that made a copy */
  int64_t copies;  /* visits that did */
  int64_t repeats; /* those that copied memory that a recent one had copied too */
  int64_t changes; /* those whose upload had other contents than the one before */
  int64_t bytes[OFR_DIRECTIONS];
  const char *recent[OFR_REMEMBERED_COPIES];
  uint64_t sample;
  bool wants_sample;
};

/* One directive on one device. */
struct ofr_costs {
  const struct offramp_site *site;
  const struct ofr_device *device;
  int64_t visits, exits;
  int64_t host_time;
  int64_t touched_bytes; /* by its kernels; negative if that is not known */
  struct ofr_copy_costs copies[OFR_DIRECTIONS];
  OFR_VECTOR(struct ofr_kernel_costs, 2) kernels;
  OFR_VECTOR(struct ofr_variable_costs, 2) variables;
};

struct ofr_profile {
  struct ofr_costs **costs; /* each printer sorts them for itself */
  size_t count;
  int64_t opening_time;
};

int64_t ofr_kernel_time(const struct ofr_costs *costs);
int64_t ofr_device_time(const struct ofr_costs *costs);

/* profile-table.c and profile-pgi.c */
void ofr_print_profile(const struct ofr_profile *profile);
void ofr_print_pgi_profile(const struct ofr_profile *profile);

/* advice.c */
void ofr_note_new_copy(struct ofr_costs *costs, const struct ofr_event *creation);
void ofr_note_transfer(struct ofr_costs *costs, const struct ofr_event *transfer);
void ofr_print_advice(const struct ofr_profile *profile);

#endif
