/* Marked through its header, but for `apply`.
   SPDX-License-Identifier: MIT */
#include "library.h"

int scale = 2, history[4] = {5, 6, 7, 8};

int scaled(int value) {
  return value * scale;
}

shape::~shape() = default;

namespace {
__declspec(target(mic)) struct square : shape {
  int side;
  explicit square(int side) : side(side) {
  }
  int area() const override {
    return side * side * scale;
  }
};
} // namespace

shape *new_square(int side) {
  return new square(side);
}

template <class T> T summer<T>::sum(const std::vector<T> &values) {
  T total = 0;
  for (const T &value : values)
    total += value * scale;
  return total;
}
template struct summer<int>;

__attribute__((target(mic))) int apply(int (*function)(int), int value) {
  return function(value) + scale;
}
