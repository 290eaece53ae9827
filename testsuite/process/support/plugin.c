/* A library with kernels and static data, which leaves work queued.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifdef LEO
__attribute__((target(mic))) static int offsets[4] = {1, 2, 3, 4};
#else
static int offsets[4] = {1, 2, 3, 4};
#pragma acc declare copyin(offsets)
#endif

void fill_later(int *values, int count, int queue) {
#ifdef LEO
#pragma offload target(mic : 0) out(values : length(count)) signal(values + queue)
#else
#pragma acc parallel loop copyout(values[0 : count]) async(queue)
#endif
  for (int i = 0; i < count; i++)
    values[i] = i + offsets[i % 4];
}
