/* The variables that turn reports on, under offramp's names and under PGI's and NVIDIA's.
   SPDX-License-Identifier: MIT */
#include "report/settings.h"
#include "core/support.h"
#include <limits.h>
#include <stdio.h>

static const char *const prefixes[] = {"OFFRAMP_", "NVCOMPILER_ACC_", "NV_ACC_", "PGI_ACC_"};

static int first_set(const char *name, size_t first, size_t end) {
  int value = -1;
  for (size_t i = first; i < end && value < 0; i++) {
    char variable[64];
    snprintf(variable, sizeof variable, "%s%s", prefixes[i], name);
    value = ofr_number_setting(variable, -1, 0, INT_MAX);
  }
  return OFR_MAX(value, 0);
}

int ofr_own_setting(const char *name) {
  return first_set(name, 0, 1);
}

int ofr_vendor_setting(const char *name) {
  return first_set(name, 1, OFR_COUNT(prefixes));
}

int ofr_report_setting(const char *name) {
  return first_set(name, 0, OFR_COUNT(prefixes));
}
