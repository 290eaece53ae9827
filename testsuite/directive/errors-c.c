/* Mistakes that offramp reports in C, and that GCC reports itself in C++. */
struct opaque;

#pragma acc wait /* { dg-error "13: .wait. must be inside a function" } */
#pragma acc parallel loop /* { dg-error "13: .parallel loop. must be inside a function" } */

void sections(int n, void *bytes, struct opaque *hidden) {
#pragma acc update self(n[0:2]) /* { dg-error "25: .* neither an array nor a pointer" } */
#pragma acc update self(bytes[0:n]) /* { dg-error "25: .* has elements of unknown size" } */
#pragma acc update self(hidden[0:n]) /* { dg-error "25: .* has elements of unknown size" } */
}

void undeclared(int n) {
#pragma acc data copy(n, missing[0:n]) /* { dg-error "26: .missing. undeclared" } */
  /* { dg-note "each undeclared identifier" .-1 } */
  n++;
}
