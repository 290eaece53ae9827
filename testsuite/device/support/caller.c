/* Regions in a program and in a library, and a routine from a third unit.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"

#pragma acc routine seq
int tripled(int value);
void count_up(int *values, int count);

int main(void) {
  static int values[1000];
  count_up(values, COUNT(values));
#pragma acc parallel loop copy(values)
  for (int i = 0; i < 1000; i++)
    values[i] = tripled(values[i]);
  CHECK_EACH(i, 1000, values, 3 * (i + 1));
}
