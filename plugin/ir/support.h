/* Memory, text and growing arrays for the compiler's C code.
   SPDX-License-Identifier: GPL-3.0-or-later

   Both processes that use this live for one translation unit, so nothing is freed. */
#ifndef OFFRAMP_IR_SUPPORT_H
#define OFFRAMP_IR_SUPPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed memory, aligned for any type. */
void *ir_alloc(size_t bytes);
#define IR_NEW(type) ((type *)ir_alloc(sizeof(type)))

char *ir_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *ir_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
char *ir_copy_bytes(const char *bytes, size_t length); /* followed by a zero */

/* Continues the FNV-1a hash HASH over some more bytes. */
#define IR_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t ir_hash(uint64_t hash, const void *bytes, size_t length);

/* Reports a fault of the compiler itself, never of the user's program, and exits. */
void ir_internal_error(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* A growing array.  All zeros is the empty one. */
#define IR_VEC(type)                                                                               \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

/* Returns ITEMS, or a larger copy if it has no room past COUNT elements. */
void *ir_grow(void *items, size_t count, size_t *capacity, size_t item_bytes);

/* Appends to VEC, which is evaluated more than once. */
#define IR_PUSH(vec, ...)                                                                          \
  do {                                                                                             \
    __typeof__(*(vec).items) pushed_ = __VA_ARGS__;                                                \
    (vec).items = (__typeof__((vec).items))ir_grow((void *)(vec).items, (vec).count,               \
                                                   &(vec).capacity, sizeof(__typeof__(pushed_)));  \
    (vec).items[(vec).count++] = pushed_;                                                          \
  } while (0)

/* Declares NAME as each element of VEC, an array of pointers none of which is null.  VEC is
   evaluated once; `break` and `continue` work as in any loop. */
#define IR_EACH(name, vec) IR_EACH_AT(name, vec, name##_done)
#define IR_EACH_REVERSE(name, vec) IR_EACH_AT(name, vec, name##_vec.count - 1 - name##_done)

#define IR_EACH_AT(name, vec, index)                                                               \
  for (__typeof__(vec) name##_vec = (vec), *name##_once = &name##_vec; name##_once;                \
       name##_once = NULL)                                                                         \
    for (size_t name##_done = 0; name##_once; name##_once = NULL)                                  \
      for (__typeof__(*name##_vec.items) name;                                                     \
           name##_done < name##_vec.count && (name = name##_vec.items[index], 1); name##_done++)

#ifdef __cplusplus
}
#endif
#endif
