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

static inline void compare_arenas(const char *what) {
  if (!memcmp(arena, expected, used))
    return;
  size_t at = 0;
  while (arena[at] == expected[at])
    at++;
  fprintf(stderr, "%s: byte %zu of %zu differs\n", what, at, used);
  exit(EXIT_FAILURE);
}

/* AROUND is a directive for the second run, or nothing. */
#define COMPARE(call, what, around)                                                                \
  do {                                                                                             \
    memcpy(initial, arena, used);                                                                  \
    offload = 0, call;                                                                             \
    memcpy(expected, arena, used);                                                                 \
    memcpy(arena, initial, used);                                                                  \
    around offload = 1, call;                                                                      \
    compare_arenas(what);                                                                          \
  } while (0)

/* With the whole arena present.  Uses up what was carved. */
#define TWICE(call)                                                                                \
  do {                                                                                             \
    COMPARE(call, #call, _Pragma("acc data copy(arena[0:used])"));                                 \
    used = 0;                                                                                      \
  } while (0)
