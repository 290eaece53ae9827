/* Copies and fills of plain bytes, in queue order.
   SPDX-License-Identifier: MIT */
#include "core/linger.h"
#include "report/timing.h"
#include <stdlib.h>
#include <string.h>

static struct ofr_timed *start_timing(enum ofr_event_kind work, struct ofr_queue *queue,
                                      const struct ofr_task *task, size_t bytes) {
  return OFR_START_TIMING(task->site, queue, .variable = task->name, .bytes = bytes, .work = work);
}

static void end_transfer(const struct ofr_queue *queue, const struct ofr_task *task,
                         struct ofr_timed *timed, ofr_error error) {
  ofr_check(queue->device, task->site, error);
  if (timed)
    ofr_stop_timing(timed);
}

static void perform_upload(struct ofr_queue *queue, const struct ofr_task *task) {
  struct ofr_timed *timed = start_timing(OFR_EVENT_UPLOAD, queue, task, task->bytes);
  end_transfer(queue, task, timed,
               queue->device->backend->upload(queue->handle, task->to, task->from, task->bytes,
                                              task->flags));
}

static void perform_upload_of_copy(struct ofr_queue *queue, const struct ofr_task *task) {
  perform_upload(queue, task);
  free((void *)task->from);
}

static void perform_download(struct ofr_queue *queue, const struct ofr_task *task) {
  struct ofr_timed *timed = start_timing(OFR_EVENT_DOWNLOAD, queue, task, task->bytes);
  end_transfer(queue, task, timed,
               queue->device->backend->download(queue->handle, task->to, task->from, task->bytes,
                                                task->flags));
}

static void perform_scatter(struct ofr_queue *queue, const struct ofr_task *task) {
  const struct ofr_part *parts = task->from, *last = &parts[task->bytes - 1];
  size_t span = (size_t)((const char *)last->from - (const char *)parts->from) + last->bytes;
  struct ofr_timed *timed = start_timing(OFR_EVENT_DOWNLOAD, queue, task, span);
  end_transfer(queue, task, timed,
               queue->device->backend->scatter(queue->handle, parts, task->bytes));
}

static void perform_copy(struct ofr_queue *queue, const struct ofr_task *task) {
  ofr_check(queue->device, task->site,
            queue->device->backend->copy(queue->handle, task->to, task->from, task->bytes));
}

static void perform_fill(struct ofr_queue *queue, const struct ofr_task *task) {
  ofr_check(queue->device, task->site,
            queue->device->backend->fill(queue->handle, task->to, (unsigned char)task->flags,
                                         task->bytes));
}

/* A construct's downloads come after its last line. */
static struct ofr_event *begin_transfer(struct ofr_event *event, enum ofr_event_kind kind,
                                        struct ofr_queue *queue, struct ofr_part part,
                                        const char *name, const struct offramp_site *site) {
  bool is_upload = kind == OFR_EVENT_UPLOAD;
  *event = (struct ofr_event){kind,
                              site,
                              queue,
                              .line = is_upload ? site->line : site->last_line,
                              .variable = name,
                              .host = is_upload ? (char *)part.from : part.to,
                              .address = is_upload ? part.to : (char *)part.from,
                              .bytes = part.bytes};
  return ofr_begin(event);
}

/* Reports the rest of the block as the transfer of a PART of the variable NAME, if there is one. */
#define REPORT_TRANSFER(kind, queue, part, name, site)                                             \
  struct ofr_event event,                                                                          \
      *span __attribute__((cleanup(ofr_end_if_begun), unused)) =                                   \
          ofr_heard(kind) && (name) ? begin_transfer(&event, kind, queue, part, name, site) : NULL

void ofr_note_upload(struct ofr_queue *queue, struct ofr_part part, const char *name,
                     const struct offramp_site *site) {
  REPORT_TRANSFER(OFR_EVENT_UPLOAD, queue, part, name, site);
}

