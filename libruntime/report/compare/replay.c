/* Running a region's checked form: its loads and stores, and what it may not do.
   SPDX-License-Identifier: MIT */
#include "core/unit.h"
#include "report/compare/compare.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

void offramp_check_give_up(struct offramp_run *run, const char *why) {
  run->replay->gave_up = why;
  longjmp(run->replay->exit, 1);
}

void offramp_check_unrepeatable(struct offramp_run *run, const char *why) {
  run->replay->unrepeatable = why;
}

struct offramp_check_frame *offramp_check_frame(struct offramp_run *run) {
  return &run->replay->frame;
}

/* ---- Accesses and their findings ---- */

static uint32_t number_of_access(struct ofr_replay *replay, const char *file, int64_t how) {
  uint32_t *cached = &replay->cached_accesses[(uint64_t)how * 0x9E3779B97F4A7C15 >> 56];
  const struct ofr_access *list = replay->accesses.at;
  if (list[*cached].how == how && list[*cached].file == file)
    return *cached;
  for (*cached = 1; *cached < replay->accesses.count; ++*cached)
    if (list[*cached].how == how && list[*cached].file == file)
      return *cached;
  *OFR_APPEND(replay->accesses) = (struct ofr_access){file, .how = how};
  return *cached;
}

struct offramp_site ofr_place_of(const struct ofr_replay *replay, const struct ofr_access *access) {
  return (struct offramp_site){access->file, replay->run->region->site->function,
                               .line = access->how >> OFFRAMP_CHECK_LINE_SHIFT};
}

bool ofr_is_first_at(const struct ofr_replay *replay, struct ofr_access *access,
                     enum ofr_finding finding) {
  if (access->reported >> finding & 1)
    return false;
  access->reported |= 1U << finding;
  struct offramp_site place = ofr_place_of(replay, access);
  return ofr_is_new_finding(finding, &place, NULL);
}

/* From ofr_text. */
static const char *mapping_place(const struct ofr_history *history) {
  const struct offramp_site *site = history->site;
  if (!site->line)
    return ofr_text("the call of %s", site->function);
  return ofr_text("%s at %s:%ld", history->name, site->file, (long)site->line);
}

static void report_unwritten(const struct ofr_replay *replay, const struct ofr_access *access,
                             const struct ofr_history *history, char *address) {
  const char *remedy = ofr_is_offload(history->site)
                           ? "; use in or inout, not out or nocopy"
                           : "; use copy or copyin, not copyout or create";
  struct offramp_site place = ofr_place_of(replay, access);
  struct ofr_element element = ofr_element_at(replay, address);
  ofr_report_finding(&place,
                     "%s is read, but was never written on the device: %s gives it no value%s",
                     element.name, mapping_place(history), history->host ? remedy : "");
  free(element.name);
}

static void report_stale(const struct ofr_replay *replay, const struct ofr_access *access,
                         const struct ofr_history *history, char *address) {
  struct offramp_site place = ofr_place_of(replay, access);
  struct ofr_element element = ofr_element_at(replay, address);
  size_t bytes = ofr_access_bytes(access);
  char host[OFFRAMP_CHECK_SLOT_BYTES], type = ofr_type_of_access(access);
  ofr_read_carefully(host, history->host + (address - history->range.start), bytes);
  const char *values =
      bytes ? ofr_text(" from %s to %s", ofr_show_value(type, replay->frame.value, bytes).text,
                       ofr_show_value(type, host, bytes).text)
            : "";
  ofr_report_finding(
      &place, "%s is stale on the device: the host has changed it%s; %s is missing before line %ld",
      element.name, values, ofr_name_of_update(history->site),
      (long)replay->run->region->site->line);
  free(element.name);
}

static _Noreturn void stop_outside(struct ofr_replay *replay, struct ofr_access *access,
                                   char *address) {
  bool is_ours = !replay->device->backend->shares_memory && ofr_pool_find(replay->device, address);
  if (is_ours && ofr_is_first_at(replay, access, OFR_OUT_OF_BOUNDS)) {
    struct offramp_site place = ofr_place_of(replay, access);
    struct ofr_element element = ofr_element_at(replay, address);
    ofr_report_finding(&place, "%s is outside the data that is on the device", element.name);
    free(element.name);
  }
  replay->gave_up =
      is_ours ? "it goes outside its data" : "it uses memory that the host cannot copy";
  longjmp(replay->exit, 1);
}

/* ---- The code's own memory ---- */

bool ofr_is_own(const struct ofr_replay *replay, const char *address) {
  const struct ofr_range *own =
      replay->own_memory.root ? ofr_tree_above(&replay->own_memory, address) : NULL;
  return own && ofr_holds(*own, address);
}

