/* Copies between the program's memory and a device, by way of pinned chunks.
   SPDX-License-Identifier: MIT */
#include "device/staging.h"

#include "core/support.h"
#include "device/ranks.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
  LEAST_PIECE_BYTES = 256 << 10,
  MOST_THREADS = 12, /* enough to fill the bus; more only compete for memory */
};

struct transfer {
  struct ofr_stage *stage;
  bool upload;
  char *host, *device;
  size_t bytes;
};

/* Staged bytes lie this far past a DMA boundary, as their device copy does. */
static size_t skew(const void *address) {
  return (uintptr_t)address % OFR_DMA_ALIGNMENT;
}

/* Always the same number, because libgomp ends the threads that a smaller team leaves out. */
static int team_size(void) {
  int threads = ofr_host_threads();
  return OFR_MIN(threads, MOST_THREADS);
}

/* Pieces end at DMA boundaries, so the first is short by the transfer's skew. */
static size_t piece_count(struct transfer whole, size_t piece_bytes) {
  return OFR_ROUND_UP(skew(whole.device) + whole.bytes, piece_bytes) / piece_bytes;
}

static struct transfer piece_of(struct transfer whole, size_t piece_bytes, size_t index) {
  size_t start = index ? index * piece_bytes - skew(whole.device) : 0;
  size_t end = OFR_MIN((index + 1) * piece_bytes - skew(whole.device), whole.bytes);
  return (struct transfer){whole.stage, whole.upload, whole.host + start, whole.device + start,
                           end - start};
}

/* Queues the device's side of a transfer, with HOST for its other end. */
static int enqueue(struct transfer transfer, char *host) {
  const struct ofr_transport *transport = transfer.stage->pool->transport;
  void *queue = transfer.stage->queue;
  return transfer.upload ? transport->send(queue, transfer.device, host, transfer.bytes)
                         : transport->receive(queue, host, transfer.device, transfer.bytes);
}

static int finish(struct ofr_stage *stage) {
  return stage->pool->transport->finish(stage->queue);
}

/* With no chunk to be had, waiting on both sides is right for every kind of transfer. */
static int move_unstaged(struct transfer transfer) {
  int status = finish(transfer.stage);
  if (!status)
    status = enqueue(transfer, transfer.host);
  return status ? status : finish(transfer.stage);
}

/* ---- Large transfers that the caller sees through ---- */

static int move_piece(struct transfer piece) {
  struct ofr_pinned_pool *pool = piece.stage->pool;
  struct ofr_chunk *chunk = ofr_pinned_take(pool);
  if (!chunk)
    return move_unstaged(piece);
  char *staged = chunk->bytes + skew(piece.device);
  if (piece.upload)
    memcpy(staged, piece.host, piece.bytes);
  int status = enqueue(piece, staged);
  if (!status && piece.upload)
    return ofr_pinned_return_after(pool, chunk, piece.stage->queue);

  if (!status)
    status = pool->transport->place(piece.stage->queue, &chunk->fence);
  if (!status)
    status = pool->transport->await(pool->device, chunk->fence);
  if (!status)
    memcpy(piece.host, staged, piece.bytes);
  ofr_pinned_return_warm(pool, chunk);
  return status;
}

static int move_in_pieces(struct transfer whole) {
  int threads = team_size(), status = 0;
  /* Two pieces a thread at least, so that the bus works while the threads do.  A caller that is in
     a team already has the others for that, and each piece costs the bus some microseconds. */
  size_t share = omp_in_parallel() ? OFR_CHUNK_BYTES : whole.bytes / (2 * (size_t)threads) + 1;
  size_t piece_bytes = OFR_MIN(OFR_ROUND_UP(share, LEAST_PIECE_BYTES), OFR_CHUNK_BYTES);
  size_t count = piece_count(whole, piece_bytes);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 2)
  for (size_t index = 0; index < count; index++) {
    int result = move_piece(piece_of(whole, piece_bytes, index));
    if (result)
      __atomic_store_n(&status, result, __ATOMIC_RELAXED);
  }
  return status;
}

/* ---- Host copies that the queue itself makes ---- */

struct host_copies {
  size_t count;
  struct ofr_part parts[];
};

static void copy_on_host(struct ofr_part part) {
#pragma omp parallel for num_threads(team_size()) if (part.bytes > OFR_CHUNK_BYTES / 2)
  for (size_t at = 0; at < part.bytes; at += LEAST_PIECE_BYTES)
    memcpy((char *)part.to + at, (const char *)part.from + at,
           OFR_MIN(LEAST_PIECE_BYTES, part.bytes - at));
}

