/* Nanoseconds for the present table's operations as it grows, beside a binary search of a sorted
   array, and for an empty region.
   SPDX-License-Identifier: MIT */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST = 1000000, QUERIES = 1000000, SPACING = 64, BYTES = 32, TRIES = 3 };

struct range {
  char *start, *end;
};

static struct range sorted[MOST];
static char *shuffled[MOST], *queries[QUERIES];
static long count;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static __attribute__((noinline)) int search(void *address, size_t bytes) {
  const char *start = address;
  long low = 0, high = count;
  while (low < high) {
    long middle = (low + high) / 2;
    if (sorted[middle].end <= start)
      low = middle + 1;
    else
      high = middle;
  }
  return low < count && sorted[low].start <= start && start + bytes <= sorted[low].end;
}

static double time_queries(int (*is_present)(void *, size_t)) {
  double best = 1e300;
  for (int try = 0; try < TRIES; try++) {
    double start = now();
    for (long i = 0; i < QUERIES; i++)
      if (!is_present(queries[i], 1))
        abort();
    double took = (now() - start) / QUERIES;
    best = took < best ? took : best;
  }
  return best;
}

static void measure(char *memory) {
  for (long i = 0; i < count; i++) {
    sorted[i] = (struct range){memory + i * SPACING, memory + i * SPACING + BYTES};
    long other = random() % (i + 1);
    shuffled[i] = shuffled[other];
    shuffled[other] = sorted[i].start;
  }
  for (long i = 0; i < QUERIES; i++)
    queries[i] = sorted[random() % count].start + random() % BYTES;

  double start = now();
  for (long i = 0; i < count; i++)
    acc_create(shuffled[i], BYTES);
  double enter = (now() - start) / (double)count;
  double table = time_queries(acc_is_present), array = time_queries(search);
  start = now();
  for (long i = 0; i < count; i++)
    acc_delete(shuffled[i], BYTES);
  double leave = (now() - start) / (double)count;
  printf("%10ld%10.0f%10.0f%10.0f%10.0f%16.2f\n", count, enter, leave, table, array, table / array);
}

static void time_region(const char *name, acc_device_t type) {
  static int a[4], b[4], c[4];
  acc_set_device_type(type);
#pragma acc data copy(a, b, c)
  {
    double start = now();
    for (long i = 0; i < QUERIES; i++) {
#pragma acc parallel loop present(a, b, c)
      for (int k = 0; k < 4; k++)
        a[k] = b[k] + c[k];
    }
    printf("a region over three present arrays on %s: %.0f ns\n", name, (now() - start) / QUERIES);
  }
}

int main(void) {
  char *memory = malloc((size_t)MOST * SPACING);
  acc_init(acc_device_emulator);
  printf("%10s%10s%10s%10s%10s%16s\n", "mappings", "enter", "exit", "look-up", "search",
         "look-up/search");
  for (count = 1000; count <= MOST; count *= 10)
    measure(memory);
  time_region("emulator", acc_device_emulator);
  time_region("multicore", acc_device_multicore);
  free(memory);
  return 0;
}
