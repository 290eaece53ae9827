/* The variables that turn reports on, under offramp's names and under PGI's and NVIDIA's.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_SETTINGS_H
#define OFFRAMP_REPORT_SETTINGS_H

/* The number in OFFRAMP_NAME, or 0. */
int ofr_own_setting(const char *name);
/* That in the first of NVCOMPILER_ACC_NAME, NV_ACC_NAME and PGI_ACC_NAME that is set, or 0. */
int ofr_vendor_setting(const char *name);
/* The first of those two that is set. */
int ofr_report_setting(const char *name);

#endif
