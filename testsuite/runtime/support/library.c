/* A library with a region, declared data and a constant table, all depending on FACTOR.
   SPDX-License-Identifier: MIT */
int factor = FACTOR;
#pragma acc declare copyin(factor)
static const int offsets[2] = {FACTOR, 2 * FACTOR};

void scale(int *values, int count) {
#pragma acc parallel loop present(values[0 : count]) async(1)
  for (int i = 0; i < count; i++)
    values[i] = factor * i + offsets[i % 2];
}
