/* One routine is called with global, private, constant and null pointers, and returns them.
   Packed data, overlapping moves and names that the device languages reserve work too. */
#include "check.h"
#include <string.h>

enum { N = 100 };

struct __attribute__((packed)) record {
  char tag;
  double value;
  short count;
};

static int scale = 3;

#pragma acc routine seq
__attribute__((noipa)) static const char *skip(const char *text, int count, int *total) {
  for (; count > 0; count--, text++)
    if (total)
      *total += *text * scale;
  return text;
}

#pragma acc routine seq
__attribute__((noipa)) static int work(const char *global, struct record *kernel, int half) {
  char local[24];
  int uint = 0, threadIdx = half % 5;
  memset(local, 0, sizeof local);
  memcpy(local, global, 8 + threadIdx);
  memmove(local + 1, local, 7 + threadIdx);
  memmove(local, local + 2, 11);
  int private = *skip(global, threadIdx, &uint) + *skip(local, threadIdx, &uint) +
                *skip("a literal", threadIdx, NULL);
  const char *halves[] = {local, local + 4, local + 6};
  private += *halves[half % 3];
  kernel->value += kernel->count++ + kernel->tag;
  return private + uint + 1000 * (int)strlen(local) + (strcmp(local, global) < 0) +
         2 * !memcmp(local, "bcd", 3) + 4 * !strchr(local, 'j');
}

int main(void) {
  char text[] = "abcdefghijklmnopqrstuvwxyz";
  struct record got[N], want[N];
  int results[N];
  FILL(i, N, got, ((struct record){i % 7, i / 4.0, 300 - i}));
  memcpy(want, got, sizeof want);
#pragma acc parallel loop copyin(text) copy(got) copyout(results)
  for (int i = 0; i < N; i++)
    results[i] = work(text + i % 3, got + i, i);
  CHECK_EACH(i, N, results, work(text + i % 3, want + i, i));
  CHECK(!memcmp(got, want, sizeof want));
  return 0;
}
