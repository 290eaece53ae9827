// Objects that are passed and returned are made and destroyed as in the serial program.
/* { dg-oracle } */
/* { dg-fallback opencl } */
/* { dg-options -w } */
#include "check.h"

enum { N = 140 };

struct tally {
  long &total;
  int weight;
  tally(long &total, int weight) : total(total), weight(weight) {
  }
  tally(const tally &other) : total(other.total), weight(other.weight + 1) {
  }
  ~tally() {
    total = total * 3 + weight;
  }
};

// Recursion keeps it from being inlined, and its calls have cleanups for exceptions.
static tally nested(tally outer, int depth) {
  tally own(outer.total, depth);
  return depth ? nested(own, depth - 1) : outer;
}

int main() {
  long out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    long total = i;
    nested(tally(total, 1), i % 4);
    out[i] = total;
  }
  SHOW_ALL(long, out);
}
