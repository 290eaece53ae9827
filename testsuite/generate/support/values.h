/* Routines with each kind of parameter and result.
   SPDX-License-Identifier: GPL-3.0-or-later */
struct nothing {};

struct pair {
  float a, b;
};

struct large {
  double v[5];
};

struct counted {
  explicit counted(int value) : value(value), self(this) {
  }
  counted(const counted &other) : value(other.value + 1), self(this) {
  }
  int value;
  const counted *self;
};

#pragma acc routine seq
pair swapped(pair p, nothing, bool really);
#pragma acc routine seq
large doubled(large l, signed char extra);
#pragma acc routine seq
__complex__ float turned(__complex__ float z);
#pragma acc routine seq
counted copied(counted c);
#pragma acc routine seq
void bump(long long *value);