void ofr_note_download(struct ofr_queue *queue, struct ofr_part part, const char *name,
                       const struct offramp_site *site) {
  REPORT_TRANSFER(OFR_EVENT_DOWNLOAD, queue, part, name, site);
}

static bool may_write(struct ofr_queue *queue, struct ofr_range host, uint64_t *stamp) {
  if (queue->download_count == 0)
    return false;
  bool found = false;
  pthread_mutex_lock(&queue->guard);
  for (int i = 0; i < queue->download_count && !found; i++)
    found = ofr_overlap(queue->downloads[i], host);
  *stamp = queue->last_download_at;
  pthread_mutex_unlock(&queue->guard);
  return found;
}

static bool is_settled(const struct ofr_device *device, struct ofr_range host) {
  uint64_t stamp;
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next)
    if (may_write(queue, host, &stamp))
      return false;
  return true;
}

/* A copy that is large, or that reads what a download will write, does best when a thread sees it
   through, so an async one goes to the queue's thread.  But a stream that the program holds must
   have all its work when the call returns. */
static void submit_transfer(struct ofr_queue *queue, struct ofr_task task, bool has_to_wait) {
  bool by_thread = ofr_is_async(queue) && (has_to_wait || task.bytes > OFR_SMALL_COPY_BYTES) &&
                   !queue->exposed && !ofr_is_in_task(queue);
  if (by_thread || !ofr_is_async(queue))
    task.flags |= OFR_COPY_AWAITED;
  if (by_thread)
    ofr_defer(queue, &task);
  else
    ofr_submit(queue, &task);
}

void ofr_upload(struct ofr_queue *queue, void *to, const void *host, size_t bytes, bool capture,
                const char *name, const struct offramp_site *site) {
  REPORT_TRANSFER(OFR_EVENT_UPLOAD, queue, ((struct ofr_part){to, host, bytes}), name, site);
  if (bytes > OFR_LINGERING_BYTES)
    ofr_stop_lingering();
  capture |= ofr_self.may_linger;
  bool settled = capture || is_settled(queue->device, ofr_range_of(host, bytes));
  unsigned flags = (capture ? OFR_COPY_CAPTURE : 0) | (settled ? OFR_COPY_SETTLED : 0);
  struct ofr_task task = {perform_upload, site, to, host, bytes, flags, .name = name};
  if (capture && ofr_is_async(queue)) {
    task.perform = perform_upload_of_copy;
    task.from = ofr_duplicate(host, bytes);
  }
  submit_transfer(queue, task, !settled);
}

/* Moves *AT to the next run of changed bytes, and returns its length.  Short gaps are bridged. */
static size_t next_change(const char *now, const char *before, size_t bytes, size_t *at) {
  enum { COMPARED_BYTES = 4096 };
  while (bytes - *at >= COMPARED_BYTES && memcmp(now + *at, before + *at, COMPARED_BYTES) == 0)
    *at += COMPARED_BYTES;
  while (*at < bytes && now[*at] == before[*at])
    ++*at;
  size_t end = *at;
  for (size_t i = *at; i < bytes && i - end < COMPARED_BYTES; i++)
    if (now[i] != before[i])
      end = i + 1;
  return end - *at;
}

bool ofr_upload_changes(struct ofr_queue *queue, char *to, const char *now, const char *before,
                        size_t bytes, const char *name, const struct offramp_site *site) {
  bool has_changed = false;
  for (size_t at = 0, length; (length = next_change(now, before, bytes, &at)) > 0; at += length) {
    ofr_upload(queue, to + at, now + at, length, false, name, site);
    has_changed = true;
  }
  return has_changed;
}

