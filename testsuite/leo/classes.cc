/* Regions in C++: templates, members, lambdas, the STL, and calls into another file.
   SPDX-License-Identifier: MIT */
/* { dg-devices emulator } */
/* { dg-any-warning "rules out" } */
/* { dg-options -fopenmp } */
/* { dg-additional-sources support/library.cc } */
#include "check.h"
#include "support/library.h"
#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>

__declspec(target(mic)) static int bias = 1;

__declspec(target(mic)) static int biased(int value) {
  return value + bias;
}

__declspec(target(mic)) template <class T> T twice(T value) {
  static T calls = T(bias);
  return 2 * value + calls++;
}

static void other_file() {
  int got = 0, (*chosen)(int) = scaled;
  scale = history[2] = bias = 1000;
#pragma offload target(mic) nocopy(history)
  got = scaled(10) + history[2];
  CHECK_EQUAL(got, 27);
#pragma offload target(mic)
  got = apply(biased, 10) * 100 + chosen(4);
  CHECK_EQUAL(got, 1308);
#pragma offload target(mic)
  {
    shape *square = new_square(3);
    got = square->area() * 100 + summer<int>().sum({1, 2, 3});
    delete square;
  }
  CHECK_EQUAL(got, 1812);
}

template <class T, int N> static void in_template(T (&values)[N], const T &amount, T &result) {
#pragma offload target(mic : N) in(amount)
#pragma omp parallel for reduction(+ : result)
  for (int i = 0; i < N; i++)
    result += values[i] += amount;
}

class buffer {
public:
  explicit buffer(int count) : count(count), data(new float[count]()) {
#pragma offload_transfer target(mic) in(data : length(count) free_if(0))
  }
  ~buffer() {
#pragma offload_transfer target(mic) nocopy(data : free_if(1))
    delete[] data;
  }
  buffer(const buffer &) = delete;
  buffer &operator=(const buffer &) = delete;

  void add(float amount) {
#pragma offload target(mic) in(data : length(0) alloc_if(0) free_if(0))
    {
      for (int i = 0; i < count; i++)
        data[i] += amount;
      note();
    }
  }
  float last() const {
    float value = 0;
#pragma offload target(mic) nocopy(data)
    value = data[count - 1];
    return value + data[count - 1];
  }
  void count_in_parallel() {
#pragma offload target(mic)
#pragma omp parallel num_threads(3) firstprivate(count)
#pragma omp for reduction(+ : calls)
    for (int i = 0; i < count; i++)
      calls += i;
  }
  int calls = 0;

private:
  int count;
  float *data;
  void note() {
    calls++;
  }
};

#pragma offload_attribute(push, target(mic))
static std::string greeting = std::string(40, 'x') + "!";
static std::map<int, int> squares = {{2, 4}, {3, 9}};
static const double root = std::sqrt(double(greeting.size() + 8));
#pragma offload_attribute(pop)

static void library() {
  int got = 0;
  CHECK_EQUAL(twice(1), 1002);
#pragma offload target(mic)
  got = twice(1) * 10 + twice(1);
  CHECK(got == 34 || got == 43);

  greeting.clear();
  squares.clear();
#pragma offload target(mic) nocopy(greeting, squares, root)
  {
    std::vector<int> values = {3, 1, 2};
    std::sort(values.begin(), values.end(), [](int a, int b) { return a * bias < b * bias; });
    squares[4] = 16;
    try {
      got = squares.at(values[0]);
    } catch (const std::out_of_range &) {
      got = int(greeting.size()) * 100 + squares[3] + int(root) * 10;
    }
  }
  CHECK_EQUAL(got, 4179);
  CHECK(squares.empty());
}

struct named {
  virtual int letters() const {
    return 0;
  }
  int length = 5;
};

struct label : named, shape {
  int area() const override {
    return length * bias;
  }
};

/* The host's bias is no longer 1. */
static void indirect_calls() {
  int got = 0;
#pragma offload target(mic)
  {
    label text;
    shape *volatile second_base = &text;
    std::thread([&] { got = second_base->area() + 10 * biased(0); }).join();
  }
  CHECK_EQUAL(got, 15);
}

static void in_lambda() {
  std::vector<double> values(4, 1.5);
  double *p = values.data(), sum = 0;
  const int count = 4;
  [&] {
#pragma offload target(mic) inout(p : length(count))
    for (int i = 0; i < count; i++)
      sum += p[i]++;
  }();
  CHECK(sum == 6 && values[3] == 2.5);
}

int main() {
  other_file();
  long values[3] = {1, 2, 3}, result = 0;
  in_template(values, 10L, result);
  CHECK(result == 36 && values[2] == 13);
  buffer numbers(10);
  numbers.add(2);
  numbers.add(3);
  CHECK(numbers.last() == 5 && numbers.calls == 2);
  numbers.count_in_parallel();
  CHECK_EQUAL(numbers.calls, 47);
  indirect_calls();
  in_lambda();
  library();
  return 0;
}
