/* A Sunway region whose data has no known extent, or that calls the C library, uses the host's. */
/* { dg-fallback gpu } */
/* { dg-additional-sources support/elsewhere.c } */
#include "check.h"

enum { N = 100 };

struct node {
  struct node *next;
  int value;
};

int shared_table[N];
int doubled_entry(int i);

static void no_extent(int *values, const int *order) {
#pragma acc parallel loop cache(values)
  for (int i = 0; i < N; i++)
    values[order[i]] = i;
}

static void lists(void) {
  static struct node nodes[N][3], *heads[N];
  for (int i = 0; i < N; i++) {
    heads[i] = nodes[i];
    for (int k = 0; k < i % 3; k++)
      nodes[i][k].next = &nodes[i][k + 1];
  }
#pragma acc parallel loop annotate(readonly(heads))
  for (int i = 0; i < N; i++)
    for (struct node *at = heads[i]; at; at = at->next)
      at->value = i;
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      CHECK_EQUAL(nodes[i][k].value, k <= i % 3 ? i : 0);
}

static void builds_row_table(void) {
  static int cells[N][4], *rows[N];
#pragma acc parallel loop packout(rows)
  for (int i = 0; i < N; i++)
    rows[i] = cells[N - 1 - i];
  for (int i = 0; i < N; i++)
    CHECK(rows[i] == cells[N - 1 - i]);
}

static void library_calls(void) {
  char texts[N][8];
  int results[N], number;
  for (int i = 0; i < N; i++)
    snprintf(texts[i], sizeof texts[i], "%d", 3 * i);
#pragma acc parallel loop local(number) copyin(texts) copyout(results) /* { dg-warning "one host thread" } */
  for (int i = 0; i < N; i++) {
    shared_table[i] = sscanf(texts[i], "%d", &number) ? number : -1;
    results[i] = doubled_entry(i); /* { dg-note "reason is here" } */
  }
  CHECK_EACH(i, N, results, 6 * i);
}

int main(void) {
  int *values = malloc(N * sizeof *values), order[N];
  FILL(i, N, order, N - 1 - i);
  no_extent(values, order);
  CHECK_EACH(i, N, values, N - 1 - i);
  free(values);
  lists();
  builds_row_table();
  library_calls();
  return 0;
}
