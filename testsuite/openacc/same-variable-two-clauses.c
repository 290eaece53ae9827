/* One variable named by two data clauses of one directive is accepted, as nvc accepts it.
   The clauses add up, in either order: copyin with copyout acts as copy, and create
   with copyout acts as copyout. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 777, bad = 0;
  int *level = malloc(n * sizeof *level), *twice = malloc(n * sizeof *twice);
  for (int i = 0; i < n; i++) {
    level[i] = i;
    twice[i] = -1;
  }

#pragma acc parallel loop copyin(level[0:n]) copyout(level[0:n])
  for (int i = 0; i < n; i++)
    level[i] += 10;

#pragma acc data copyout(level[0:n]) copyin(level[0:n]) create(twice[0:n]) copyout(twice[0:n])
  {
#pragma acc parallel loop present(level[0:n], twice[0:n])
    for (int i = 0; i < n; i++) {
      level[i] *= 3;
      twice[i] = 2 * level[i];
    }
  }

  for (int i = 0; i < n; i++)
    bad += level[i] != 3 * (i + 10) || twice[i] != 6 * (i + 10);
  free(level);
  free(twice);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
