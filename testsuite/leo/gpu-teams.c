/* Teams whose threads know their numbers or keep data of their own.
   { dg-options "-fopenmp -Wno-deprecated-openmp" }
   { dg-devices separate }
   { dg-oclgrind }
   { dg-languages c c++ } */
#include "check.h"
#include <omp.h>

enum { N = 5000, BINS = 16, MOST_THREADS = 1024 };

static void team_size(void) {
  int most = 0, seen = 0, counted = 0, asked = 0;
#pragma offload target(mic)
  {
    most = omp_get_max_threads();
#pragma omp parallel
    {
#pragma omp master
      seen = omp_get_num_threads();
#pragma omp atomic
      counted++;
    }
#pragma omp parallel num_threads(5) reduction(+ : asked)
    asked += omp_get_thread_num() + 1;
  }
  CHECK(most > 0 && seen == most && counted == most);
  CHECK_EQUAL(asked, 15);
#pragma offload target(mic)
  omp_set_num_threads(7);
#pragma offload target(mic)
#pragma omp parallel
  if (omp_get_thread_num() == 6)
    seen = omp_get_num_threads();
  CHECK_EQUAL(seen, 7);
}

__attribute__((target(mic))) static int share_start(int n, int ahead) {
  return (int)((long)n * (omp_get_thread_num() + ahead) / omp_get_num_threads());
}

static void prefix_sums(const int *data, long *sums) {
#pragma offload target(mic) in(data : length(N))out(sums : length(N))
  {
    long before[MOST_THREADS + 1];
#pragma omp parallel
    {
      int start = share_start(N, 0), end = share_start(N, 1);
      long running = 0;
      for (int i = start; i < end; i++)
        sums[i] = running += data[i];
      before[omp_get_thread_num() + 1] = running;
#pragma omp barrier
#pragma omp single
      {
        before[0] = 0;
        for (int thread = 1; thread <= omp_get_num_threads(); thread++)
          before[thread] += before[thread - 1];
      }
      for (int i = start; i < end; i++)
        sums[i] += before[omp_get_thread_num()];
    }
  }
  long running = 0;
  CHECK_EACH(i, N, sums, running += data[i]);
}

static void own_bins(const int *data) {
  int bins[BINS] = {0}, want[BINS] = {0}, best = -1, best_at = -1;
#pragma offload target(mic) in(data : length(N))
#pragma omp parallel
  {
    int own[BINS] = {0}, top = -1, top_at = -1;
#pragma omp for
    for (int i = 0; i < N; i++) {
      own[data[i] % BINS]++;
      if (data[i] > top) {
        top = data[i];
        top_at = i;
      }
    }
#pragma omp critical
    {
      for (int bin = 0; bin < BINS; bin++)
        bins[bin] += own[bin];
      if (top > best) {
        best = top;
        best_at = top_at;
      }
    }
  }
  for (int i = 0; i < N; i++)
    want[data[i] % BINS]++;
  CHECK_ARRAYS(bins, want, BINS);
  CHECK(best == 9999 && best_at == 1234);
}

static void own_heap(const int *data, long *sums, int width) {
#pragma offload target(mic) in(data : length(N))out(sums : length(N))
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
    int *row = (int *)_mm_malloc(width * sizeof *row, 64);
    int *zeros = (int *)calloc(width, sizeof *zeros);
    for (int k = 0; k < width; k++)
      row[k] = zeros[k] += data[i] + k;
    sums[i] = row[i % width];
    free(zeros);
    _mm_free(row);
  }
  CHECK_EACH(i, N, sums, data[i] + i % width);
}

/* What each thread adds by itself shows the size of its team. */
static void counted_teams(int amount) {
  int marks[BINS], heads = 0, added = 0, entered = 0, total = 0, size = 0;
#pragma offload target(mic) out(marks)
  {
    int own_heads = 0;
#pragma omp parallel num_threads(10) reduction(+ : own_heads)
    own_heads++;
    heads = own_heads;
#pragma omp parallel num_threads(4)
    {
#pragma omp for
      for (int i = 0; i < BINS; i++)
        marks[i] = i;
#pragma omp atomic
      added += amount;
    }
#pragma omp parallel num_threads(3)
    {
      int own = 0;
#pragma omp for
      for (int i = 0; i < BINS; i++)
        own += marks[i];
#pragma omp critical
      {
        total += own;
        entered++;
      }
    }
#pragma omp parallel num_threads(5)
    {
#pragma omp master
      size = omp_get_num_threads();
      for (int round = 0; round < amount; round++) {
#pragma omp for
        for (int i = 0; i < BINS; i++)
          marks[i]++;
      }
    }
  }
  CHECK_EQUAL(heads, 10);
  CHECK_EQUAL(added, 4 * amount);
  CHECK(entered == 3 && total == BINS * (BINS - 1) / 2);
  CHECK_EQUAL(size, 5);
  CHECK_EACH(i, BINS, marks, i + amount);
}

static void shares(void) {
  int owners[10], carried = 7, most = 0, seen = 0;
#pragma offload target(mic) out(owners)
  {
    most = omp_get_max_threads();
#pragma omp parallel for num_threads(4) firstprivate(carried) lastprivate(carried)
    for (int i = 0; i < 10; i++) {
      owners[i] = omp_get_thread_num() + carried;
      if (i == 9) {
        carried += 3;
        seen = omp_get_max_threads();
        fflush(stdout);
      }
    }
  }
  CHECK_EACH(i, 10, owners, 7 + (i < 6 ? i / 3 : i / 2 - 1));
  CHECK(carried == 10 && seen == most);
}

static void sections(void) {
  int a = 0, b = 0, last = 0;
#pragma offload target(mic)
#pragma omp parallel sections lastprivate(last)
  {
#pragma omp section
    last = a = 1;
#pragma omp section
    last = b = 2;
  }
  CHECK(a == 1 && b == 2 && last == 2);
}

int main(void) {
  static int data[N];
  static long sums[N];
  FILL(i, N, data, i == 1234 ? 9999 : random_below(1000));
  prefix_sums(data, sums);
  own_bins(data);
  own_heap(data, sums, 5);
  sections();
  counted_teams(2);
  shares();
  team_size();
  return 0;
}
