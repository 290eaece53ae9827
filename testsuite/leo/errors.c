/* What LEO cannot mean, or offramp does not support, is an error at its line. */
/* { dg-languages c c++ } */
#include <offload.h>

_Cilk_shared int shared; /* { dg-error "'_Cilk_shared' is not supported" } */
__attribute__((target(gfx))) int graphics; /* { dg-error "'target.gfx.' is not supported" } */
#pragma offload_attribute(pop) /* { dg-error "this 'pop' has no 'push'" } */
#pragma offload_attribute(push, mic) /* { dg-error "expected 'push', 'pop' or 'target'" } */

void grammar(int *p, int *q, int n) {
#pragma offload_transfer in(n) /* { dg-error "needs a 'target.mic.' clause" } */
#pragma offload_transfer target(gfx) /* { dg-error "33: 'gfx' is not supported" } */
#pragma offload_transfer target(cpu) /* { dg-error "33: expected 'mic' before 'cpu'" } */
#pragma offload_transfer target(mic) stream(n) /* { dg-error "38: 'stream' is not supported" } */
#pragma offload_transfer target(mic) in(p : targetptr) /* { dg-error "'targetptr' is not supported" } */
#pragma offload_transfer target(mic) in(p : extent(0 : n)) /* { dg-error "'extent' is not supported" } */
#pragma offload_transfer target(mic) inn(n) /* { dg-error "unknown clause 'inn'; did you mean 'in'" } */
#pragma offload_transfer target(mic) in(p : lenght(n)) /* { dg-error "did you mean 'length'" } */
#pragma offload_transfer target(mic) in(p : length(n) length(1)) /* { dg-error "more than one 'length'" } */
#pragma offload_transfer target(mic) in(p : length) /* { dg-error "'length' needs an argument" } */
#pragma offload_transfer target(mic) in() /* { dg-error "expected a variable" } */
#pragma offload_transfer target(mic) inout(p : into(q)) /* { dg-error "'into' is allowed only in" } */
#pragma offload_transfer target(mic) in(p, n : into(q)) /* { dg-error "takes one variable" } */
#pragma offload_transfer target(mic) in(p : alloc(p)) /* { dg-error "'alloc' needs a range" } */
#pragma offload_transfer target(mic) optional mandatory /* { dg-error "conflicts with 'mandatory'" } */
#pragma offload_transfer target(mic) signal(p) signal(q) /* { dg-error "more than one 'signal'" } */
#pragma offload_wait target(mic) /* { dg-error "needs a 'wait' clause" } */
#pragma offload_wait target(mic) wait(p) in(n) /* { dg-error "'in' is not allowed on 'offload_wait'" } */
  p[0] = q[0] + n;
}

void types(int **rows, int *p, int n, double x) {
#pragma offload_transfer target(mic : x) /* { dg-error "'target' needs an integer" } */
#pragma offload_transfer target(mic) status(n) /* { dg-error "'status' needs an '_Offload_status'" } */
#pragma offload_transfer target(mic) in(p[:]) /* { dg-error "needs a length" } */
#pragma offload_transfer target(mic) in(n[0:2]) /* { dg-error "neither an array nor a pointer|invalid types" } */
#pragma offload_transfer target(mic) in(rows[0:2][0:n]) /* { dg-error "is a range of pointers" } */
}

int jumps(int n) {
#pragma offload target(mic)
  if (n)
    return 1; /* { dg-error "'return' cannot leave the 'offload' construct" } */
#pragma offload target(mic)
  {
#pragma offload_transfer target(mic) in(n) /* { dg-error "cannot be inside the 'offload' construct" } */
  }
  return 0;
}