static void run_host_copies(void *data) {
  struct host_copies *copies = data;
  for (size_t i = 0; i < copies->count; i++)
    copy_on_host(copies->parts[i]);
  free(copies);
}

static int enqueue_host_copies(struct ofr_stage *stage, const struct ofr_part *parts,
                               size_t count) {
  struct host_copies *copies = ofr_allocate(sizeof *copies + count * sizeof *parts);
  copies->count = count;
  memcpy(copies->parts, parts, count * sizeof *parts);
  int status = stage->pool->transport->call(stage->queue, run_host_copies, copies);
  if (status)
    free(copies);
  return status;
}

/* ---- The queue's own chunk ---- */

int ofr_stage_wait(struct ofr_stage *stage) {
  int status = finish(stage);
  for (size_t i = 0; !status && i < stage->delivery_count; i++)
    memcpy(stage->deliveries[i].to, stage->deliveries[i].from, stage->deliveries[i].bytes);
  stage->delivery_count = 0;
  stage->writes_host = stage->computes = stage->follows_program = false;
  if (stage->chunk)
    ofr_pinned_return(stage->pool, stage->chunk);
  stage->chunk = NULL;
  return status;
}

/* Puts the deliveries ahead of whatever is queued next. */
static int hasten_deliveries(struct ofr_stage *stage) {
  size_t count = stage->delivery_count;
  if (!count)
    return 0;
  if (!stage->pool->transport->call)
    return ofr_stage_wait(stage);
  stage->delivery_count = 0;
  stage->writes_host = true;
  return enqueue_host_copies(stage, stage->deliveries, count);
}

static int give_up_chunk(struct ofr_stage *stage) {
  int status = hasten_deliveries(stage);
  struct ofr_chunk *chunk = stage->chunk;
  if (status || !chunk)
    return status;
  stage->chunk = NULL;
  return ofr_pinned_return_after(stage->pool, chunk, stage->queue);
}

/* Finds room for as much of TRANSFER as a chunk holds.  *ROOM is null if there is no chunk. */
static int find_room(struct transfer transfer, char **room) {
  struct ofr_stage *stage = transfer.stage;
  size_t bytes = OFR_MIN(OFR_ROUND_UP(skew(transfer.device) + transfer.bytes, OFR_DMA_ALIGNMENT),
                         OFR_CHUNK_BYTES);
  *room = NULL;
  if (stage->chunk && stage->used + bytes > OFR_CHUNK_BYTES) {
    int status = give_up_chunk(stage);
    if (status)
      return status;
  }
  if (!stage->chunk) {
    stage->chunk = ofr_pinned_take(stage->pool);
    stage->used = 0;
  }
  if (stage->chunk)
    *room = stage->chunk->bytes + stage->used;
  stage->used += bytes;
  return 0;
}

static int with_room(struct transfer transfer, int (*move)(struct transfer, char *room)) {
  char *room;
  int status = find_room(transfer, &room);
  if (status)
    return status;
  return room ? move(transfer, room) : move_unstaged(transfer);
}

static int send_now(struct transfer transfer, char *room) {
  return enqueue(transfer, memcpy(room + skew(transfer.device), transfer.host, transfer.bytes));
}

static void add_delivery(struct ofr_stage *stage, struct ofr_part part) {
  if (stage->delivery_count == stage->delivery_room) {
    stage->delivery_room = 2 * stage->delivery_room + 8;
    stage->deliveries =
        ofr_resize(stage->deliveries, stage->delivery_room, sizeof *stage->deliveries);
  }
  stage->deliveries[stage->delivery_count++] = part;
}

static int receive_for_delivery(struct transfer transfer, char *room) {
  char *staged = room + skew(transfer.device);
  add_delivery(transfer.stage, (struct ofr_part){transfer.host, staged, transfer.bytes});
  return enqueue(transfer, staged);
}

/* ---- Transfers that touch host memory in queue order ---- */

static int enqueue_host_copy(struct transfer piece, char *staged) {
  struct ofr_part part = piece.upload ? (struct ofr_part){staged, piece.host, piece.bytes}
                                      : (struct ofr_part){piece.host, staged, piece.bytes};
  return enqueue_host_copies(piece.stage, &part, 1);
}

/* Every step is in the queue, so all pieces can share the room and the caller never waits. */
static int move_by_calls(struct transfer whole, char *room) {
  int status = 0;
  for (size_t index = 0; !status && index < piece_count(whole, OFR_CHUNK_BYTES); index++) {
    struct transfer piece = piece_of(whole, OFR_CHUNK_BYTES, index);
    char *staged = room + skew(piece.device);
    status = piece.upload ? enqueue_host_copy(piece, staged) : enqueue(piece, staged);
    if (!status)
      status = piece.upload ? enqueue(piece, staged) : enqueue_host_copy(piece, staged);
  }
  return status;
}

