/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "values.h"

pair swapped(pair p, nothing, bool really) {
  return really ? pair{p.b, p.a} : p;
}

large doubled(large l, signed char extra) {
  for (double &value : l.v)
    value = 2 * value + extra;
  return l;
}

__complex__ float turned(__complex__ float z) {
  __complex__ float result;
  __real__ result = -__imag__ z;
  __imag__ result = __real__ z;
  return result;
}

counted copied(counted c) {
  return c;
}

void bump(long long *value) {
  ++*value;
}
