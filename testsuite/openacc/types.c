/* Layouts, conversions and integer arithmetic are the host's on every device. */
/* { dg-oracle } */
#include "check.h"
#include <stdbool.h>
#include <string.h>

enum { N = 211 };

struct flags {
  unsigned kind : 3;
  int delta : 9;
  bool ready : 1;
  unsigned long wide : 40;
  char tag;
};

static void bit_fields(void) {
  static struct flags all[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    all[i].tag = i % 100;
    all[i].kind = i;
    all[i].delta = 100 - i;
    all[i].ready = i & 6;
    all[i].wide = 0x1234567891ul * i;
    if (all[i].kind == 3 && all[i].ready)
      all[i].delta += all[i].kind;
  }
  for (int i = 0; i < N; i++) {
    long fields[] = {all[i].kind, all[i].delta, all[i].ready, all[i].wide, all[i].tag};
    SHOW_ALL(long, fields);
  }
}

struct __attribute__((packed)) record {
  char tag;
  double value;
  short pair[2];
  int count;
};

struct body {
  float position[3];
  struct record record;
};

static void structs(void) {
  static struct body from[N], to[N];
  for (int i = 0; i < N; i++)
    from[i] = (struct body){{i, 2 * i, 3 * i}, {i % 100, i / 4.0, {i, -i}, i * i}};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    struct body copy = from[N - 1 - i];
    copy.position[i % 3] += 1;
    copy.record.pair[i % 2] *= 2;
    to[i] = i % 10 ? copy : (struct body){.record.count = 1};
    to[i].record.value += from[i].record.count;
  }
  for (int i = 0; i < N; i++) {
    struct record r = to[i].record;
    double fields[] = {r.tag, r.value, r.pair[0], r.pair[1], r.count};
    SHOW_ALL(double, fields);
    SHOW_ALL(float, to[i].position);
  }
}

static void reinterpreting(void) {
  static unsigned long out[N][4];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    union {
      float real;
      unsigned bits;
      unsigned char bytes[4];
    } word = {.real = i * 0.375f};
    out[i][0] = word.bits;
    word.bytes[i % 3] ^= 0x55;
    out[i][1] = word.bits;
    double real = -i / 8.0;
    memcpy(&out[i][2], &real, sizeof real);
    char text[12] = "offload";
    memset(text + 2, '-', i % 5);
    out[i][3] = text[i % 12] + "0123456789abcdef"[i % 16];
  }
  SHOW_ALL(unsigned long, out);
}

static void arithmetic(void) {
  static long in[N], out[N][16];
  FILL_ALL(long, in,
           (long)((unsigned long)random_bits() << 32 | random_bits()) >> random_below(60));
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    long x = in[i], *result = out[i];
    unsigned u = x;
    int divisor = i % 2 ? i : -i - 2, overflowed;
    *result++ = x / divisor;
    *result++ = (int)x % divisor;
    *result++ = u / (unsigned)divisor;
    *result++ = x >> i % 64;
    *result++ = (unsigned long)x >> i % 64;
    *result++ = u << i % 32 | u >> -i % 32u;
    *result++ = (signed char)x * (unsigned short)x;
    *result++ = (char)(x + 1) < 0;
    *result++ = (long)(float)(x / 4) - (long)(double)(unsigned long)(u * 3ul);
    *result++ = (int)((short)x / 7.0);
    *result++ = labs(x / 2) + abs((short)x);
    *result++ =
        __builtin_popcountl(x) + 100 * __builtin_clz(u | 1) + 10000 * __builtin_ctz(u | 256);
    *result++ = __builtin_bswap32(u);
    *result++ = __builtin_mul_overflow((int)x, divisor, &overflowed);
    *result++ = (unsigned long)x * 0x9e3779b97f4a7c15;
    *result = (bool)(x & 256) + (u > (unsigned)divisor) + ((int)u > divisor);
  }
  SHOW_ALL(long, out);
}

int main(void) {
  bit_fields();
  structs();
  reinterpreting();
  arithmetic();
}
