// Base classes, member pointers, the standard library and statics of inlined functions.
/* { dg-oracle } */
#include "check.h"
#include <algorithm>
#include <array>
#include <complex>
#include <numeric>
#include <tuple>

enum { N = 140 };
static long out[N][6];

struct base {
  long wide;
  char narrow;
  base(int value) : wide(value), narrow(value) {
  }
};
struct derived : base {
  char in_padding;
  derived(int value) : base(value), in_padding(7) {
  }
};

static int median(int a, int b, int c) {
  static const int weights[] = {3, 1, 4, 1, 5};
  std::array<int, 3> values = {a, b, c};
  for (int pass = 0; pass < 2; pass++)
    for (size_t k = 0; k + 1 < values.size(); k++)
      if (values.at(k + 1) < values[k])
        std::swap(values[k], values[k + 1]);
  return values[1] * weights[a % 5] + std::accumulate(values.begin(), values.end(), 0);
}

int main() {
  static derived *const none = nullptr;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    derived pair[2] = {i, 2 * i};
    pair[i & 1].in_padding = 9;
    static_cast<base &>(pair[i & 1]) = pair[!(i & 1)];
    char derived::*member = i % 3 ? &derived::in_padding : &derived::narrow;
    out[i][1] = pair[i & 1].*member + 1000 * pair[0].wide + (pair == none);

    out[i][2] = median(i, i * 7 % 31, 100 - i);
    int low, high;
    std::tie(low, high) = std::minmax({i % 9, i % 5, 4});
    out[i][3] = low + 10 * high;
    std::complex<double> z(i % 4 * 3, i % 4 * 4);
    out[i][4] = std::lround(std::abs(z * z) + std::norm(z / std::complex<double>(0, 1)));
    out[i][5] = std::lround(100 * std::exp(std::polar(1.0, i * 0.1)).imag());
  }
  SHOW_ALL(long, out);
}
