/* The options of OFFRAMP_COMPARE, which are those of NVIDIA's PCAST.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include "report/message.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ofr_compare_options ofr_compare_options = {-1, -1, -1, .most_differences = 1};
static bool is_disabled;

static bool has_number(const char *option, const char *key, int *number) {
  size_t length = strlen(key);
  return strncmp(option, key, length) == 0 &&
         ofr_parse_number(option + length, 0, INT32_MAX, number);
}

static bool take_option(const char *option) {
  struct ofr_compare_options *options = &ofr_compare_options;
  int number;
  if (has_number(option, "abs=", &number))
    options->absolute = pow(10, -number);
  else if (has_number(option, "rel=", &number))
    options->relative = pow(10, -number);
  else if (has_number(option, "ulp=", &number))
    options->ulps = number;
  else if (has_number(option, "report=", &number))
    options->most_differences = OFR_MAX(number, 1);
  else if (!strcmp(option, "stop"))
    options->stops = true;
  else if (!strcmp(option, "disable") || !strcmp(option, "0"))
    is_disabled = true;
  else
    return !*option || !strcmp(option, "1") || !strcmp(option, "summary");
  return true;
}

/* NVIDIA's variables may hold options for what offramp lacks, such as files of results. */
static void read_options(const char *variable, bool is_own) {
  char *list = ofr_copy_text(ofr_text_setting(variable) ?: ""), *rest = list;
  for (const char *option; (option = strsep(&rest, ", \t\r\n"));) {
    if (take_option(option))
      continue;
    if (is_own)
      ofr_fatal(
          NULL,
          "%s has \"%s\", but must be 0, 1 or a list of abs=N, rel=N, ulp=N, report=N and stop",
          variable, option);
    ofr_say("warning", NULL, "%s has \"%s\", which has no effect", variable, option);
  }
  free(list);
}

bool ofr_read_compare_options(void) {
  if (!ofr_text_setting("OFFRAMP_COMPARE"))
    return false;
  read_options("PGI_COMPARE", false);
  read_options("PCAST_COMPARE", false);
  read_options("OFFRAMP_COMPARE", true);
  return !is_disabled;
}
