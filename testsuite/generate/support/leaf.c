/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "routines.h"

static int scale;
#pragma acc declare create(scale)

void set_scale(int value) {
  scale = value;
#pragma acc update device(scale)
}

void spoil_scale(void) {
  scale = -1000;
}

int leaf(int x) {
  return scale * x;
}
