/* A library with kernels and static data, which leaves work queued.
   SPDX-License-Identifier: GPL-3.0-or-later */
static int offsets[4] = {1, 2, 3, 4};
#pragma acc declare copyin(offsets)

void fill_later(int *values, int count, int queue) {
#pragma acc parallel loop copyout(values[0 : count]) async(queue)
  for (int i = 0; i < count; i++)
    values[i] = i + offsets[i % 4];
}
