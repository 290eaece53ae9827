/* Counting through an index keeps the counts that were there, for few bins and many. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

enum { MOST = 200003 };
static int data[MOST];

static void with_no_clause(int n, int bins) {
  int count[bins];
  FILL_ALL(int, count, random_below(100));
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    count[data[i]] += 1;
  }
  SHOW_ALL(int, count);
}

static void through_an_outer_temporary(int n, int bins) {
  long count[bins];
  int bin;
  FILL_ALL(long, count, 1L << 40);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    bin = data[i];
#pragma acc atomic
    count[bin]--;
  }
  SHOW_ALL(long, count);
}

static void with_no_atomic(int n, int bins) {
  int count[bins];
  FILL_ALL(int, count, random_below(100));
#pragma acc kernels
  for (int i = 0; i < n; i++)
    count[data[i]] += 1;
  SHOW_ALL(int, count);
}

static void two_at_once(int n, int bins, double *weight, unsigned *marks) {
#pragma acc parallel loop copy(weight[0:bins], marks[0:bins])
  for (int i = 0; i < n; i++) {
    if (i % 7 == 0)
      continue;
#pragma acc atomic
    weight[data[i]] += i % 8 * 0.25;
#pragma acc atomic
    marks[data[i]] ^= i * 2654435761u;
  }
}

/* Only a section that starts above zero is on the device. */
static void into_a_section(int n, int bins, int *count) {
#pragma acc parallel loop copy(count[5:bins])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    ++count[data[i] + 5];
  }
}

static void all_forms(int n, int bins) {
  FILL(i, n, data, random_below(bins));
  with_no_clause(n, bins);
  through_an_outer_temporary(n, bins);
  with_no_atomic(n, bins);

  double weight[bins];
  unsigned marks[bins];
  int count[bins + 10];
  FILL_ALL(double, weight, 0.5);
  FILL_ALL(unsigned, marks, random_bits());
  FILL_ALL(int, count, 3);
  two_at_once(n, bins, weight, marks);
  into_a_section(n, bins, count);
  SHOW_ALL(double, weight);
  SHOW_ALL(unsigned, marks);
  SHOW_ALL(int, count);
}

int main(void) {
  all_forms(0, 10);
  all_forms(3, 10);
  all_forms(problem_size(MOST, 700), 1);
  all_forms(problem_size(MOST, 1500), 10);
  all_forms(problem_size(MOST, 700), problem_size(4096, 300));
  all_forms(problem_size(MOST, 100), problem_size(30011, 1000));
}
