/* Comparing the device's results with the replay's.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include "report/title.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Values ---- */

long double ofr_real_value(const void *value, size_t bytes) {
  union {
    float single;
    double twice;
    long double extended;
  } real;
  if (bytes == sizeof(double))
    return memcpy(&real, value, sizeof(double)), real.twice;
  memcpy(&real, value, bytes);
  return bytes == sizeof(float) ? real.single : real.extended;
}

char ofr_type_of_access(const struct ofr_access *access) {
  if (access->how & (OFFRAMP_CHECK_FLOAT | OFFRAMP_CHECK_POINTER))
    return access->how & OFFRAMP_CHECK_FLOAT ? 'f' : '*';
  return access->how & OFFRAMP_CHECK_SIGNED ? 'i' : 'u';
}

/* Of a wider integer, the low word. */
struct ofr_value_text ofr_show_value(char type, const void *value, size_t bytes) {
  struct ofr_value_text shown;
  uint64_t word = 0;
  memcpy(&word, value, OFR_MIN(bytes, sizeof word));
  int unused_bits = 8 * (int)(sizeof word - OFR_MIN(bytes, sizeof word)) % 64;
  if (type == 'f')
    snprintf(shown.text, sizeof shown.text, "%.*Lg",
             bytes == sizeof(float) ? FLT_DIG + 2 : DBL_DIG + 1, ofr_real_value(value, bytes));
  else if (type == 'i')
    snprintf(shown.text, sizeof shown.text, "%ld", (long)(word << unused_bits) >> unused_bits);
  else
    snprintf(shown.text, sizeof shown.text, type == '*' ? "%#lx" : "%lu", (unsigned long)word);
  return shown;
}

/* ---- Tolerance ---- */

/* How many terms a floating result may be the sum of: the most iterations that any one store has
   for each value that it leaves. */
static double most_terms(const struct ofr_replay *replay) {
  double terms = 1;
  for (size_t i = 1; i < replay->accesses.count; i++) {
    const struct ofr_access *access = &replay->accesses.at[i];
    if ((access->how & OFFRAMP_CHECK_FLOAT) && access->cells > 0)
      terms = fmax(terms, (double)replay->frame.iterations / (double)access->cells);
  }
  return terms;
}

struct comparison {
  struct ofr_replay *replay;
  double terms;
  int64_t differences;
};

/* A device fuses multiplies, has its own libm and adds in another order.  Each errs by a fraction
   of the operands, which may be far larger than the result. */
static long double tolerance(const struct comparison *comparison, long double size, size_t bytes,
                             bool is_single) {
  const struct ofr_compare_options *options = &ofr_compare_options;
  long double epsilon = bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
  if (options->absolute >= 0 || options->relative >= 0 || options->ulps >= 0)
    return fmaxl(fmaxl(options->absolute, options->relative * size),
                 size > 0 ? ldexpl(options->ulps * epsilon, ilogbl(size)) : 0);
  return (is_single ? 1e-4 : 1e-10) * size + (4 + comparison->terms) *
                                                 (is_single ? FLT_EPSILON : DBL_EPSILON) *
                                                 fmaxl(size, comparison->replay->largest_read);
}

/* ---- One value ---- */

struct pair {
  struct ofr_range range;
  char type;
  char serial[OFFRAMP_CHECK_SLOT_BYTES], device[OFFRAMP_CHECK_SLOT_BYTES];
};

/* False unless the replay wrote all of it. */
static bool gather(struct ofr_replay *replay, struct pair *pair) {
  for (char *at = pair->range.start; at < pair->range.end; at++) {
    const struct ofr_copy *copy = ofr_tree_above(&replay->copies, at);
    if (!copy || !ofr_holds(copy->range, at) ||
        !(copy->marks[at - copy->range.start] & OFR_MARK_WRITTEN))
      return false;
    pair->serial[at - pair->range.start] = copy->bytes[at - copy->range.start];
    pair->device[at - pair->range.start] = copy->results[at - copy->range.start];
  }
  return true;
}

/* The value around ADDRESS.  A floating store knows its own type, but GCC moves floats as integers
   and as bytes too.  Its type is '?' if it is padding. */
