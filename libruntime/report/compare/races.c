/* Finding iterations of an independent loop that meet in memory.
   SPDX-License-Identifier: MIT

   The replay is serial, so the answer owes nothing to threads or to luck.  Its clock ticks as each
   such loop and iteration begins, and each cell keeps the time of its last read and write. */
#include "report/compare/compare.h"
#include <stdlib.h>

/* ---- The clock ---- */

static uint32_t tick(struct offramp_run *run) {
  if (run->replay->clock == UINT32_MAX)
    offramp_check_give_up(run, "it has over four billion iterations");
  return ++run->replay->clock;
}

void offramp_check_loop(struct offramp_run *run, int64_t line) {
  uint32_t now = tick(run);
  *OFR_APPEND(run->replay->loops) = (struct ofr_loop){now, now, line};
}

void offramp_check_iteration(struct offramp_run *run) {
  run->replay->loops.at[run->replay->loops.count - 1].iteration_began = tick(run);
}

void offramp_check_loop_end(struct offramp_run *run) {
  run->replay->loops.count--;
}

/* The loop in an earlier iteration of which TOUCH was made, or null. */
static const struct ofr_loop *rival_loop(const struct ofr_replay *replay, struct ofr_touch touch) {
  for (size_t i = 0; touch.access && i < replay->loops.count; i++)
    if (touch.time < replay->loops.at[i].iteration_began)
      return touch.time >= replay->loops.at[i].began ? &replay->loops.at[i] : NULL;
  return NULL;
}

/* ---- Cells ---- */

static size_t cell_of(const struct ofr_copy *copy, const char *address) {
  return ((uintptr_t)address >> copy->cell_shift) -
         ((uintptr_t)copy->range.start >> copy->cell_shift);
}

static struct ofr_touch *new_cells(const struct ofr_copy *copy) {
  return ofr_allocate((cell_of(copy, copy->range.end - 1) + 1) * sizeof(struct ofr_touch));
}

static struct ofr_touch *divide_cells(const struct ofr_copy *coarse, const struct ofr_copy *fine,
                                      struct ofr_touch *cells) {
  if (!cells)
    return NULL;
  struct ofr_touch *divided = new_cells(fine);
  for (const char *at = fine->range.start; at < fine->range.end; at++)
    divided[cell_of(fine, at)] = cells[cell_of(coarse, at)];
  free(cells);
  return divided;
}

static void fit_cells(struct ofr_copy *copy, struct ofr_range range) {
  int shift = __builtin_ctzl((uintptr_t)range.start | (uintptr_t)range.end);
  if (shift >= copy->cell_shift)
    return;
  const struct ofr_copy coarse = *copy;
  copy->cell_shift = shift;
  copy->writes = divide_cells(&coarse, copy, copy->writes);
  copy->reads = divide_cells(&coarse, copy, copy->reads);
}

struct ofr_access *ofr_last_writer(struct ofr_replay *replay, const struct ofr_copy *copy,
                                   const char *address) {
  return &replay->accesses.at[copy->writes[cell_of(copy, address)].access];
}

/* ---- Meetings ---- */

struct meeting {
  uint32_t access;
  bool writes;
  struct ofr_touch earlier;
  bool earlier_writes;
  bool is_update; /* each iteration reads the place and then writes it */
  char *address;
};

static void report_race(struct ofr_replay *replay, const struct meeting *meeting) {
  struct ofr_access *access = &replay->accesses.at[meeting->access];
  if (!ofr_is_first_at(replay, access, OFR_RACE))
    return;
  struct offramp_site place = ofr_place_of(replay, access);
  struct offramp_site other = ofr_place_of(replay, &replay->accesses.at[meeting->earlier.access]);
  /* One warning will do for both halves of an update. */
  (void)ofr_is_new_finding(OFR_RACE, &other, NULL);
  const char *remedy = "the loop is not independent";
  if (meeting->is_update)
    remedy = "it needs an atomic directive, or a reduction";
  else if (meeting->writes && meeting->earlier_writes)
    remedy = "it needs a private clause, or an atomic directive";
  struct ofr_element element = ofr_element_at(replay, meeting->address);
  ofr_report_finding(&place,
                     "race on %s: it is %s here, and %s at line %ld by another iteration of the "
                     "parallel loop at line %ld; %s",
                     element.name, meeting->writes ? "written" : "read",
                     meeting->earlier_writes ? "written" : "read", (long)other.line,
                     (long)rival_loop(replay, meeting->earlier)->line, remedy);
  free(element.name);
}

/* Only a plain write makes a race.  But unless both are mere sums, their order may show. */
static void meet(struct ofr_replay *replay, const struct meeting *meeting) {
  int64_t now = replay->accesses.at[meeting->access].how;
  int64_t earlier = replay->accesses.at[meeting->earlier.access].how;
  if ((meeting->writes && !(now & OFFRAMP_CHECK_ATOMIC)) ||
      (meeting->earlier_writes && !(earlier & OFFRAMP_CHECK_ATOMIC)))
    report_race(replay, meeting);
  else if (!(now & earlier & OFFRAMP_CHECK_ATOMIC) || ((now | earlier) & OFFRAMP_CHECK_ORDERED))
    replay->unrepeatable = "they may depend on the order of its atomic operations";
}

void ofr_touch_for_read(struct ofr_replay *replay, uint32_t access, struct ofr_copy *copy,
                        struct ofr_range range) {
  if (replay->loops.count == 0)
    return;
  fit_cells(copy, range);
  if (!copy->reads)
    copy->reads = new_cells(copy);
  for (size_t cell = cell_of(copy, range.start); cell <= cell_of(copy, range.end - 1); cell++) {
    struct ofr_touch *read = &copy->reads[cell];
    if (copy->writes && rival_loop(replay, copy->writes[cell]))
      meet(replay,
           &(struct meeting){access, false, copy->writes[cell], true,
                             read->access == access && read->time == copy->writes[cell].time,
                             range.start});
    /* A reader in an earlier iteration is the one that a write would have to know of. */
    if (!rival_loop(replay, *read))
      *read = (struct ofr_touch){replay->clock, access};
  }
}

/* Iterations that all store one value, as they do to set a flag, get the serial answer. */
void ofr_touch_for_write(struct ofr_replay *replay, uint32_t access, struct ofr_copy *copy,
                         struct ofr_range range, bool changes) {
  fit_cells(copy, range);
  if (!copy->writes)
    copy->writes = new_cells(copy);
  size_t first = cell_of(copy, range.start);
  replay->accesses.at[access].cells += copy->writes[first].access != access;
  for (size_t cell = first; cell <= cell_of(copy, range.end - 1); cell++) {
    struct ofr_touch write = copy->writes[cell];
    if (changes && rival_loop(replay, write))
      meet(replay, &(struct meeting){access, true, write, true, false, range.start});
    else if (changes && copy->reads && rival_loop(replay, copy->reads[cell]))
      meet(replay, &(struct meeting){access, true, copy->reads[cell], false, false, range.start});
    copy->writes[cell] = (struct ofr_touch){replay->clock, access};
  }
}
