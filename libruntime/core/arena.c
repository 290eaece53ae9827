/* Records of one size, packed together.
   SPDX-License-Identifier: MIT */
#include "core/arena.h"
#include <stdlib.h>

enum { LINE_BYTES = 64, FIRST_CHUNK_BYTES = 8 << 10, LARGEST_CHUNK_BYTES = 2 << 20 };

struct ofr_link {
  struct ofr_link *next;
};

static void push(struct ofr_link **list, void *memory) {
  struct ofr_link *link = memory;
  link->next = *list;
  *list = link;
}

static void *pop(struct ofr_link **list) {
  struct ofr_link *link = *list;
  *list = link->next;
  return link;
}

static void add_chunk(struct ofr_arena *arena) {
  size_t bytes = OFR_MIN(OFR_MAX(arena->total_bytes, FIRST_CHUNK_BYTES), LARGEST_CHUNK_BYTES);
  char *chunk = ofr_must_exist(ofr_try_pages(bytes));
  push(&arena->chunks, chunk);
  arena->unused = (struct ofr_range){chunk + LINE_BYTES, chunk + bytes};
  arena->total_bytes += bytes;
}

void *ofr_arena_take(struct ofr_arena *arena, size_t bytes) {
  if (arena->spare)
    return pop(&arena->spare);
  bytes = OFR_ROUND_UP(bytes, LINE_BYTES);
  if (ofr_bytes(arena->unused) < bytes)
    add_chunk(arena);
  arena->unused.start += bytes;
  return arena->unused.start - bytes;
}

void ofr_arena_give(struct ofr_arena *arena, void *record) {
  push(&arena->spare, record);
}

void ofr_arena_clear(struct ofr_arena *arena) {
  while (arena->chunks)
    free(pop(&arena->chunks));
  *arena = (struct ofr_arena){0};
}
