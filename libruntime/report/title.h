/* What events and directives are called in timelines and profiles.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_TITLE_H
#define OFFRAMP_REPORT_TITLE_H

#include "report/event.h"

/* The spans that have a title.  WORKED has one too. */
#define OFR_TITLED_BITS                                                                            \
  (OFR_BIT(OPEN) | OFR_BIT(CLOSE) | OFR_DIRECTIVE_BITS | OFR_BIT(LAUNCH) | OFR_TRANSFER_BITS |     \
   OFR_BIT(WAIT))

/* Such as "parallel heat.c:62" or "upload a[0:n]"; from ofr_text. */
const char *ofr_title(const struct ofr_event *event);
/* Such as "enter data", or the name of a routine of the API. */
const char *ofr_construct_name(const struct offramp_site *site);

/* Such as "nvidia device 0 (NVIDIA H100)"; from ofr_text. */
const char *ofr_device_title(const struct ofr_device *device);

/* 3372 as "3,372", whatever the locale. */
struct ofr_numeral {
  char text[32];
};
struct ofr_numeral ofr_grouped(int64_t number);

#endif
