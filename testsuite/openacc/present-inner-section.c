/* A pointer into the middle of present data finds the right device address, whether
   the offset is in the pointer or in the section's lower bound.  Only part of the host
   array is on the device, and an update of a slice moves just that slice. */
#include <stdio.h>
#include <stdlib.h>

static void add_from_start(double *p, int len, double x) {
#pragma acc parallel loop present(p[0:len])
  for (int i = 0; i < len; i++)
    p[i] += x;
}

static void add_range(double *p, int lo, int len, double x) {
#pragma acc parallel loop present(p[lo:len])
  for (int i = lo; i < lo + len; i++)
    p[i] += x;
}

int main(void) {
  int n = 1000, bad = 0;
  double *line = malloc(n * sizeof *line);
  for (int i = 0; i < n; i++)
    line[i] = i;

#pragma acc data copy(line[100:800])
  {
    add_from_start(line + 250, 100, 0.5);
    add_range(line, 300, 600, 2000);
    add_range(line + 50, 50, 10, 0.25);
    line[600] = line[601] = -8;
#pragma acc update device(line[600:2])
#pragma acc update self(line[340:20])
    for (int i = 340; i < 360; i++)
      bad += line[i] != i + 2000 + (i < 350 ? 0.5 : 0);
  }

  for (int i = 0; i < n; i++) {
    double want = i;
    if (i >= 250 && i < 350)
      want += 0.5;
    if (i >= 300 && i < 900)
      want += 2000;
    if (i >= 100 && i < 110)
      want += 0.25;
    if (i == 600 || i == 601)
      want = -8;
    bad += line[i] != want;
  }
  free(line);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
