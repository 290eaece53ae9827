/* The present table, in the form in which PGI's runtime prints it.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_DUMP_H
#define OFFRAMP_REPORT_DUMP_H

#include "core/devices.h"

/* The caller holds the table's lock.  Before an error a long table is cut short. */
void ofr_dump_table(const struct ofr_device *device);
void ofr_dump_table_for_error(const struct ofr_device *device);

#endif
