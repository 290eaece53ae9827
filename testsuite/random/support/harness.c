/* Runs random programs, and prints a digest of each one's data: PROGRAM [ROUNDS [FIRST [LAST]]].
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "harness.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_ARRAYS = 512, GUARD_BYTES = 64, GUARD = 0xa5, BUSY_SECONDS = 40, SECONDS = 1200 };

struct element_type {
  size_t bytes;
  void (*fill)(void *values, long count, enum filling filling);
  void (*show)(const void *values, long count);
};

static struct array {
  const struct element_type *type;
  char *memory, *allocation;
  long count;
} arrays[MOST_ARRAYS];
static int array_count, this_round;
static u64 state, digest;
static bool shows_values;

static u32 draw(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

static int small(bool is_signed) {
  return is_signed ? (int)((u64)draw() * 15 >> 32) - 7 : (int)(draw() >> 29);
}

static void mix(u64 bits) {
  digest = (digest << 7 | digest >> 57) * 0x9e3779b97f4a7c15U + bits;
}

/* All NaNs are one value, since devices differ in their signs and payloads. */
static void mix_real(double value) {
  u64 bits = 1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  mix(bits);
  if (shows_values)
    printf("%.17g\n", isnan(value) ? NAN : value);
}

static void mix_whole(i128 value) {
  mix((u64)value ^ (u64)(value >> 64) << 1);
  if (shows_values)
    printf("%ld\n", (long)value);
}

#define MIX(x) _Generic(x, f32 : mix_real, f64 : mix_real, f80 : mix_real, default : mix_whole)(x)

#define DEFINE_TYPE(tag, type, fill_one, show_one)                                                 \
  static void fill_##tag(void *values, long count, enum filling filling) {                         \
    (void)filling;                                                                                 \
    for (type *x = values; count--; x++)                                                           \
      fill_one;                                                                                    \
  }                                                                                                \
  static void show_##tag(const void *values, long count) {                                         \
    for (const type *x = values; count--; x++)                                                     \
      show_one;                                                                                    \
  }                                                                                                \
  const struct element_type tag##_type = {sizeof(type), fill_##tag, show_##tag};

#define DEFINE_NUMBER(type)                                                                        \
  DEFINE_TYPE(type, type,                                                                          \
              *x = filling == ANY     ? (type)draw()                                               \
                   : filling == TRUTH ? (type)(draw() >> 31)                                       \
                                      : (type)small((type)-1 < 1),                                 \
              MIX(*x))
ELEMENT_TYPES(DEFINE_NUMBER)
DEFINE_TYPE(bool, bool, *x = draw() >> 31, MIX(*x))
DEFINE_TYPE(c64, c64, (__real__ *x = small(true), __imag__ *x = small(true)),
            (MIX(__real__ * x), MIX(__imag__ *x)))
DEFINE_TYPE(point, point, (x->x = small(true), x->y = small(true), x->z = small(true)),
            (MIX(x->x), MIX(x->y), MIX(x->z)))
DEFINE_TYPE(mixed, mixed,
            (x->weight = small(true), x->id = small(true), x->pair[0] = x->pair[1] = small(true),
             x->tag = small(false), x->low = small(false), x->high = small(true)),
            (MIX(x->weight), MIX(x->id), MIX(x->pair[0]), MIX(x->pair[1]), MIX(x->tag),
             mix_whole(x->low), mix_whole(x->high)))
DEFINE_TYPE(packed, packed, (x->tag = small(false), x->id = small(false), x->weight = small(true)),
            (MIX(x->tag), MIX(x->id), MIX(x->weight)))

static void shuffle(i32 *values, long count) {
  for (i32 i = 0; i < count; i++) {
    long other = draw() % (i + 1);
    values[i] = values[other];
    values[other] = i;
  }
}

/* A few, or all from some element on, as when a computation diverges. */
static void sow_nans(const struct element_type *type, void *values, long count) {
  bool diverges = draw() % 3 == 0;
  for (long i = draw() % 4 ? draw() % count : 0; i < count; i += diverges ? 1 : 1 + draw() % count)
    if (type == &f32_type)
      ((f32 *)values)[i] = NAN;
    else if (type == &f64_type)
      ((f64 *)values)[i] = NAN;
}

static struct array *new_array(size_t bytes) {
  assert(array_count < MOST_ARRAYS);
  struct array *entry = &arrays[array_count++];
  *entry = (struct array){.allocation = bytes ? malloc(bytes) : NULL};
  assert(entry->allocation || !bytes);
  return entry;
}

/* New arrays have guards at both ends, and some start off a vector's boundary. */
void *array(const struct element_type *type, void *memory, long count, enum filling filling) {
  size_t bytes = count * type->bytes;
  size_t skew = draw() % 4 ? 0 : type->bytes;
  struct array *entry = new_array(memory ? 0 : skew + bytes + 2L * GUARD_BYTES);
  if (!memory) {
    memory = entry->allocation + skew + GUARD_BYTES;
    memset((char *)memory - GUARD_BYTES, GUARD, GUARD_BYTES);
    memset((char *)memory + bytes, GUARD, GUARD_BYTES);
  }
  entry->type = type;
  entry->memory = memory;
  entry->count = count;
  type->fill(memory, count, filling);
  if (filling == PERMUTATION)
    shuffle(memory, count);
  if (filling == WITH_NANS && draw() % 3)
    sow_nans(type, memory, count);
  return memory;
}

void *rows(void *memory, long count, size_t row_bytes) {
  char **table = (char **)new_array(count * sizeof *table)->allocation;
  for (long row = 0; row < count; row++)
    table[row] = (char *)memory + (count - 1 - row) * row_bytes;
  return table;
}

void show(const struct element_type *type, const void *values, long count) {
  type->show(values, count);
}

void stir(const struct element_type *type, void *values, long count) {
  type->show(values, count);
  type->fill(values, count, SMALL);
}

int pick(int usual, int tiny, int large) {
  return (int[]){usual, tiny, large}[this_round];
}

static void show_and_free_arrays(void) {
  for (struct array *each = arrays; each < arrays + array_count; each++) {
    if (shows_values)
      printf("array %td\n", each - arrays);
    if (each->type)
      show(each->type, each->memory, each->count);
    if (each->type && each->allocation) {
      show(&u8_type, each->memory - GUARD_BYTES, GUARD_BYTES);
      show(&u8_type, each->memory + each->count * each->type->bytes, GUARD_BYTES);
    }
    free(each->allocation);
  }
  array_count = 0;
}

/* A loaded machine is no reason to fail, so the tighter limit is on processor time. */
static void limit_time(void) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = BUSY_SECONDS}, NULL);
  alarm(SECONDS);
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 3;
  long first = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  long last = argc > 3 ? strtol(argv[3], NULL, 10) : INT64_MAX;
  shows_values = getenv("SHOW_VALUES");
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (const struct program *program = programs; program->run && program->seed <= last; program++) {
    for (this_round = 0; program->seed >= first && this_round < rounds; this_round++) {
      limit_time();
      state = program->seed * 3 + this_round;
      digest = 0;
      program->run();
      show_and_free_arrays();
      printf("result %ld %d %016lx\n", program->seed, this_round, digest);
    }
  }
}
