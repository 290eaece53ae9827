/* Copies between the program's memory and a device, by way of pinned chunks.
   SPDX-License-Identifier: MIT */
#include "device/staging.h"

#include "device/device.h"
#include "device/ranks.h"
#include <stdlib.h>
#include <string.h>

enum {
  SMALL_BYTES = 128 << 10,
  LEAST_PIECE_BYTES = 256 << 10,
  MOST_THREADS = 8, /* enough to fill the bus; more only compete for memory */
};

struct transfer {
  struct ofr_stage *stage;
  bool upload;
  char *host, *device;
  size_t bytes;
};

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/* Staged bytes lie this far past a DMA boundary, as their device copy does. */
static size_t skew(const void *address) {
  return (uintptr_t)address % OFR_DMA_ALIGNMENT;
}

/* Always the same number, because libgomp ends the threads that a smaller team leaves out. */
static int team_size(void) {
  return (int)smaller(MOST_THREADS, (size_t)ofr_host_threads());
}

/* Pieces end at DMA boundaries, so the first is short by the transfer's skew. */
static size_t piece_count(struct transfer whole, size_t piece_bytes) {
  return round_up(skew(whole.device) + whole.bytes, piece_bytes) / piece_bytes;
}

static struct transfer piece_of(struct transfer whole, size_t piece_bytes, size_t index) {
  size_t start = index ? index * piece_bytes - skew(whole.device) : 0;
  size_t end = smaller((index + 1) * piece_bytes - skew(whole.device), whole.bytes);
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
  ofr_pinned_return(pool, chunk);
  return status;
}

static int move_in_pieces(struct transfer whole) {
  int threads = team_size(), status = 0;
  /* Two pieces a thread at least, so that the bus works while the threads do. */
  size_t share = whole.bytes / (2 * (size_t)threads) + 1;
  size_t piece_bytes = smaller(round_up(share, LEAST_PIECE_BYTES), OFR_CHUNK_BYTES);
  size_t count = piece_count(whole, piece_bytes);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 2)
  for (size_t index = 0; index < count; index++) {
    int result = move_piece(piece_of(whole, piece_bytes, index));
    if (result)
      __atomic_store_n(&status, result, __ATOMIC_RELAXED);
  }
  return status;
}

/* ---- The queue's own chunk ---- */

int ofr_stage_wait(struct ofr_stage *stage) {
  int status = finish(stage);
  for (size_t i = 0; !status && i < stage->delivery_count; i++)
    memcpy(stage->deliveries[i].to, stage->deliveries[i].from, stage->deliveries[i].bytes);
  stage->delivery_count = 0;
  stage->writes_host = false;
  if (stage->chunk)
    ofr_pinned_return(stage->pool, stage->chunk);
  stage->chunk = NULL;
  return status;
}

static int give_up_chunk(struct ofr_stage *stage) {
  if (stage->delivery_count)
    return ofr_stage_wait(stage);
  struct ofr_chunk *chunk = stage->chunk;
  stage->chunk = NULL;
  return ofr_pinned_return_after(stage->pool, chunk, stage->queue);
}

/* Finds room for as much of TRANSFER as a chunk holds, and has MOVE use it. */
static int with_room(struct transfer transfer, int (*move)(struct transfer, char *room)) {
  struct ofr_stage *stage = transfer.stage;
  size_t bytes =
      smaller(round_up(skew(transfer.device) + transfer.bytes, OFR_DMA_ALIGNMENT), OFR_CHUNK_BYTES);
  if (stage->chunk && stage->used + bytes > OFR_CHUNK_BYTES) {
    int status = give_up_chunk(stage);
    if (status)
      return status;
  }
  if (!stage->chunk) {
    stage->chunk = ofr_pinned_take(stage->pool);
    stage->used = 0;
  }
  if (!stage->chunk)
    return move_unstaged(transfer);
  char *room = stage->chunk->bytes + stage->used;
  stage->used += bytes;
  return move(transfer, room);
}

