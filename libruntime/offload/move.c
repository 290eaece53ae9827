/* The copies of a LEO directive, between slices of any shape.
   SPDX-License-Identifier: MIT */
#include "offload/job.h"
#include <stdlib.h>
#include <string.h>

enum {
  MOST_DIMENSIONS = 17,
  /* An automatic variable up to this size is read when its directive is issued. */
  CAPTURED_BYTES = 64 << 10,
  /* A copy costs as much as moving about this many bytes. */
  BYTES_WORTH_A_COPY = 16 << 10,
};

/* A slice, as equal runs of bytes. */
struct shape {
  char *start;
  size_t run_bytes, span;
  int64_t rank;
  struct offramp_dimension outer[MOST_DIMENSIONS];
};

static void read_shape(struct shape *shape, const struct offramp_map *map) {
  shape->start = map->start;
  shape->span = (size_t)map->bytes;
  shape->rank = map->rank;
  shape->run_bytes = map->rank ? (size_t)map->dimensions[map->rank - 1].stride : shape->span;
  while (shape->rank > 0 && (size_t)map->dimensions[shape->rank - 1].stride == shape->run_bytes)
    shape->run_bytes *= (size_t)map->dimensions[--shape->rank].length;
  for (int64_t i = 0; i < shape->rank; i++)
    shape->outer[i] = map->dimensions[i];
}

size_t ofr_payload(const struct offramp_map *map) {
  size_t bytes = (size_t)(map->rank ? map->dimensions[map->rank - 1].stride : map->bytes);
  for (int64_t i = 0; i < map->rank; i++)
    bytes *= (size_t)map->dimensions[i].length;
  return bytes;
}

/* From byte number DONE of the slice to the end of its run. */
static struct ofr_range run_at(const struct shape *shape, size_t done) {
  size_t index = done / shape->run_bytes, offset = done % shape->run_bytes;
  char *start = shape->start + offset;
  for (int64_t i = shape->rank; i-- > 0; index /= (size_t)shape->outer[i].length)
    start += index % (size_t)shape->outer[i].length * (size_t)shape->outer[i].stride;
  return ofr_range_of(start, shape->run_bytes - offset);
}

struct transfer {
  struct shape card, host; /* both in host addresses */
  size_t bytes;
  bool is_upload;
  ptrdiff_t shift;
};

/* The next bytes that are in one piece on both sides. */
static struct ofr_range next_run(const struct transfer *transfer, size_t done, char **host) {
  struct ofr_range card = run_at(&transfer->card, done), other = run_at(&transfer->host, done);
  *host = other.start;
  size_t bytes = OFR_MIN(ofr_bytes(card), ofr_bytes(other));
  return ofr_range_of(card.start, OFR_MIN(bytes, transfer->bytes - done));
}

/* ---- Many short runs travel as the whole of their span ---- */

static void perform_gathered(struct ofr_queue *queue, const struct ofr_task *task) {
  struct transfer *transfer = task->to;
  char *first = transfer->card.start, *image = ofr_resize(NULL, transfer->card.span, 1), *host;
  if (!transfer->is_upload || transfer->card.span > transfer->bytes)
    ofr_fetch(queue, image, first + transfer->shift, transfer->card.span, task->site);
  for (size_t done = 0; done < transfer->bytes;) {
    struct ofr_range run = next_run(transfer, done, &host);
    char *copy = image + (run.start - first);
    memcpy(transfer->is_upload ? copy : host, transfer->is_upload ? host : copy, ofr_bytes(run));
    done += ofr_bytes(run);
  }
  if (transfer->is_upload) {
    ofr_upload(queue, first + transfer->shift, image, transfer->card.span, false, NULL, task->site);
    ofr_wait(queue, task->site);
  }
  free(image);
  free(transfer);
}

static bool is_worth_gathering(const struct transfer *transfer) {
  size_t runs = transfer->bytes / OFR_MIN(transfer->card.run_bytes, transfer->host.run_bytes);
  return runs > 4 && transfer->card.span / runs < BYTES_WORTH_A_COPY;
}

static void gather(struct ofr_errand errand, const struct transfer *transfer, const char *name) {
  char *card = transfer->card.start + transfer->shift, *host = transfer->host.start;
  if (transfer->is_upload)
    ofr_note_upload(errand.queue, (struct ofr_part){card, host, transfer->bytes}, name,
                    errand.site);
  else
    ofr_note_download(errand.queue, (struct ofr_part){host, card, transfer->bytes}, name,
                      errand.site);
  const struct ofr_task task = {perform_gathered, errand.site,
                                .to = ofr_duplicate(transfer, sizeof *transfer)};
  ofr_submit_blocking(errand.queue, &task);
}

/* ---- One run ---- */

