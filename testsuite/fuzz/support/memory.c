/* Frees what the compiler's code, which never does so itself, allocated for one input.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "memory.h"

#include <stdlib.h>

static void **blocks;
static size_t count, capacity;

void *tracked_calloc(size_t elements, size_t element_bytes) {
  if (count == capacity) {
    capacity = 2 * capacity + 1024;
    blocks = reallocarray(blocks, capacity, sizeof *blocks);
    if (!blocks)
      abort();
  }
  return blocks[count++] = calloc(elements, element_bytes);
}

void free_tracked(void) {
  while (count)
    free(blocks[--count]);
}
