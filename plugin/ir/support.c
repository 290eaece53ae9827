/* Memory, text and growing arrays for the compiler's C code.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = _Alignof(max_align_t) };

/* AddressSanitizer sees only the ends of what calloc gave, so it gets no pool. */
#ifdef __SANITIZE_ADDRESS__
enum { POOLED_BELOW = 1 };
#else
enum { POOLED_BELOW = CHUNK_BYTES / 8 };
#endif

static char *allocate_zeros(size_t bytes) {
  char *memory = calloc(1, bytes);
  if (!memory)
    ir_internal_error("out of memory allocating %zu bytes", bytes);
  return memory;
}

void *ir_alloc(size_t bytes) {
  static char *next;
  static size_t left;
  if (bytes >= POOLED_BELOW)
    return allocate_zeros(bytes);
  bytes = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
  if (bytes > left) {
    next = allocate_zeros(CHUNK_BYTES);
    left = CHUNK_BYTES;
  }
  void *memory = next;
  next += bytes;
  left -= bytes;
  return memory;
}

char *ir_copy_bytes(const char *bytes, size_t length) {
  char *copy = ir_alloc(length + 1);
  if (length)
    memcpy(copy, bytes, length);
  return copy;
}

char *ir_vformat(const char *format, va_list args) {
  char *text;
  int length = vasprintf(&text, format, args);
  if (length < 0)
    ir_internal_error("out of memory formatting \"%s\"", format);
  char *copy = ir_copy_bytes(text, (size_t)length);
  free(text);
  return copy;
}

char *ir_format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = ir_vformat(format, args);
  va_end(args);
  return text;
}

void ir_internal_error(const char *format, ...) {
  va_list args;
  va_start(args, format);
  fputs("offramp: internal error: ", stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  va_end(args);
  exit(EXIT_FAILURE);
}

void *ir_grow(void *items, size_t count, size_t *capacity, size_t item_bytes) {
  if (count < *capacity)
    return items;
  *capacity = count < 2 ? 4 : 2 * count;
  void *larger = ir_alloc(*capacity * item_bytes);
  if (count)
    memcpy(larger, items, count * item_bytes);
  return larger;
}

uint64_t ir_hash(uint64_t hash, const void *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}