static int move_in_queue_order(struct transfer transfer) {
  struct ofr_stage *stage = transfer.stage;
  int status = hasten_deliveries(stage);
  if (status)
    return status;
  if (stage->pool->transport->call) {
    status = with_room(transfer, move_by_calls);
  } else if (!stage->pool->wants_alignment || skew(transfer.host) == skew(transfer.device)) {
    status = enqueue(transfer, transfer.host);
  } else {
    return move_in_pieces(transfer);
  }
  stage->writes_host |= !transfer.upload;
  return status;
}

/* ---- Choosing the way ---- */

static bool has_host_writes(const struct ofr_stage *stage) {
  return stage->writes_host || stage->delivery_count > 0;
}

/* Behind a kernel the team would spin, holding chunks that other queues could use. */
static int move_awaited(struct transfer transfer) {
  struct ofr_stage *stage = transfer.stage;
  if (stage->pool->host_device)
    return move_in_queue_order(transfer);
  int status = stage->computes || has_host_writes(stage) ? ofr_stage_wait(stage) : 0;
  return status ? status : move_in_pieces(transfer);
}

int ofr_stage_upload(struct ofr_stage *stage, void *to, const void *host, size_t bytes,
                     unsigned flags) {
  struct transfer transfer = {stage, true, (char *)host, to, bytes};
  bool small = bytes <= OFR_SMALL_COPY_BYTES, awaited = flags & OFR_COPY_AWAITED;
  if (flags & OFR_COPY_CAPTURE)
    return small ? with_room(transfer, send_now) : move_in_pieces(transfer);
  bool may_change = stage->follows_program || (stage->lent && !awaited) ||
                    (has_host_writes(stage) && !(flags & OFR_COPY_SETTLED));
  if (may_change && !awaited && stage->pool->transport->call)
    return move_in_queue_order(transfer);
  /* An OpenCL driver may read the host when the copy is queued, as NVIDIA's does. */
  int status = may_change ? ofr_stage_wait(stage) : 0;
  if (status)
    return status;
  if (small)
    return with_room(transfer, send_now);
  return awaited ? move_awaited(transfer) : move_in_queue_order(transfer);
}

/* A call in the queue costs a GPU some 40 microseconds, so a delivery is better where one can
   become a call when it has to. */
int ofr_stage_download(struct ofr_stage *stage, void *host, const void *from, size_t bytes,
                       unsigned flags) {
  struct transfer transfer = {stage, false, host, (char *)from, bytes};
  bool awaited = flags & OFR_COPY_AWAITED;
  if (bytes > OFR_SMALL_COPY_BYTES)
    return awaited ? move_awaited(transfer) : move_in_queue_order(transfer);
  bool may_deliver =
      awaited ? !stage->pool->host_device : stage->pool->transport->call && !stage->lent;
  return may_deliver ? with_room(transfer, receive_for_delivery) : move_in_queue_order(transfer);
}

int ofr_stage_scatter(struct ofr_stage *stage, const struct ofr_part *parts, size_t count) {
  char *start = (char *)parts[0].from, *room;
  const char *end = (const char *)parts[count - 1].from + parts[count - 1].bytes;
  struct transfer span = {stage, false, NULL, start, (size_t)(end - start)};
  int status = find_room(span, &room);
  if (!room) {
    for (size_t i = 0; !status && i < count; i++)
      status =
          ofr_stage_download(stage, parts[i].to, parts[i].from, parts[i].bytes, OFR_COPY_AWAITED);
    return status;
  }
  char *staged = room + skew(start);
  for (size_t i = 0; i < count; i++)
    add_delivery(stage,
                 (struct ofr_part){parts[i].to, staged + ((const char *)parts[i].from - start),
                                   parts[i].bytes});
  return enqueue(span, staged);
}

int ofr_stage_join(struct ofr_stage *stage, struct ofr_stage *other) {
  int status = hasten_deliveries(other);
  stage->follows_program |= other->follows_program || other->lent;
  stage->writes_host |= other->writes_host || stage->follows_program;
  stage->computes |= other->computes;
  return status;
}

int ofr_stage_lend(struct ofr_stage *stage) {
  stage->lent = true;
  return hasten_deliveries(stage);
}

void ofr_stage_destroy(struct ofr_stage *stage) {
  if (stage->chunk)
    (void)ofr_stage_wait(stage);
  free(stage->deliveries);
}
