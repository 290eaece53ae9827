// A loop template offloads whatever callable it is given.  A lambda that captures by value
// runs on the device with no routine directive, and a pointer it captured refers to the
// device copy of data that is present.  Small templates and std::max need no directive.
#include <algorithm>
#include <cstdio>
#include <vector>

template <typename Body> static void for_each_index(int first, int last, Body body) {
#pragma acc parallel loop
  for (int i = first; i < last; i++)
    body(i);
}

template <typename T, typename Term> static T sum_over(int count, Term term) {
  T sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < count; i++)
    sum += term(i);
  return sum;
}

template <typename T> static T squared(T x) {
  return x * x;
}

int main() {
  const int n = 900;
  std::vector<long> storage(n, -1);
  long *v = storage.data(), floor = 50, got = 0, want = 0;
  int bad = 0;

#pragma acc data copy(v[0:n])
  {
    for_each_index(1, n - 1, [=](int i) { v[i] = std::max(floor, squared<long>(i % 20)); });
    for (long add = 1; add <= 2; add++)
      for_each_index(0, n, [v, add](int i) { v[i] += add; });
    got = sum_over<long>(n, [=](int i) { return v[i] * (i & 3); });
  }

  for (int i = 0; i < n; i++) {
    long expect = 3 + (i == 0 || i == n - 1 ? -1 : std::max(50, (i % 20) * (i % 20)));
    bad += storage[i] != expect;
    want += expect * (i & 3);
  }
  bad += got != want;
  std::puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