static void upload_run(struct ofr_job *job, const struct ofr_item *item, struct ofr_range run,
                       const char *host) {
  const char *name = item->map->name;
  if (ofr_is_in_small_instance(item)) {
    ofr_store(job->work, item->home, run, host, name);
    return;
  }
  struct ofr_errand errand = job->bulk;
  bool is_automatic = item->home && !item->home->origin;
  bool capture = ofr_is_async(errand.queue) && is_automatic && ofr_bytes(run) <= CAPTURED_BYTES;
  if (!capture)
    ofr_follow_downloads(errand.queue, ofr_range_of(host, ofr_bytes(run)), errand.site);
  ofr_upload(errand.queue, run.start + item->place->shift, host, ofr_bytes(run), capture, name,
             errand.site);
}

static void download_run(struct ofr_job *job, const struct ofr_item *item, struct ofr_range run,
                         char *host) {
  const char *name = item->map->name;
  struct ofr_errand errand = ofr_is_in_small_instance(item) ? job->work : job->bulk;
  if (item->home && ofr_recall(errand.card, item->home, run, host))
    return;
  if (item->home)
    ofr_require_memory(errand, item->home, name);
  bool may_be_read_only = item->host_side->flags & OFFRAMP_MAP_KEEP_UNCHANGED;
  (may_be_read_only ? ofr_download_changes : ofr_download)(
      errand.queue, host, run.start + item->place->shift, ofr_bytes(run), name, errand.site);
}

/* The part of ITEM's data that another clause has charge of, if OTHER is one.  Each side keeps its
   own value of a pointer that a clause follows. */
static struct ofr_range part_named_by(const struct ofr_item *item, const struct ofr_item *other) {
  if (ofr_has_term(other, OFFRAMP_TERM_TARGET) && other->map->pointer)
    return ofr_pointer_range(other->map->pointer);
  bool is_member = ofr_has_term(item, OFFRAMP_TERM_IMPLICIT) && other->home == item->home &&
                   !ofr_has_term(other, OFFRAMP_TERM_IMPLICIT);
  return is_member ? other->range : (struct ofr_range){NULL, NULL};
}

static void move_run(struct ofr_job *job, const struct ofr_item *item, bool is_upload,
                     struct ofr_range run, char *host) {
  if (ofr_bytes(run) == 0)
    return;
  OFR_EACH_ITEM(other, job) {
    struct ofr_range hole = ofr_common(part_named_by(item, other), run);
    if (ofr_bytes(hole) == 0 || item->host_side != item->map)
      continue;
    move_run(job, item, is_upload, (struct ofr_range){run.start, hole.start}, host);
    move_run(job, item, is_upload, (struct ofr_range){hole.end, run.end}, hole.end);
    return;
  }
  if (is_upload)
    upload_run(job, item, run, host);
  else
    download_run(job, item, run, host);
}

/* ---- Items ---- */

static void move_item(struct ofr_job *job, const struct ofr_item *item, bool is_upload) {
  struct transfer transfer;
  read_shape(&transfer.card, item->map);
  read_shape(&transfer.host, item->host_side);
  transfer.bytes = ofr_payload(is_upload ? item->host_side : item->map);
  transfer.is_upload = is_upload;
  transfer.shift = item->place->shift;
  *(is_upload ? &job->sent : &job->received) += transfer.bytes;
  ofr_trace(job->report, "[Var]", "%s  %s  %zu (bytes)", item->map->name,
            is_upload ? "CPU->MIC" : "MIC->CPU", transfer.bytes);
  if (transfer.bytes == 0)
    return;
  if (!ofr_is_in_small_instance(item) && is_worth_gathering(&transfer)) {
    gather(job->bulk, &transfer, item->map->name);
    return;
  }
  for (size_t done = 0; done < transfer.bytes;) {
    char *host;
    struct ofr_range run = next_run(&transfer, done, &host);
    move_run(job, item, is_upload, run, host);
    done += ofr_bytes(run);
  }
}

/* Writing back what cannot have changed could undo what the host does meanwhile. */
static bool is_unchanged(const struct ofr_item *item) {
  const struct ofr_static *origin = item->home ? item->home->origin : NULL;
  return ofr_has_term(item, OFFRAMP_TERM_IMPLICIT) && !ofr_has_term(item, OFFRAMP_TERM_CHANGED) &&
         origin && !(origin->flags & OFFRAMP_STATIC_WRITTEN);
}

void ofr_move_items(struct ofr_job *job, int64_t direction, bool are_small) {
  bool is_upload = direction == OFFRAMP_MAP_TO;
  OFR_EACH_ITEM(item, job) {
    if ((item->map->flags & direction) && item->place &&
        ofr_is_in_small_instance(item) == are_small && (is_upload || !is_unchanged(item)))
      move_item(job, item, is_upload);
  }
}
