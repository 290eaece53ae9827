// Clauses and routines in templates, classes and lambdas.
/* { dg-devices separate } */
#include "check.h"
#include <algorithm>
#include <openacc.h>
#include <type_traits>
#include <vector>

enum { N = 8 };
static int limit = N, global[N];

#pragma acc routine seq
template <class T, class = std::enable_if_t<(sizeof(T) > 1)>> T twice(T x) {
  return 2 * x;
}

template <class T>
#pragma acc routine seq
T thrice(T x) {
  return 3 * x;
}

#pragma acc routine seq
extern "C" int negated(int x) {
  return -x;
}

#pragma acc routine seq
[[nodiscard]] static int same(int x) {
  return x;
}

namespace space {
int on_device(int x) {
  return x + 100;
}
int replaced(int x) {
  return x;
}
} // namespace space
#pragma acc routine(space::replaced) seq bind(on_device)

template <class T, int Size> struct table {
  static T shared[Size];
#pragma acc declare create(shared)
  static const int size = Size;
  T *values;
  void operator&() = delete;

#pragma acc routine seq
  T &operator[](int i) {
    return values[i];
  }
  explicit table(T *storage) : values(storage) {
#pragma acc enter data copyin(this) create(values[0:size])
  }
  ~table() {
#pragma acc exit data copyout(values[:size]) delete(this[0:1])
  }
  void fill() {
#pragma acc parallel loop present(this, values) copyin(size) vector_length(std::max <int>(Size, 32))
    for (int i = 0; i < size; i++)
      shared[i] = (*this)[i] = twice(T(i)) + thrice(T(i)) + negated(same(i));
#pragma acc update self(table<T, Size>::shared[0:::limit], shared)
  }
  T *device_values() {
    T *found = nullptr;
#pragma acc host_data use_device(values)
    found = values;
    return found;
  }
};
template <class T, int Size> T table<T, Size>::shared[Size];

template <class T> static void use_table() {
  T storage[N];
  {
    table<T, N> data(storage);
#pragma acc data present(data)
    data.fill();
    CHECK(data.device_values() == acc_deviceptr(storage));
  }
  CHECK_EACH(i, N, storage, 4 * i);
  CHECK_ARRAYS((table<T, N>::shared), storage, N);
}

template <class T, int Depth> static void declares(T (&array)[N]) {
#pragma acc declare copyout(array)
#pragma acc declare copyin(global[0:2])
  CHECK(acc_is_present(global, 2 * sizeof(int)));
#pragma acc parallel loop collapse(Depth) async(std::integral_constant <int, 3>())
  for (int i = 0; i < N; i++)
    array[i] = space::replaced(i);
#pragma acc wait
}

static void references(int *&pointer, int &scalar, std::vector<std::vector<int>> &rows) {
  void *seen[2];
#pragma acc data copyin(pointer[0:N], scalar, rows[1][2:3], rows[0].data()[0:rows[0].size()])
  {
    CHECK(acc_is_present(&rows[1][2], 3 * sizeof(int)) && !acc_is_present(&rows[1][1], 1));
    CHECK(acc_is_present(rows[0].data(), N * sizeof(int)));
#pragma acc host_data use_device(pointer, scalar)
    seen[0] = pointer, seen[1] = &scalar;
    CHECK(seen[0] == acc_deviceptr(pointer) && seen[1] == acc_deviceptr(&scalar));
  }
}

static void lambdas(int *p, int n) {
#pragma acc routine seq
  auto on_device = [](int x) { return x + 7; };
#pragma acc routine seq bind(on_device)
  auto on_host = [](int x) { return x; };
  auto generic = [&](auto value) {
#pragma acc parallel loop copyout(p[0:n])
    for (int i = 0; i < n; i++)
      p[i] = on_host(i) * value;
  };
  generic(2L);
  CHECK_EACH(i, n, p, on_device(i) * 2);
}

#pragma acc routine seq
auto bound_lambda = [](int x) { return x + 30; };
#pragma acc routine seq bind(bound_lambda)
static int function_to_lambda(int x) {
  return x;
}

static void binds_of_mixed_kinds() {
#pragma acc routine seq bind(space::on_device)
  auto lambda_to_function = [](int x) { return x; };
  int got[2];
#pragma acc serial copyout(got)
  got[0] = function_to_lambda(1), got[1] = lambda_to_function(2);
  CHECK(got[0] == 31 && got[1] == 102);
}

constexpr int triangle(int n) {
  int sum = 0;
#pragma acc loop seq
  for (int i = 1; i <= n; i++)
    sum += i;
  return sum;
}
static_assert(triangle(4) == 10, "a directive leaves a function constexpr");

int main() {
  use_table<int>();
  use_table<double>();

  int array[N], *pointer = array, scalar = 0;
  declares<int, 1>(array);
  CHECK_EACH(i, N, array, 100 + i);
  CHECK(!acc_is_present(global, 1));

  std::vector<std::vector<int>> rows(2, std::vector<int>(N));
  references(pointer, scalar, rows);
  lambdas(array, N);
  binds_of_mixed_kinds();
}
