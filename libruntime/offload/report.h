/* OFFLOAD_REPORT: some lines on stdout as a directive is issued, and more once it is complete.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_OFFLOAD_REPORT_H
#define OFFRAMP_OFFLOAD_REPORT_H

#include "offload/card.h"

struct ofr_report {
  int card;
  unsigned long tag; /* a running number of directives */
  double issued_at, started_at, ended_at;
  size_t sent, received;
  struct ofr_queue *queue;    /* on which all its work ends */
  struct ofr_report *earlier; /* of a directive whose signal this one replaced */
};

void ofr_pause_reports(bool is_paused);

/* Null if no report is wanted.  The other functions then do nothing. */
struct ofr_report *ofr_start_report(const struct ofr_card *card, const struct offramp_site *site);
/* A line of the fullest level. */
void ofr_trace(const struct ofr_report *report, const char *topic, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Has the errand's queue store the time at MOMENT, once its work so far is done. */
void ofr_take_time(struct ofr_errand errand, double *moment);
/* Prints the rest of REPORT and of its earlier ones, and frees them. */
void ofr_end_report(struct ofr_report *report);

#endif
