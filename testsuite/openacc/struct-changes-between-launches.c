/* A struct with no data clause is copied in and out by every compute construct, so each
   launch sees the host's latest values and never restores older ones.  A scalar with no
   clause is firstprivate in parallel and copied in and out in kernels. */
#include <stdio.h>

struct affine {
  double scale, shift;
  int last;
};

int main(void) {
  enum { N = 400 };
  double y[N];
  struct affine f = {1, 0, -1};
  int bad = 0, marker = -1;

#pragma acc data create(y)
  for (int round = 1; round <= 4; round++) {
    f.scale = round;
    f.shift += 0.5;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      y[i] = f.scale * i + f.shift + round;
      if (i == N - 1)
        f.last = 100 * round;
    }
#pragma acc update self(y)
    for (int i = 0; i < N; i++)
      bad += y[i] != round * (i + 1.5);
    bad += f.scale != round || f.shift != 0.5 * round || f.last != 100 * round;

#pragma acc kernels
    { marker = f.last + (int)y[2]; }
    bad += marker != 100 * round + (int)(3.5 * round);
  }
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