/* Frames come and go on the stack, so those that overlap are joined. */
void offramp_check_private(struct offramp_run *run, char *address, int64_t bytes) {
  struct ofr_tree *own = &run->replay->own_memory;
  struct ofr_range range = ofr_range_of(address, (size_t)OFR_MAX(bytes, 1));
  for (struct ofr_range *known;
       (known = ofr_tree_above(own, range.start)) && ofr_overlap(*known, range);) {
    if (ofr_covers(*known, range))
      return;
    range = ofr_hull(range, *known);
    ofr_tree_remove(own, known->end);
    ofr_arena_give(&run->replay->records, known);
  }
  struct ofr_range *record = ofr_arena_take(&run->replay->records, OFR_REPLAY_RECORD_BYTES);
  *record = range;
  ofr_tree_put(own, range.end, record);
}

void *offramp_check_calloc(struct offramp_run *run, int64_t count, int64_t bytes) {
  char *memory = calloc((size_t)count, (size_t)bytes);
  if (memory) {
    offramp_check_private(run, memory, count * bytes);
    *OFR_APPEND(run->replay->allocations) = memory;
  }
  return memory;
}

/* What an earlier region allocated is for the device's run to free. */
void offramp_check_free(struct offramp_run *run, void *address) {
  struct ofr_replay *replay = run->replay;
  for (size_t i = replay->allocations.count; i-- > 0;)
    if (replay->allocations.at[i] == address) {
      replay->allocations.at[i] = replay->allocations.at[--replay->allocations.count];
      free(address);
      return;
    }
}

/* ---- Loads and stores ---- */

static struct ofr_copy *copy_for(struct ofr_replay *replay, uint32_t access, char *address) {
  if (replay->accesses.at[access].how & OFFRAMP_CHECK_VOLATILE)
    offramp_check_give_up(replay->run, "it uses volatile data");
  struct ofr_copy *copy = ofr_copy_at(replay, address);
  if (!copy)
    stop_outside(replay, &replay->accesses.at[access], address);
  return copy;
}

/* ALL has the marks that every byte has, and ANY those that some have. */
static void judge_read(struct ofr_replay *replay, struct ofr_access *access,
                       struct ofr_history *history, char *address, unsigned all, unsigned any) {
  if (access->how & OFFRAMP_CHECK_PUT_BACK)
    return;
  history->is_used |= (any & (OFR_MARK_RESULT | OFR_MARK_WRITTEN)) != 0;
  if ((all & OFR_MARK_UNWRITTEN) && ofr_is_first_at(replay, access, OFR_UNWRITTEN_READ))
    report_unwritten(replay, access, history, address);
  if ((any & (OFR_MARK_STALE | OFR_MARK_FOREIGN)) == OFR_MARK_STALE &&
      ofr_is_first_at(replay, access, OFR_STALE_READ))
    report_stale(replay, access, history, address);
}

static void read_bytes(struct ofr_replay *replay, uint32_t access, char *to,
                       struct ofr_range from) {
  if (ofr_is_own(replay, from.start)) {
    memcpy(to, from.start, ofr_bytes(from));
    return;
  }
  struct ofr_history *history = NULL;
  unsigned all = ~0U, any = 0;
  for (struct ofr_range part = from; part.start < from.end; part.start = part.end) {
    struct ofr_copy *copy = copy_for(replay, access, part.start);
    part.end = OFR_MIN(from.end, copy->range.end);
    ptrdiff_t offset = part.start - copy->range.start;
    memcpy(to + (part.start - from.start), copy->bytes + offset, ofr_bytes(part));
    ofr_touch_for_read(replay, access, copy, part);
    history = history ? history : copy->history;
    for (size_t i = 0; history && i < ofr_bytes(part); i++) {
      all &= copy->marks[offset + (ptrdiff_t)i];
      any |= copy->marks[offset + (ptrdiff_t)i];
    }
  }
  if (any)
    judge_read(replay, &replay->accesses.at[access], history, from.start, all, any);
}

static void write_bytes(struct ofr_replay *replay, uint32_t access, struct ofr_range to,
                        const char *from) {
  if (ofr_is_own(replay, to.start)) {
    memcpy(to.start, from, ofr_bytes(to));
    return;
  }
  for (struct ofr_range part = to; part.start < to.end; part.start = part.end) {
    struct ofr_copy *copy = copy_for(replay, access, part.start);
    part.end = OFR_MIN(to.end, copy->range.end);
    ptrdiff_t offset = part.start - copy->range.start;
    const char *value = from + (part.start - to.start);
    ofr_touch_for_write(replay, access, copy, part,
                        memcmp(copy->bytes + offset, value, ofr_bytes(part)) != 0);
    memcpy(copy->bytes + offset, value, ofr_bytes(part));
    memset(copy->marks + offset, OFR_MARK_WRITTEN, ofr_bytes(part));
    copy->marks[offset] |= part.start == to.start ? OFR_MARK_FIRST : 0;
  }
}

