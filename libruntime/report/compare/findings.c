/* What OFFRAMP_COMPARE says: each finding once, and a summary.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include "report/lasting.h"
#include "report/message.h"
#include "report/title.h"
#include <stdarg.h>
#include <string.h>

static atomic_long findings, compared_runs, other_runs;
static atomic_bool has_shared_memory;

struct said {
  const char *file, *subject;
  int64_t line, finding;
  bool is_said;
};
enum { KEY_BYTES = offsetof(struct said, is_said) };

static int compare_keys(const void *a, const void *b) {
  return memcmp(a, b, KEY_BYTES);
}

bool ofr_is_new_finding(enum ofr_finding finding, const struct offramp_site *place,
                        const char *subject) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void *known;
  struct said key = {ofr_lasting_text(place->file), ofr_lasting_text(subject), place->line, finding,
                     false};
  pthread_mutex_lock(&lock);
  struct said *said = ofr_find_or_add(&known, compare_keys, &key, KEY_BYTES, sizeof key);
  bool is_new = !said->is_said;
  said->is_said = true;
  pthread_mutex_unlock(&lock);
  return is_new;
}

void ofr_report_finding(const struct offramp_site *place, const char *format, ...) {
  findings++;
  va_list arguments;
  va_start(arguments, format);
  if (ofr_compare_options.stops)
    ofr_vfail(acc_error_other, place, format, arguments);
  ofr_vsay("warning", place, format, arguments);
  va_end(arguments);
}

void ofr_note_not_compared(const struct offramp_site *site, const char *why) {
  if (ofr_is_new_finding(OFR_NOT_COMPARED, site, NULL))
    ofr_say("note", site, "this region's results are not compared, since %s", why);
}

void ofr_count_run(const struct ofr_device *device, bool is_compared) {
  ++*(is_compared ? &compared_runs : &other_runs);
  if (device->kind == OFR_MULTICORE || !ofr_has_separate_device())
    has_shared_memory = true;
}

void ofr_print_compare_summary(void) {
  ofr_print_line("offramp: compared %s of %s runs of regions with the serial code: %ld finding%s",
                 ofr_grouped(compared_runs).text, ofr_grouped(compared_runs + other_runs).text,
                 (long)findings, findings == 1 ? "" : "s");
  if (has_shared_memory)
    ofr_print_line("offramp: some ran on the host's own data, where clauses have no effect; "
                   "ACC_DEVICE_TYPE=emulator checks those too");
}
