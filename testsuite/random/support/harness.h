/* What random programs use to get their data and to show their results.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef __int128 i128;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;
typedef long double f80;
typedef _Complex double c64;

typedef struct {
  f32 x, y, z;
} point;

typedef struct {
  f64 weight;
  i32 id;
  i16 pair[2];
  u8 tag;
  unsigned low : 8;
  int high : 16;
} mixed;

typedef struct __attribute__((packed)) {
  u8 tag;
  u32 id;
  f64 weight;
} packed;

enum filling {
  SMALL,       /* whole numbers from -7 to 7, or from 0 */
  ANY,         /* of an unsigned type */
  PERMUTATION, /* of the array's own subscripts */
  TRUTH,       /* 0 or 1, which is all that a logical reduction gives back */
  WITH_NANS,
};

struct element_type;
#define ELEMENT_TYPES(F)                                                                           \
  F(i8) F(i16) F(i32) F(i64) F(i128) F(u8) F(u16) F(u32) F(u64) F(u128) F(f32) F(f64) F(f80)
#define DECLARE_TYPE(type) extern const struct element_type type##_type;
ELEMENT_TYPES(DECLARE_TYPE)
extern const struct element_type bool_type, c64_type, point_type, mixed_type, packed_type;

/* Fills MEMORY, or new memory if that is null.  Its final contents are part of the result. */
void *array(const struct element_type *type, void *memory, long count, enum filling filling);
void *rows(void *memory, long count, size_t row_bytes);
void show(const struct element_type *type, const void *values, long count);
/* Shows VALUES, and fills them anew. */
void stir(const struct element_type *type, void *values, long count);
/* The argument for the present round, hidden from the compiler. */
int pick(int usual, int tiny, int large);

#define ARRAY(type, count, filling) ((type *)array(&type##_type, NULL, count, filling))
#define ADOPT(type, memory, count, filling) array(&type##_type, memory, count, filling)
#define ROWS(type, memory, count, length) ((type **)rows(memory, count, (length) * sizeof(type)))
#define STIR(type, values, count) stir(&type##_type, values, count)
/* A copy, since taking a scalar's address changes how it is compiled. */
#define SHOW(type, scalar)                                                                         \
  do {                                                                                             \
    type copy = scalar;                                                                            \
    show(&type##_type, &copy, 1);                                                                  \
  } while (0)

struct program {
  long seed;
  void (*run)(void);
};
extern const struct program programs[];

#ifdef __cplusplus
}
#endif
