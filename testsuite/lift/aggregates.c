/* Bit-fields, unions, packed data, and aggregates that are copied and cleared. */
/* { dg-oracle } */
/* { dg-option-sets "-O0 -fno-builtin -fstack-reuse=none" "-O2 -D_FORTIFY_SOURCE=2" "-O1 -fsanitize=undefined" } */
#include "check.h"
#include <complex.h>
#include <stdbool.h>
#include <string.h>

enum { N = 150 };
static long out[N][6];

struct fields {
  char before;
  int small : 3;
  unsigned across : 13;
  bool flag : 1;
  unsigned char after;
  long wide : 41;
  unsigned long odd : 35;
};
struct __attribute__((packed)) packed {
  char tag;
  double value;
  int nibble : 5;
  unsigned long nine_bytes : 64;
};

static void bit_fields(void) {
  static struct fields f[N];
  static struct packed p[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    f[i].small = i;
    f[i].across = i * 977;
    f[i].flag = i % 3;
    f[i].wide = -1234567891L * i * i;
    f[i].odd = 0x7fffffff0UL + i;
    p[i] = (struct packed){i, i * 0.5, -i, 0xfedcba9876543210UL + i};
  }
  /* Neighbouring members belong to different iterations. */
#pragma acc parallel loop
  for (int k = 0; k < 3 * N; k++)
    if (k / N == 0)
      f[k % N].before = k;
    else if (k / N == 1)
      f[k % N].across += f[k % N].small;
    else
      f[k % N].after = k;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    out[i][0] = f[i].small + 10 * f[i].flag + 100 * f[i].across;
    out[i][1] = f[i].wide >> 3;
    out[i][2] = f[i].odd + f[i].odd; /* in 35 bits */
    out[i][3] = f[i].small == 2 && f[i].flag ? f[i].before : f[i].after;
    out[i][4] = p[i].tag + p[i].value * p[i].nibble;
    out[i][5] = p[i].nine_bytes;
  }
  SHOW_ALL(long, out);
  SHOW_ALL(unsigned char, f);
}

static void views(void) {
  static char wide[N][17];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    union {
      double real;
      long bits;
      float halves[2];
      unsigned char bytes[8];
      float complex pair;
    } u = {.real = i * 1.7};
    out[i][0] = u.bits;
    out[i][1] = u.bytes[i % 8];
    u.halves[i & 1] = i;
    out[i][2] = u.bits;
    u.pair = CMPLXF(i, 2);
    out[i][3] = u.bits;
    float single = i / 3.0F;
    int pattern;
    memcpy(&pattern, &single, sizeof pattern);
    out[i][4] = pattern;
    memcpy(wide[i] + 1, out[i], 16);
  }
  SHOW_ALL(char, wide);
  SHOW_ALL(long, out);
}

static void locals(int width) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    struct {
      short items[5];
      double weight;
    } box = {{i, 2, 3}, 0.5}, none = {0}, copy = i % 4 ? box : none;
    box.items[i % 5] = 9;
    out[i][0] = copy.items[i % 5] + 10 * copy.weight + 1000 * box.items[0];

    char text[12] = "a%b\\\"";
    int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
    text[i % 3] += primes[i % 20];
    out[i][2] = text[i % 12] + 1000 * "\0\xff tail"[i % 8];

    int row[width], *literal = (int[]){i, -i};
    memset(row, 0, sizeof row);
    for (int k = 0; k < i; k++)
      row[k % width] += literal[k & 1] + k;
    out[i][3] = row[i % width];

    volatile int kept = 0;
    int history[3];
    for (int k = 0; k < 9; k++) {
      volatile int fresh = k;
      history[k % 3] = k < 3 ? i : history[k % 3] * 2 + fresh;
      if (k == 8)
        out[i][4] = history[i % 3] + kept;
      kept += fresh;
    }
  }
  SHOW_ALL(long, out);
}

int main(void) {
  bit_fields();
  views();
  locals(7);
}
