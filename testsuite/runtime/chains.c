/* Directives that follow each other without a wait keep their order and their own data.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices separate } */
#include "check.h"

enum { N = 5000, STEPS = 40, LONG_RUN = 5000 };
static unsigned data[N], expected[N];

static void host_data_changes_at_once(void) {
  unsigned factor[2], term[3];
#pragma acc data copy(data) create(factor)
  for (unsigned step = 0; step < STEPS; step++) {
    factor[1] = 2 * step + 3;
#pragma acc update device(factor[1 : 1])
    factor[1] = 0;
    term[0] = term[1] = term[2] = step * step;
#pragma acc parallel loop copyin(term)
    for (int i = 0; i < N; i++)
      data[i] = data[i] * factor[1] + term[i % 3] + i;
    term[0] = term[1] = term[2] = 0;
  }
  for (unsigned step = 0; step < STEPS; step++)
    for (int i = 0; i < N; i++)
      expected[i] = expected[i] * (2 * step + 3) + step * step + i;
}

static void async_work_comes_after(void) {
#pragma acc data copy(data)
  for (unsigned step = 0; step < STEPS; step++) {
#pragma acc parallel loop wait(1)
    for (int i = 0; i < N; i++)
      data[i] += step;
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      data[i] *= 3;
  }
  for (unsigned step = 0; step < STEPS; step++)
    for (int i = 0; i < N; i++)
      expected[i] = (expected[i] + step) * 3;
}

static void host_runs_far_ahead(void) {
#pragma acc data copy(data)
  for (unsigned step = 0; step < LONG_RUN; step++) {
#pragma acc serial
    data[0] = data[0] * 5 + step;
  }
  for (unsigned step = 0; step < LONG_RUN; step++)
    expected[0] = expected[0] * 5 + step;
}

int main(void) {
  host_data_changes_at_once();
  async_work_comes_after();
  host_runs_far_ahead();
  for (int i = 0; i < N; i++)
    CHECK_EQUAL(data[i], expected[i]);
}
