/* Device code calls the function that `bind` names, and host code the function itself. */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
#include "check.h"

static int earlier(int x) {
  return x + 10;
}

#pragma acc routine seq bind(earlier)
static int by_name(int x) {
  return x;
}

#pragma acc routine seq bind("later")
static int by_string(int x);

static int named(int x) {
  return x;
}
#pragma acc routine(named) seq device_type(nvidia) bind(earlier)

static int by_string(int x) {
  return x;
}

int main(void) {
  int got[3];
#pragma acc serial copyout(got)
  {
    got[0] = by_name(1);
    got[1] = by_string(2);
    got[2] = named(3);
  }
  CHECK(got[0] == 11 && got[1] == 22 && got[2] == 13);
  CHECK_EQUAL(by_name(1) + by_string(2) + named(3), 6);
  return 0;
}

#pragma acc routine seq nohost
static int later(int x) {
  return x + 20;
}
