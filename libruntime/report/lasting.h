/* Copies of names and sites for reports, since the library that they lie in may be unloaded.
   SPDX-License-Identifier: MIT

   Equal ones share a copy, so copies can be compared by address.  Null gives null. */
#ifndef OFFRAMP_REPORT_LASTING_H
#define OFFRAMP_REPORT_LASTING_H

#include "core/support.h"

const char *ofr_lasting_text(const char *text);
const struct offramp_site *ofr_lasting_site(const struct offramp_site *site);

/* The record in the tsearch tree at ROOT whose first KEY_BYTES, as COMPARE sees them, are KEY's. If
   there is none, a new one of BYTES that has zeros after those. */
void *ofr_find_or_add(void **root, int (*compare)(const void *, const void *), const void *key,
                      size_t key_bytes, size_t bytes);

#endif
