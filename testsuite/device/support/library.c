/* The library for caller.c.
   SPDX-License-Identifier: GPL-3.0-or-later */
void count_up(int *values, int count) {
#pragma acc parallel loop copyout(values[0 : count])
  for (int i = 0; i < count; i++)
    values[i] = i + 1;
}
