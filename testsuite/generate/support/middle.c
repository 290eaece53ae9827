/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "routines.h"

static const int offsets[] = {0, 10, 20, 30};

int middle(int x) {
  return leaf(x) + offsets[x % 4];
}
