/* Atomic updates lose nothing under contention, and captures hand out each value once. */
#include "check.h"

enum { N = 20011 };

static void updates(void) {
  int count = 1, down = 0, flipped = 5;
  unsigned product = 1, bits = 0, mask = -1, shifted = 1;
  long wide = 1L << 40;
  float single = 0.5f;
  double real = 0.25, halved = 1024;
  unsigned char bytes[4] = {1, 2, 3, 4};
  short halves[2] = {-5, 5};
#pragma acc parallel loop copy(count, down, flipped, product, bits, mask, shifted, wide, single, \
                               real, halved)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    count++;
#pragma acc atomic update
    down = down - 2;
#pragma acc atomic
    flipped = 7 - flipped;
#pragma acc atomic
    product *= 3;
#pragma acc atomic
    bits |= 1u << i % 20;
#pragma acc atomic
    mask = ~(1u << i % 20) & mask;
#pragma acc atomic
    wide += i;
#pragma acc atomic
    single += 1;
#pragma acc atomic
    real -= 0.5;
#pragma acc atomic
    bytes[i % 3] += 1;
#pragma acc atomic
    --halves[i % 2];
    if (i % 2000 == 0) {
#pragma acc atomic
      shifted <<= 1;
#pragma acc atomic
      halved /= 2;
    }
  }
  unsigned power = 1;
  for (int i = 0; i < N; i++)
    power *= 3;
  CHECK_EQUAL(count, N + 1);
  CHECK_EQUAL(down, -2 * N);
  CHECK_EQUAL(flipped, 2);
  CHECK_EQUAL(product, power);
  CHECK_EQUAL(bits, 0xfffff);
  CHECK_EQUAL(mask, 0xfff00000);
  CHECK_EQUAL(wide, (1L << 40) + N * (N - 1L) / 2);
  CHECK_EQUAL(single, N + 0.5);
  CHECK_EQUAL(real, 0.25 - 0.5 * N);
  CHECK_EACH(k, 4, bytes, (k + 1 + (k < 3 ? (N + 2 - k) / 3 : 0)) % 256);
  CHECK_EACH(k, 2, halves, 10 * k - 5 - (N + 1 - k) / 2);
  CHECK_EQUAL(shifted, 1 << 11);
  CHECK_EQUAL(halved, 0.5);
}

static void captures(void) {
  static int taken[4][N + 1];
  int before = 0, exchanged = N;
  long after = 0;
  double real = 0;
#pragma acc parallel loop copy(before, after, real, exchanged)
  for (int i = 0; i < N; i++) {
    int ticket;
    long wide_ticket;
    double real_ticket;
#pragma acc atomic capture
    ticket = before++;
    taken[0][ticket]++;
#pragma acc atomic capture
    {
      after += 1;
      wide_ticket = after;
    }
    taken[1][wide_ticket - 1]++;
#pragma acc atomic capture
    real_ticket = real += 0.5;
    taken[2][(int)(2 * real_ticket) - 1]++;
#pragma acc atomic capture
    {
      ticket = exchanged;
      exchanged = i;
    }
    taken[3][ticket]++;
  }
  taken[3][exchanged]++;
  for (int kind = 0; kind < 4; kind++)
    CHECK_EACH(i, N + 1, taken[kind], i < N || kind == 3);
}

/* Both halves of each value are equal, so a torn one shows. */
static void reads_and_writes(void) {
  unsigned long cell = 0;
  int torn = 0;
#pragma acc parallel loop copy(cell) reduction(+:torn)
  for (int i = 1; i < N; i++) {
    unsigned long seen;
#pragma acc atomic write
    cell = i * 0x100000001ul;
#pragma acc atomic read
    seen = cell;
    torn += seen == 0 || seen >> 32 != (seen & 0xffffffff);
  }
  CHECK_EQUAL(torn, 0);
  CHECK(cell != 0 && cell % 0x100000001ul == 0);
}

/* A few iterations that would queue for one location are left to one lane, and so keep their order. */
/* { dg-info "runs in order, since its atomics are on one location" } */
/* { dg-no-info "not countable" } */
static void short_contended_loop(void) {
  enum { ROWS = 300, TURNS = 6 };
  static unsigned powers[ROWS], seen[ROWS * TURNS];
  FILL(i, ROWS, powers, i);
#pragma acc parallel loop
  for (int i = 0; i < ROWS; i++)
#pragma acc loop
    for (int turn = 0; turn < TURNS; turn++) {
#pragma acc atomic capture
      seen[i * TURNS + turn] = powers[i] <<= 1;
    }
  CHECK_EACH(k, ROWS * TURNS, seen, k / TURNS << (k % TURNS + 1));
}

int main(void) {
  updates();
  captures();
  reads_and_writes();
  short_contended_loop();
}
