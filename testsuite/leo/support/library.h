/* What classes.cc finds in another file.
   SPDX-License-Identifier: MIT */
#ifndef LIBRARY_H
#define LIBRARY_H

#pragma offload_attribute(push, target(mic))
#include <vector>

extern int scale, history[];
int scaled(int value);

struct shape {
  virtual ~shape();
  virtual int area() const = 0;
};
shape *new_square(int side);

template <class T> struct summer { T sum(const std::vector<T> &values); };
#pragma offload_attribute(pop)

int apply(int (*function)(int), int value);

#endif
