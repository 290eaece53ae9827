// Code that does not fit the kernel IR gets a warning with the reason, at its place.
/* { dg-do compile } */

typedef int quad __attribute__((vector_size(16)));
struct shape {
  virtual int sides() const;
};
int elsewhere(int);
#pragma acc routine seq
int may_throw(int);

static int down(int n) {
  return n ? down(n - 1) * n + 1 : elsewhere(n); /* { dg-note "the reason is here" } */
}

void refusals(int *a, quad *v, const shape *s, int (*f)(int), __float128 *q) {
#pragma acc serial /* { dg-warning "neither a body in this file nor a 'routine'" } */
  a[0] = elsewhere(a[1]); /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "it calls 'elsewhere'" } */
  a[0] = down(a[1]);
#pragma acc serial /* { dg-warning "through a pointer" } */
  a[0] = f(1); /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "virtual call" } */
  a[0] = s->sides(); /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "vector type" } */
  v[0] += v[1]; /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "floating type other than" } */
  q[0] *= 2; /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "'asm'" } */
  asm volatile("" : "+r"(a[0])); /* { dg-note "the reason is here" } */
#pragma acc serial /* { dg-warning "catches exceptions" } */
  try {
    a[0] = may_throw(1); /* { dg-note "the reason is here" } */
  } catch (int) {
    a[0] = 0;
  }
#pragma acc serial /* { dg-warning "'alloca' in a loop" } */
  for (int i = 0; i < a[0]; i++)
    a[i + 1] = may_throw((long)__builtin_alloca(i)); /* { dg-note "the reason is here" } */
}
