/* Makes as many launches as its argument says, in several ways, and checks that memory stays flat.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include <sys/resource.h>

enum { N = 4, LAUNCHES_A_ROUND = 5, SLACK_KILOBYTES = 4096 };
static long kept[N], queued[N], total;

static long peak_kilobytes(void) {
  struct rusage usage;
  CHECK(!getrusage(RUSAGE_SELF, &usage));
  return usage.ru_maxrss;
}

static void launch_some(long round) {
  long moved[N], *own = malloc((1 + round % 300) * sizeof *own);
#pragma acc serial loop present(kept)
  for (int i = 0; i < N; i++)
    kept[i]++;
#pragma acc serial loop copyout(moved) create(own[0 : 1 + round % 300])
  for (int i = 0; i < N; i++)
    moved[i] = round;
#pragma acc serial copy(total) copyin(moved)
  total += moved[N - 1] == round;
#pragma offload target(mic : 0) out(own : length(1 + round % 300))
  own[0] = round;
  CHECK(own[0] == round);
  free(own);
#pragma acc serial loop present(queued) async(1)
  for (int i = 0; i < N; i++)
    queued[i]++;
    /* A real driver makes the host wait when its queue is full. */
#pragma acc wait(1) if (round % 1000 == 0)
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  long rounds = strtol(argv[1], NULL, 10) / LAUNCHES_A_ROUND, early = 0;
#pragma acc data copy(kept, queued)
  {
    for (long round = 0; round < rounds; round++) {
      launch_some(round);
      if (round == rounds / 5)
        early = peak_kilobytes();
    }
#pragma acc wait
  }
  printf("%ld KiB after a fifth, %ld KiB at the end\n", early, peak_kilobytes());
  CHECK(kept[N - 1] == rounds && queued[N - 1] == rounds && total == rounds);
  CHECK(peak_kilobytes() < early + SLACK_KILOBYTES);
}
