/* Regions that do not fit the IR run on a host thread, against the device's data.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-fallback gpu } */
#include "check.h"
#include <algorithm>
#include <map>
#include <openacc.h>
#include <stdexcept>
#include <string>
#include <vector>

enum { N = 100 };

static int tally[4];
#pragma acc declare create(tally)
static int *weights;
static std::string journal;
static std::map<int, int> seen;

/* Spoils the host's copy, so that using it shows. */
static void spoil(int *data, int count) {
  if (acc_deviceptr(data) != data)
    std::fill_n(data, count, -1000);
}

static void reset_tally() {
  std::fill_n(tally, 4, 0);
#pragma acc update device(tally)
  spoil(tally, 4);
}

static int checked(int value) {
  if (value % 10 == 3) {
    tally[value % 4]++;
    throw std::runtime_error(std::to_string(value));
  }
  return value * weights[value];
}

static void exceptions() {
  int out[N];
  weights = new int[N];
  FILL(i, N, weights, 2);
#pragma acc enter data copyin(weights[:N])
  spoil(weights, N);
  reset_tally();
#pragma acc parallel loop copyout(out) /* { dg-warning "one host thread" } */
  for (int i = 0; i < N; i++)
    try {
      out[i] = checked(i);
    } catch (const std::exception &error) {
      out[i] = -std::stoi(error.what());
    }
#pragma acc update self(tally)
#pragma acc exit data delete(weights[:N])
  CHECK_EACH(i, N, out, i % 10 == 3 ? -i : 2 * i);
  CHECK_EACH(i, 4, tally, i % 2 ? 5 : 0);
  delete[] weights;
}

/* These objects point into themselves, so a copy of their bytes would not work. */
static void note(int value) {
  static std::vector<int> order(1, 7);
  static int calls;
  order.push_back(value);
  seen[value % 5] = (int)order.size() + ++calls;
  journal += std::to_string(value);
}

static void containers() {
  int data[N];
  FILL(i, N, data, i * 37 % N);
#pragma acc data copy(data)
  {
    spoil(data, N);
#pragma acc serial /* { dg-warning "one host thread" } */
    {
      std::vector<int> sorted(data, data + N);
      std::sort(sorted.begin(), sorted.end());
      for (int i = 0; i < N; i++)
        note(data[i] = sorted[i]);
    }
  }
  CHECK_EACH(i, N, data, i);
  note(0);
  CHECK_EQUAL(journal.size(), 10 + 90 * 2 + 1);
  CHECK(seen.size() == 5 && seen[0] == 2 * N + 3 && seen[4] == 2 * N + 1);
}

struct shape {
  virtual int sides() const = 0;
};

struct square : shape {
#pragma acc routine seq
  int sides() const override {
    return tally[0]++, 4;
  }
};

static void virtual_calls(const shape *any) {
  int sum = 0;
  reset_tally();
#pragma acc parallel loop reduction(+:sum) copyin(any[:1]) /* { dg-warning "virtual call" } */
  for (int i = 0; i < N; i++)
    sum += any->sides();
#pragma acc update self(tally)
  CHECK_EQUAL(sum, 4 * N);
  CHECK_EQUAL(tally[0], N);
}

int main() {
  exceptions();
  containers();
  square four;
  virtual_calls(&four);
}