static struct pair pair_around(struct ofr_replay *replay, const struct ofr_copy *copy,
                               char *address, const struct ofr_access *writer) {
  size_t bytes = ofr_access_bytes(writer);
  char *start = address;
  while (bytes && start > copy->range.start &&
         !(copy->marks[start - copy->range.start] & OFR_MARK_FIRST))
    start--;
  struct pair pair = {.range = ofr_range_of(start, bytes),
                      .type = bytes ? ofr_type_of_access(writer) : '?'};
  bool is_whole =
      ofr_holds(pair.range, address) && (copy->marks[start - copy->range.start] & OFR_MARK_FIRST);
  if (pair.type != 'f' || !is_whole) {
    struct ofr_element element = ofr_element_at(replay, address);
    free(element.name);
    if (element.type != '?' || !is_whole)
      pair = (struct pair){.range = element.range, .type = element.type};
  }
  if (ofr_bytes(pair.range) > sizeof pair.serial || !gather(replay, &pair))
    pair = (struct pair){.range = ofr_range_of(address, 1), .type = '?'};
  return pair;
}

static void report_difference(struct comparison *comparison, const struct pair *pair,
                              const struct ofr_access *writer, long double allowed) {
  struct ofr_replay *replay = comparison->replay;
  if (comparison->differences++ >= ofr_compare_options.most_differences)
    return;
  struct offramp_site place = ofr_place_of(replay, writer);
  struct ofr_element element = ofr_element_at(replay, pair->range.start);
  size_t bytes = ofr_bytes(pair->range);
  ofr_report_finding(
      &place,
      "%s differs: it is %s on the device, but %s when the region at line %ld runs as written (%s)",
      element.name, ofr_show_value(pair->type, pair->device, bytes).text,
      ofr_show_value(pair->type, pair->serial, bytes).text, (long)replay->run->region->site->line,
      pair->type == 'f' ? ofr_text("tolerance %.3Lg", allowed) : "tolerance 0");
  free(element.name);
}

/* The device's run has its own heap and stack. */
static bool is_own_address(const struct ofr_replay *replay, const struct pair *pair) {
  return ofr_bytes(pair->range) == sizeof(void *) &&
         ofr_is_own(replay, ofr_load_pointer(pair->serial));
}

static bool agree(const struct comparison *comparison, const struct pair *pair,
                  const struct ofr_access *writer, long double *allowed) {
  size_t bytes = ofr_bytes(pair->range);
  if (pair->type != 'f')
    return pair->type == '?' || is_own_address(comparison->replay, pair);
  long double serial = ofr_real_value(pair->serial, bytes),
              device = ofr_real_value(pair->device, bytes);
  if (!isfinite(serial) || !isfinite(device))
    return serial == device || (isnan(serial) && isnan(device));
  *allowed = tolerance(comparison, fmaxl(fabsl(serial), fabsl(device)), bytes,
                       bytes == sizeof(float) || (writer->how & OFFRAMP_CHECK_SINGLE));
  return fabsl(serial - device) <= *allowed;
}

/* ---- All of them ---- */

/* Returns where to go on from, which may be in the next copy. */
static char *compare_copy(struct comparison *comparison, const struct ofr_copy *copy, char *at) {
  struct ofr_replay *replay = comparison->replay;
  for (at = OFR_MAX(at, copy->range.start); at < copy->range.end; at++) {
    ptrdiff_t i = at - copy->range.start;
    if (copy->bytes[i] == copy->results[i] || !(copy->marks[i] & OFR_MARK_WRITTEN))
      continue;
    const struct ofr_access *writer = ofr_last_writer(replay, copy, at);
    struct pair pair = pair_around(replay, copy, at, writer);
    long double allowed = 0;
    if (!agree(comparison, &pair, writer, &allowed)) {
      if (comparison->differences == 0 &&
          !ofr_is_new_finding(OFR_DIFFERENCE, replay->run->region->site, NULL))
        return NULL;
      report_difference(comparison, &pair, writer, allowed);
      if (comparison->differences == ofr_compare_options.most_differences)
        return NULL;
    }
    at = pair.range.end - 1;
  }
  return at;
}

void ofr_compare_results(struct ofr_replay *replay) {
  struct comparison comparison = {replay, most_terms(replay), 0};
  ofr_fetch_results(replay);
  char *at = NULL;
  OFR_EACH_COPY (copy, replay) {
    if (copy->results && !(at = compare_copy(&comparison, copy, at)))
      return;
  }
}
