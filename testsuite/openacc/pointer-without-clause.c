/* Pointers appear in compute constructs with no data clause, as nvc allows.  A pointer to
   present data refers to the device copy, with or without default(present).  For data that
   is not present, the elements that the loop touches are copied in and out. */
#include <stdio.h>
#include <stdlib.h>

static float *field;

static void double_field(int n) {
#pragma acc parallel loop default(present)
  for (int i = 0; i < n; i++)
    field[i] *= 2;
}

static void accumulate(int n, const float *restrict from, float *restrict to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

int main(void) {
  int n = 2500, bad = 0;
  float *extra = malloc(n * sizeof *extra), *result = malloc(n * sizeof *result);
  field = malloc(n * sizeof *field);
  for (int i = 0; i < n; i++) {
    field[i] = i;
    extra[i] = 3;
    result[i] = 0.5f;
  }

#pragma acc enter data copyin(field[0:n])
  double_field(n);
  accumulate(n, extra, field);
  accumulate(n, field, result);
#pragma acc exit data copyout(field[0:n])

  for (int i = 0; i < n; i++)
    bad += field[i] != 2 * i + 3 || result[i] != 2 * i + 3.5f || extra[i] != 3;
  free(field);
  free(extra);
  free(result);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
