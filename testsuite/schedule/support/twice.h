/* Runs the same source as a region and as serial code, on equal data, and compares every byte.
   SPDX-License-Identifier: MIT

   All arrays are carved from one arena, so they can overlap or be misaligned at will, and a write
   outside them is seen.  Values are small integers, so no order of summation changes a result. */
#include "check.h"
#include <string.h>

enum { ARENA_BYTES = 3 << 20 };
static _Alignas(64) char arena[ARENA_BYTES], expected[ARENA_BYTES], initial[ARENA_BYTES];
static size_t used;
static int offload; /* for if(offload) */

/* SKEW elements past a 64-byte boundary. */
#define CARVE(type, count, skew)                                                                   \
  ({                                                                                               \
    type *carved = (type *)(arena + used) + (skew);                                                \
    used += (((count) + (skew)) * sizeof(type) + 127) / 64 * 64;                                   \
    CHECK(used <= ARENA_BYTES);                                                                    \
    FILL(at_, count, carved, (type)random_below(7));                                               \
    carved;                                                                                        \
  })

static inline void compare_arenas(int line) {
  for (size_t at = 0; at < used; at++)
    if (arena[at] != expected[at]) {
      fprintf(stderr, "line %d: byte %zu of %zu differs\n", line, at, used);
      exit(EXIT_FAILURE);
    }
}

/* Uses up what was carved. */
#define TWICE(call)                                                                                \
  do {                                                                                             \
    memcpy(initial, arena, used);                                                                  \
    offload = 0, call;                                                                             \
    memcpy(expected, arena, used);                                                                 \
    memcpy(arena, initial, used);                                                                  \
    _Pragma("acc data copy(arena[0:used])") offload = 1, call;                                     \
    compare_arenas(__LINE__);                                                                      \
    used = 0;                                                                                      \
  } while (0)
