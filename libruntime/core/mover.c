/* Transfers between mappings and the host.
   SPDX-License-Identifier: MIT */
#include "core/mover.h"
#include <string.h>

/* New data up to this size is read when an async directive is reached, since it is often a closure
   or a struct of parameters whose frame is gone before the queue gets to it. */
enum { CAPTURED_BYTES = 64 << 10 };

static void write_into_pack(struct ofr_mover *mover, struct ofr_part part) {
  struct ofr_pack *pack = &mover->pack;
  size_t offset = (size_t)((char *)part.to - pack->block->address);
  ofr_note_upload(mover->queue, part, mover->name, mover->site);
  memcpy(pack->image + offset, part.from, part.bytes);
  pack->filled = OFR_MAX(pack->filled, offset + part.bytes);
}

static void send_parts(struct ofr_mover *mover) {
  if (mover->part_count > 0)
    ofr_scatter(mover->queue, mover->parts, mover->part_count, mover->site);
  mover->part_count = 0;
}

static bool continues_parts(const struct ofr_mover *mover, const char *device) {
  const struct ofr_part *last = &mover->parts[mover->part_count - 1];
  const char *start = mover->parts[0].from, *end = (const char *)last->from + last->bytes;
  return mover->part_count < OFR_BATCHED_PARTS && device >= end && device - start < OFR_SPAN_BYTES;
}

static void download(struct ofr_mover *mover, struct ofr_part part) {
  struct ofr_queue *queue = mover->queue;
  if (part.bytes > OFR_PART_BYTES || ofr_is_async(queue) || !queue->device->backend->scatter) {
    ofr_download(queue, part.to, part.from, part.bytes, mover->name, mover->site);
    return;
  }
  if (mover->part_count > 0 && !continues_parts(mover, part.from))
    send_parts(mover);
  ofr_note_download(queue, part, mover->name, mover->site);
  mover->parts[mover->part_count++] = part;
}

static void end_run(struct ofr_mover *mover) {
  size_t bytes = ofr_bytes(mover->host);
  if (bytes == 0)
    return;
  struct ofr_queue *queue = mover->queue;
  char *host = mover->host.start, *device = host + mover->shift;
  bool capture = false;
  switch (mover->move) {
  case OFR_FIRST_UPLOAD:
    if (mover->allocation == mover->pack.block) {
      write_into_pack(mover, (struct ofr_part){device, host, bytes});
      break;
    }
    capture = ofr_follow_downloads(queue, mover->host, mover->site) && ofr_is_async(queue) &&
              bytes <= CAPTURED_BYTES;
    __attribute__((fallthrough));
  case OFR_UPLOAD:
    ofr_upload(queue, device, host, bytes, capture, mover->name, mover->site);
    break;
  case OFR_DOWNLOAD:
    download(mover, (struct ofr_part){host, device, bytes});
    break;
  case OFR_DOWNLOAD_CHANGES:
    ofr_download_changes(queue, host, device, bytes, mover->name, mover->site);
    break;
  case OFR_WRITE_POINTERS:
    ofr_upload(queue, device, (void *)mover->pointers, bytes, true, NULL, mover->site);
    break;
  }
  mover->host.end = mover->host.start;
}

void ofr_flush(struct ofr_mover *mover) {
  end_run(mover);
  send_parts(mover);
}

static void add_run(struct ofr_mover *mover, enum ofr_move move, const struct ofr_mapping *mapping,
                    struct ofr_range run, const char *name) {
  if (ofr_bytes(run) == 0)
    return;
  const void *allocation = mapping->block ? (const void *)mapping->block : mapping;
  if (ofr_bytes(mover->host) > 0 && mover->host.end == run.start && mover->move == move &&
      mover->allocation == allocation && mover->shift == mapping->shift && mover->name == name) {
    mover->host.end = run.end;
    return;
  }
  end_run(mover);
  if (mover->part_count > 0 && (move != OFR_DOWNLOAD || allocation != mover->allocation))
    send_parts(mover);
  mover->move = move;
  mover->host = run;
  mover->shift = mapping->shift;
  mover->allocation = allocation;
  mover->name = name;
}

void ofr_move(struct ofr_mover *mover, enum ofr_move move, const struct ofr_mapping *mapping,
              struct ofr_range range, const char *name) {
  const struct ofr_table *table = &mover->queue->device->table;
  for (const struct ofr_attachment *attached;
       (attached = ofr_first_attachment(table, mapping, range));) {
    add_run(mover, move, mapping, (struct ofr_range){range.start, attached->location}, name);
    range.start = ofr_pointer_range(attached->location).end;
  }
  add_run(mover, move, mapping, range, name);
}

void ofr_write_pointer(struct ofr_mover *mover, const struct ofr_mapping *holder, void *location,
                       void *value) {
  if (ofr_bytes(mover->host) >= sizeof mover->pointers)
    ofr_flush(mover);
  add_run(mover, OFR_WRITE_POINTERS, holder, ofr_pointer_range(location), NULL);
  mover->pointers[ofr_bytes(mover->host) / sizeof value - 1] = value;
}
