/* What pointers point to lies in counted blocks, and is copied whatever their counts.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
/* { dg-also-on emulator } */
#include "check.h"
#include <offload.h>

#define ALLOC alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define FREE alloc_if(0) free_if(1)
#define CARD target(MIC : 3)
#define SEND(p, n) in(p : length(n) REUSE)

enum { N = 100 };
static int host[N], other[N];
__declspec(target(mic)) int resident[N];

static int references(const void *p) {
  return _Offload_find_associated_mic_memory(3, p, NULL, NULL, NULL, NULL, NULL);
}

static int peek(const int *in, int length) {
  int out = 0;
#pragma offload CARD in(in : length(0) REUSE)out(out)
  out = in[length];
  return out;
}

static void counts(int *p) {
  FILL(i, N, p, i);
#pragma offload_transfer CARD in(p : length(N) ALLOC)
  p[5] = -5;
  CHECK_EQUAL(peek(p + 2, 3), 5);
#pragma offload_transfer CARD in(p : length(N), free_if(0))
  CHECK_EQUAL(references(p + 7), 2);
  CHECK_EQUAL(peek(p, 5), -5);
  p[0] = p[1] = 77;
  _Pragma("offload_transfer CARD SEND(p, 1)");
#pragma offload_transfer CARD out(p : length(N) FREE)
  CHECK(p[0] == 77 && p[1] == 1);
  CHECK_EQUAL(references(p), 1);
  for (int last = 0; last < 2; last++) {
#pragma offload_transfer CARD nocopy(p : alloc_if(0) free_if(last ? 1 : 0))
    CHECK_EQUAL(references(p), !last);
  }
}

static void shapes(int *p) {
  FILL(i, N, p, i);
#pragma offload CARD inout(p [10:5])
  for (int i = 10; i < 15; i++)
    p[i] += 100;
  CHECK_EACH(i, N, p, i + (i >= 10 && i < 15 ? 100 : 0));

  FILL(i, N, p, 0);
#pragma offload CARD out(p [1:33:3])
  for (int i = 0; i < 98; i++)
    p[i] = 1;
  CHECK_EACH(i, N, p, i % 3 == 1 && i < 98);

  int grid[6][8], sum = 0;
  FILL_ALL(int, grid, (int)at_);
#pragma offload CARD inout(grid [2:3] [0:2:4])
  for (int i = 2; i < 5; i++)
    grid[i][0] = grid[i][1] = -grid[i][4];
  CHECK(grid[2][0] == -20 && grid[4][0] == -36 && grid[3][1] == 25 && grid[5][0] == 40);

  FILL(i, N, p, i);
#pragma offload CARD in(p [50:10] : alloc(p [40:30]) free_if(0))
  sum = p[50] + p[59];
  CHECK_EQUAL(sum, 109);
  CHECK(!references(p) && references(p + 40) && references(p + 69) && !references(p + 70));
  CHECK_EQUAL(peek(p, 51), 51);
#pragma offload_transfer CARD nocopy(p : FREE)
  CHECK(!references(p + 40));
}

static void into(int *p, int *q) {
  int scalar = 0, results[3] = {0};
  FILL(i, N, p, i);
  FILL(i, N, q, -1);
#pragma offload_transfer CARD in(p [0:50:2] : into(q [10:50]) ALLOC)
  CHECK(!references(p) && references(q));
  for (int k = 0; k < 3; k++) {
#pragma offload CARD nocopy(q) out(scalar : into(results[k]))
    scalar = q[11 + k];
  }
  CHECK_EACH(k, 3, results, 2 * k + 2);
  CHECK_EQUAL(scalar, 0);
#pragma offload_transfer CARD out(q [10:20] : into(p [1:20:4]) FREE)
  CHECK_EACH(i, N, p, i % 4 == 1 && i < 80 ? i / 4 * 2 : i);
  CHECK_EACH(i, N, q, -1);

#pragma offload CARD in(p : length(2) into(q))
  scalar = q[0] + q[1] + 1;
  CHECK_EQUAL(scalar, 1);
}

static void kinds_of_pointer(int *p, int *q) {
  const char *text = "offload";
  void *opaque = p;
  int *none = NULL, *both[2] = {p, q}, *inside = resident + 4, got = 0, k = 1;
  uintptr_t address = 0;
  p[0] = 1;
  q[0] = 2;
#pragma offload CARD in(text)in(none : length(N))inout(p) out(q : length(N) align(1 << 20))
  {
    got = text[6] + (none == NULL) + (opaque != NULL);
    *p += 1;
    q[0] = 3;
    address = (uintptr_t)q;
  }
  CHECK(got == 'd' + 2 && p[0] == 2 && q[0] == 3);
  CHECK_EQUAL(address % (1 << 20), 0);

#pragma offload CARD inout(both[k] : length(N)) in(*p)
  both[k][0] += *p;
  CHECK(both[1] == q && q[0] == 5);

  resident[5] = 8;
#pragma offload_transfer CARD in(inside : length(2))
#pragma offload CARD nocopy(resident)
  got = resident[5];
  CHECK_EQUAL(got, 8);
}

#ifndef __cplusplus
static void rows(int n, int (*square)[n], int (*tall)[n]) {
#pragma offload CARD out(square : length(n *n)) out(tall : length(2 * n))
  square[n - 1][n - 1] = tall[2 * n - 1][n - 1] = 7;
  CHECK(square[n - 1][n - 1] == 7 && tall[2 * n - 1][n - 1] == 7);
  CHECK(square[n][0] == -1 && tall[2 * n][0] == -1);
}
#endif

static void status(int *p) {
  _Offload_status status = OFFLOAD_STATUS_INITIALIZER;
  double factor = 2;
#pragma offload CARD status(status) in(factor)inout(p : length(10))
  p[0] = (int)factor;
  CHECK(status.result == OFFLOAD_SUCCESS &&
        status.device_number == 3 % _Offload_number_of_devices());
  CHECK_EQUAL(status.data_sent, 48);
  CHECK_EQUAL(status.data_received, 40);

  char *huge = (char *)((uintptr_t)1 << 56); // NOLINT(performance-no-int-to-ptr)
#pragma offload_transfer CARD status(status) in(p                                                  \
                                                : length(N) ALLOC)nocopy(huge [0:1L << 55]         \
                                                                         : ALLOC)
  CHECK(status.result == OFFLOAD_OUT_OF_MEMORY && !references(p));
#pragma offload_transfer CARD status(status) if (0)
  CHECK(status.result == OFFLOAD_DISABLED);
}

int main(void) {
  counts(host);
  shapes(host);
  into(host, other);
  kinds_of_pointer(host, other);
  status(host);
#ifndef __cplusplus
  FILL(i, N, host, other[i] = -1);
  rows(4, (int(*)[4])host, (int(*)[4])other);
#endif
  return 0;
}
