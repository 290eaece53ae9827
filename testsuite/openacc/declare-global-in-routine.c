/* A routine reads globals named by declare directives.  declare copyin gives the device
   the initial values, update device refreshes them between launches, and update self
   brings back what the device wrote.  The extern declaration comes before the definition. */
#include <stdio.h>

extern double ambient;
#pragma acc declare create(ambient)
static int gain[3] = {2, 3, 5};
#pragma acc declare copyin(gain)

#pragma acc routine seq
static double response(int i) {
  return gain[i % 3] * ambient + i;
}

double ambient;

int main(void) {
  enum { N = 500 };
  double out[N];
  int want_gain[3] = {2, 3, 5}, bad = 0;

  for (int round = 0; round < 3; round++) {
    ambient = 20.5 + round;
#pragma acc update device(ambient)
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < N; i++)
      out[i] = response(i);
    for (int i = 0; i < N; i++)
      bad += out[i] != want_gain[i % 3] * (20.5 + round) + i;

#pragma acc serial
    gain[round] += 10;
    want_gain[round] += 10;
  }
#pragma acc update self(gain)
  for (int k = 0; k < 3; k++)
    bad += gain[k] != want_gain[k];

  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