static int send_now(struct transfer transfer, char *room) {
  return enqueue(transfer, memcpy(room + skew(transfer.device), transfer.host, transfer.bytes));
}

static int receive_for_delivery(struct transfer transfer, char *room) {
  struct ofr_stage *stage = transfer.stage;
  if (stage->delivery_count == stage->delivery_room) {
    stage->delivery_room = 2 * stage->delivery_room + 8;
    stage->deliveries =
        ofr_resize(stage->deliveries, stage->delivery_room, sizeof *stage->deliveries);
  }
  char *staged = room + skew(transfer.device);
  stage->deliveries[stage->delivery_count++] =
      (struct ofr_host_copy){transfer.host, staged, transfer.bytes};
  return enqueue(transfer, staged);
}

/* ---- Transfers that touch host memory in queue order ---- */

static void run_host_copy(void *data) {
  struct ofr_host_copy *copy = data;
#pragma omp parallel for num_threads(team_size()) if (copy->bytes > OFR_CHUNK_BYTES / 2)
  for (size_t at = 0; at < copy->bytes; at += LEAST_PIECE_BYTES)
    memcpy((char *)copy->to + at, (const char *)copy->from + at,
           smaller(LEAST_PIECE_BYTES, copy->bytes - at));
  free(copy);
}

static int enqueue_host_copy(struct transfer piece, char *staged) {
  struct ofr_host_copy *copy = ofr_allocate(sizeof *copy);
  *copy = piece.upload ? (struct ofr_host_copy){staged, piece.host, piece.bytes}
                       : (struct ofr_host_copy){piece.host, staged, piece.bytes};
  int status = piece.stage->pool->transport->call(piece.stage->queue, run_host_copy, copy);
  if (status)
    free(copy);
  return status;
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
  int status;
  if (stage->pool->transport->call) {
    status = with_room(transfer, move_by_calls);
  } else if (!stage->pool->wants_alignment || skew(transfer.host) == skew(transfer.device)) {
    status = enqueue(transfer, transfer.host);
  } else {
    status = transfer.upload && stage->writes_host ? ofr_stage_wait(stage) : 0;
    return status ? status : move_in_pieces(transfer);
  }
  stage->writes_host |= !transfer.upload;
  return status;
}

/* ---- Choosing the way ---- */

int ofr_stage_upload(struct ofr_stage *stage, void *to, const void *host, size_t bytes,
                     unsigned flags) {
  struct transfer transfer = {stage, true, (char *)host, to, bytes};
  bool small = bytes <= SMALL_BYTES;
  if (flags & OFR_COPY_CAPTURE)
    return small ? with_room(transfer, send_now) : move_in_pieces(transfer);
  bool awaited = flags & OFR_COPY_AWAITED;
  if (stage->writes_host || (stage->lent && !awaited))
    return move_in_queue_order(transfer);
  if (small)
    return with_room(transfer, send_now);
  if (awaited && !stage->pool->host_device)
    return move_in_pieces(transfer);
  return move_in_queue_order(transfer);
}

int ofr_stage_download(struct ofr_stage *stage, void *host, const void *from, size_t bytes,
                       unsigned flags) {
  struct transfer transfer = {stage, false, host, (char *)from, bytes};
  if (!(flags & OFR_COPY_AWAITED) || stage->pool->host_device)
    return move_in_queue_order(transfer);
  return bytes <= SMALL_BYTES ? with_room(transfer, receive_for_delivery)
                              : move_in_pieces(transfer);
}

void ofr_stage_join(struct ofr_stage *stage, const struct ofr_stage *other) {
  stage->writes_host |= other->writes_host || other->lent;
}

void ofr_stage_destroy(struct ofr_stage *stage) {
  if (stage->chunk)
    (void)ofr_stage_wait(stage);
  free(stage->deliveries);
}