/* When the list is full its last range grows, which can only cause a needless wait. */
static void track_download(struct ofr_queue *queue, struct ofr_range host) {
  pthread_mutex_lock(&queue->guard);
  int count = queue->download_count, at = 0;
  while (at < count && !ofr_covers(queue->downloads[at], host))
    at++;
  if (at == OFR_TRACKED_DOWNLOADS) {
    queue->downloads[at - 1] = ofr_hull(queue->downloads[at - 1], host);
  } else if (at == count) {
    queue->downloads[at] = host;
    queue->download_count = count + 1;
  }
  queue->last_download_at = ofr_stamp(queue->device);
  pthread_mutex_unlock(&queue->guard);
}

void ofr_download(struct ofr_queue *queue, void *host, const void *from, size_t bytes,
                  const char *name, const struct offramp_site *site) {
  REPORT_TRANSFER(OFR_EVENT_DOWNLOAD, queue, ((struct ofr_part){host, from, bytes}), name, site);
  ofr_stop_lingering();
  submit_transfer(queue, (struct ofr_task){perform_download, site, host, from, bytes, .name = name},
                  false);
  if (name)
    track_download(queue, ofr_range_of(host, bytes));
}

void ofr_scatter(struct ofr_queue *queue, const struct ofr_part *parts, size_t count,
                 const struct offramp_site *site) {
  ofr_stop_lingering();
  ofr_perform(queue, &(struct ofr_task){perform_scatter, site, .from = parts, .bytes = count});
  for (size_t i = 0; i < count; i++)
    track_download(queue, ofr_range_of(parts[i].to, parts[i].bytes));
}

void ofr_fetch(struct ofr_queue *queue, void *buffer, const void *from, size_t bytes,
               const struct offramp_site *site) {
  ofr_download(queue, buffer, from, bytes, NULL, site);
  ofr_wait(queue, site);
}

static void perform_download_of_changes(struct ofr_queue *queue, const struct ofr_task *task) {
  enum { CHUNK_BYTES = 4 << 20 };
  char *buffer = ofr_resize(NULL, OFR_MIN(task->bytes, CHUNK_BYTES), 1);
  for (size_t at = 0; at < task->bytes; at += CHUNK_BYTES) {
    size_t bytes = OFR_MIN(task->bytes - at, CHUNK_BYTES);
    char *host = (char *)task->to + at;
    ofr_fetch(queue, buffer, (const char *)task->from + at, bytes, task->site);
    if (memcmp(host, buffer, bytes) != 0)
      memcpy(host, buffer, bytes);
  }
  free(buffer);
}

void ofr_download_changes(struct ofr_queue *queue, void *host, const void *from, size_t bytes,
                          const char *name, const struct offramp_site *site) {
  REPORT_TRANSFER(OFR_EVENT_DOWNLOAD, queue, ((struct ofr_part){host, from, bytes}), name, site);
  struct ofr_task task = {perform_download_of_changes, site, host, from, .bytes = bytes};
  ofr_submit_blocking(queue, &task);
  if (ofr_is_async(queue))
    track_download(queue, ofr_range_of(host, bytes));
}

bool ofr_follow_downloads(struct ofr_queue *queue, struct ofr_range host,
                          const struct offramp_site *site) {
  bool settled = true;
  uint64_t stamp;
  for (struct ofr_queue *other = queue->device->queues.newest; other; other = other->next)
    if (may_write(other, host, &stamp)) {
      ofr_follow(queue, other, stamp, site);
      settled = false;
    }
  return settled;
}

void ofr_copy(struct ofr_queue *queue, void *to, const void *from, size_t bytes,
              const struct offramp_site *site) {
  ofr_submit(queue, &(struct ofr_task){perform_copy, site, to, from, .bytes = bytes});
}

void ofr_fill(struct ofr_queue *queue, void *to, unsigned char value, size_t bytes,
              const struct offramp_site *site) {
  ofr_submit(queue, &(struct ofr_task){perform_fill, site, to, .bytes = bytes, .flags = value});
}

void ofr_poison(struct ofr_queue *queue, void *to, size_t bytes, const struct offramp_site *site) {
  if (queue->device->backend->poisons || ofr_compares)
    ofr_fill(queue, to, OFR_POISON, bytes, site);
}