static void note_pointer(struct ofr_replay *replay, char *location) {
  char *value = ofr_load_pointer(replay->frame.value);
  if ((intptr_t)value <= 0 || ofr_is_own(replay, location))
    return;
  const struct ofr_loaded_pointer *known =
      ofr_tree_above(&replay->pointers, ofr_complement(value + 1));
  if (known && known->value == value)
    return;
  struct ofr_loaded_pointer *record = ofr_arena_take(&replay->records, OFR_REPLAY_RECORD_BYTES);
  *record = (struct ofr_loaded_pointer){value, location};
  ofr_tree_put(&replay->pointers, ofr_complement(value), record);
}

void offramp_check_load(struct offramp_run *run, const char *file, int64_t how, char *address) {
  struct ofr_replay *replay = run->replay;
  uint32_t access = number_of_access(replay, file, how);
  size_t bytes = ofr_access_bytes(&replay->accesses.at[access]);
  read_bytes(replay, access, replay->frame.value, ofr_range_of(address, bytes));
  if (how & OFFRAMP_CHECK_POINTER)
    note_pointer(replay, address);
  double magnitude =
      how & OFFRAMP_CHECK_FLOAT ? fabs((double)ofr_real_value(replay->frame.value, bytes)) : 0;
  if (magnitude > replay->largest_read && isfinite(magnitude))
    replay->largest_read = magnitude;
}

void offramp_check_store(struct offramp_run *run, const char *file, int64_t how, char *address) {
  struct ofr_replay *replay = run->replay;
  uint32_t access = number_of_access(replay, file, how);
  write_bytes(replay, access, ofr_range_of(address, ofr_access_bytes(&replay->accesses.at[access])),
              replay->frame.value);
}

static char *buffer_of(struct ofr_replay *replay, int64_t bytes) {
  return replay->buffer = ofr_resize(replay->buffer, (size_t)bytes, 1);
}

void offramp_check_copy(struct offramp_run *run, const char *file, int64_t how, char *to,
                        char *from, int64_t bytes) {
  struct ofr_replay *replay = run->replay;
  uint32_t access = number_of_access(replay, file, how);
  read_bytes(replay, access, buffer_of(replay, bytes), ofr_range_of(from, (size_t)bytes));
  write_bytes(replay, access, ofr_range_of(to, (size_t)bytes), replay->buffer);
}

void offramp_check_fill(struct offramp_run *run, const char *file, int64_t how, char *to,
                        int64_t byte, int64_t bytes) {
  struct ofr_replay *replay = run->replay;
  write_bytes(replay, number_of_access(replay, file, how), ofr_range_of(to, (size_t)bytes),
              memset(buffer_of(replay, bytes), (int)byte, (size_t)bytes));
}

/* ---- Running ---- */

void offramp_check_call(struct offramp_run *run, const char *name, void *slots) {
  struct ofr_replay *replay = run->replay;
  if (!replay->units)
    replay->units = ofr_linked_units(run->region->unit, NULL);
  for (const struct offramp_unit **unit = replay->units; *unit; unit++)
    for (size_t i = 0; (*unit)->exports && (*unit)->exports[i]; i++)
      if (!strcmp((*unit)->exports[i], name) && (*unit)->export_limits[i].checked)
        return (*unit)->export_limits[i].checked(run, slots);
  offramp_check_give_up(run, "it calls a routine that only runs as written");
}

static void run_checked_form(struct ofr_replay *replay) {
  if (!replay->run->region->checked)
    replay->gave_up = "it runs as written anyway";
  else if (!setjmp(replay->exit))
    replay->run->region->checked(replay->run, replay->record);
}

struct ofr_replay *ofr_replay(const struct ofr_event *event) {
  struct ofr_replay *replay = ofr_allocate(sizeof *replay);
  replay->run = event->run;
  replay->device = event->device;
  replay->plan = event->plan;
  replay->record = event->record;
  replay->shape = ofr_resolve_shape(event->run->region->shape, event->record);
  OFR_START(replay->allocations);
  OFR_START(replay->accesses);
  OFR_START(replay->loops);
  *OFR_APPEND(replay->accesses) = (struct ofr_access){0};
  ofr_self.run = event->run;
  event->run->replay = replay;
  run_checked_form(replay);
  ofr_self.run = NULL;
  return replay;
}

void ofr_free_replay(struct ofr_replay *replay) {
  replay->run->replay = NULL;
  ofr_free_copies(replay);
  for (size_t i = 0; i < replay->allocations.count; i++)
    free(replay->allocations.at[i]);
  ofr_tree_clear(&replay->own_memory);
  ofr_tree_clear(&replay->pointers);
  ofr_arena_clear(&replay->records);
  OFR_FINISH(replay->allocations);
  OFR_FINISH(replay->accesses);
  OFR_FINISH(replay->loops);
  free(replay->buffer);
  free(replay->shape);
  free((void *)replay->units);
  free(replay);
}
