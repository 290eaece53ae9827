/* Arrays over 4 GiB, of which few pages are touched, and loops of over 2^32 iterations.
   SPDX-License-Identifier: MIT

   The emulator fills new memory, so it needs 5 GiB for this.  With an argument the whole array
   is written and copied too. */
/* { dg-devices multicore opencl nvidia } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <openacc.h>
#include <sys/mman.h>

#define FAR ((1L << 32) + 12345)
enum { ROWS = 1100, ROW_BYTES = 1 << 22, WINDOW = 1000 };
#define BYTES ((long)ROWS * ROW_BYTES)

static void touch_far_parts(unsigned char *bytes) {
  unsigned char(*matrix)[ROW_BYTES] = (void *)bytes;
  double *numbers = (double *)bytes;
  long sum = 0;
#pragma acc data create(bytes[0 : BYTES])
  {
    FILL(i, WINDOW, bytes + FAR, i % 100);
#pragma acc update device(bytes[FAR : WINDOW])
#pragma acc parallel loop present(bytes[0 : BYTES])
    for (long i = FAR; i < FAR + WINDOW; i++)
      bytes[i - (1L << 32)] = ++bytes[i] + 1;
#pragma acc update self(bytes[FAR : WINDOW], bytes[FAR - (1L << 32) : WINDOW])
    CHECK_EACH(i, WINDOW, bytes + FAR, i % 100 + 1);
    CHECK_EACH(i, WINDOW, bytes + FAR - (1L << 32), i % 100 + 2);

    /* The subscripts fit an int, but their offsets do not. */
#pragma acc parallel loop collapse(2) present(matrix[0 : ROWS])
    for (int row = 0; row < ROWS; row += 99)
      for (int column = 0; column < 8; column++)
        matrix[row][column] = row / 99 + column;
#pragma acc parallel loop present(matrix[0 : ROWS]) reduction(+ : sum)
    for (int row = 0; row < ROWS; row += 99)
      sum += matrix[row][7];
#pragma acc kernels present(numbers[0 : BYTES / 8])
    for (int i = BYTES / 8 - WINDOW; i < BYTES / 8; i++)
      numbers[i] = i;
#pragma acc update self(matrix[1089][0 : 8], numbers[BYTES / 8 - WINDOW : WINDOW])
  }
  CHECK_EQUAL(sum, 66 + 12 * 7);
  CHECK_EACH(i, 8, matrix[1089], 11 + i);
  CHECK_EACH(i, WINDOW, numbers + BYTES / 8 - WINDOW, BYTES / 8 - WINDOW + i);
}

/* The range is inferred, and starts far into the array. */
static void infer_far_range(unsigned char *bytes, long first) {
#pragma acc parallel loop
  for (long i = first; i < first + WINDOW; i++)
    bytes[i] = i % 7;
  CHECK_EACH(i, WINDOW, bytes + first, (first + i) % 7);
}

static void copy_whole(unsigned char *bytes) {
  long wrong = 0;
  FILL(i, BYTES, bytes, i >> 28);
#pragma acc parallel loop copy(bytes[0 : BYTES])
  for (long i = 0; i < BYTES; i++)
    bytes[i] += i & 7;
  for (long i = 0; i < BYTES; i++)
    wrong += bytes[i] != (i >> 28) + (i & 7);
  CHECK_EQUAL(wrong, 0);
}

static void count_far(long count, int rows, int columns) {
  unsigned long sum = 0, cells = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (long i = 0; i < count; i++)
    sum += i;
  CHECK(sum == (unsigned long)((__int128)count * (count - 1) / 2));
#pragma acc parallel loop collapse(2) reduction(+ : cells)
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      cells += row;
  CHECK(cells == (unsigned long)rows * (rows - 1) / 2 * columns);
}

int main(int argc, char **argv) {
  (void)argv;
  count_far(FAR, 70000, 62000);
  /* An OpenCL device need give only a quarter of its memory in one piece. */
  size_t memory = acc_get_property(0, acc_get_device_type(), acc_property_memory);
  unsigned char *bytes =
      mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED || memory / (acc_get_device_type() == acc_device_opencl ? 4 : 1) < BYTES)
    return 77;
  touch_far_parts(bytes);
  infer_far_range(bytes, FAR + WINDOW);
  if (argc > 1)
    copy_whole(bytes);
}
