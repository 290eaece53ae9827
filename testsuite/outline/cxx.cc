// Regions in the places that only C++ has, and on the things that only C++ has.
// { dg-option-sets -O0 "-O2 -g" "-O2 -flto -flto-partition=one -fPIC" "-Og -g -std=c++20" "-O3 -std=c++11" }
#include "check.h"

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

namespace {

constexpr int n = 500;

struct Base {
  int offset = 3;
};

// With a virtual base, the constructor's body is compiled twice.
struct Filled : virtual Base {
  static const int step = 2;
  int values[n];
  long total = 0;

  Filled() {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      values[i] = step * i;
  }
  void add_up() {
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < n; i++)
      total += values[i];
  }
  void double_all() {
    [this] {
#pragma acc parallel loop
      for (int i = 0; i < n; i++)
        values[i] *= 2;
    }();
  }
};
struct Derived : Filled {};

void members() {
  Filled whole;
  Derived part;
  part.double_all();
  whole.add_up();
  CHECK_EACH(i, n, whole.values, 2 * i);
  CHECK_EACH(i, n, part.values, 4 * i);
  CHECK_EQUAL(whole.total, n * (n - 1));
}

template <typename T> void references(T (&array)[n], T *const &pointer, const T &factor, T &sum) {
#pragma acc parallel loop copyin(pointer[0:n]) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    array[i] = factor * pointer[i];
    sum += array[i];
  }
}

template <typename Body> void for_all(const Body &body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

void lambdas() {
  std::vector<double> storage(n);
  double *x = storage.data(), shift = 0.5, sum = 0, table[2] = {1, 2};
#pragma acc data copy(x[0:n])
  {
    for_all([&](int i) { x[i] = i + shift + table[i & 1]; });
    auto twice = [x](int i) { return 2 * x[i]; };
    for_all([=](int i) { x[i] = twice(i); });
    [&] {
#pragma acc parallel loop reduction(+ : sum)
      for (int i = 0; i < n; i++) {
        auto inner = [&] { return x[i] - 2 * shift; };
        sum += inner();
      }
    }();
  }
  CHECK_EACH(i, n, x, 2 * i + 3 + 2 * (i & 1));
  CHECK_EQUAL(sum, n * (n - 1) + 3 * n);
}

void ranges() {
  std::array<int, n> a;
  std::vector<int> v(n, 1);
  int *data = v.data(), largest = 0;
  FILL(i, n, a, i);
#pragma acc parallel loop
  for (int &each : a)
    each += 1;
  std::array<int, n>::iterator at;
#pragma acc parallel loop
  for (at = a.begin(); at != a.end(); ++at)
    largest = std::max(largest, *at);
  CHECK_EACH(i, n, a, i + 1);
  CHECK_EQUAL(largest, n);
#pragma acc parallel loop copy(data[0:n])
  for (size_t i = 0; i < v.size(); i++)
    data[i] += a[i];
  CHECK_EACH(i, n, v, i + 2);
}

// The variable is indexed at run time, so it stays in memory; each iteration needs its own.
void range_by_value() {
  std::array<std::array<int, 3>, n> rows;
  int out[n];
  FILL(i, n, rows, (std::array<int, 3>{{int(i), 0, 0}}));
#pragma acc parallel loop copyout(out)
  for (std::array<int, 3> row : rows) {
    row[1 + row[0] % 2] = 5;
    out[row[0]] = row[1] - row[2];
  }
  CHECK_EACH(i, n, out, i % 2 ? -5 : 5);
}

void complex_numbers() {
  std::complex<double> sum(1, 1), term, unit(0, 1);
#pragma acc parallel loop private(term) firstprivate(unit) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    term = unit;
    term *= i;
    sum += term + 1.0;
  }
  CHECK(sum == std::complex<double>(1 + n, 1 + n * (n - 1) / 2));
}

inline void never_called(int *a) {
#pragma acc kernels
  a[0] = 1;
}

int caught() {
  int value = 0;
  try {
#pragma acc kernels
    value = 7;
    throw 1;
  } catch (int) {
    return value;
  }
}

struct point {
  long x, y;
  point(long x = 0, long y = 0) : x(x), y(y) {
  }
  point(const point &other) : x(other.x), y(other.y) {
  }
  point &operator=(const point &) = default;
};

void private_objects_and_swaps(long *&from, long *to) {
  point origin(1, 2), here;
#pragma acc kernels copy(from[0:n], to[0:n])
  {
#pragma acc loop independent private(here)
    for (int i = 0; i < n; i++) {
      here = point(i, from[i]);
      to[i] = here.x + here.y;
    }
    std::swap(from, to);
  }
#pragma acc parallel loop firstprivate(origin)
  for (int i = 0; i < n; i++)
    from[i] += origin.y;
}

} // namespace

int main() {
  members();
  long in[n], out[n], sum = 1;
  FILL(i, n, in, i);
  references<long>(out, in, 3, sum);
  CHECK_EACH(i, n, out, 3 * i);
  CHECK_EQUAL(sum, 1 + 3 * n * (n - 1) / 2);
  long *newest = in;
  private_objects_and_swaps(newest, out);
  CHECK(newest == out);
  CHECK_EACH(i, n, out, 2 * i + 2);
  lambdas();
  ranges();
  range_by_value();
  complex_numbers();
  CHECK_EQUAL(caught(), 7);
}
