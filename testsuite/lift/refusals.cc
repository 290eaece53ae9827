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
  return n ? down(n - 1) * n + 1 : elsewhere(n); /* { dg-warning "it calls 'elsewhere'" } */
}

void refusals(int *a, quad *v, const shape *s, int (*f)(int), __float128 *q) {
#pragma acc serial
  a[0] = elsewhere(a[1]); /* { dg-warning "neither a body in this file nor a 'routine'" } */
#pragma acc serial
  a[0] = down(a[1]);
#pragma acc serial
  a[0] = f(1); /* { dg-warning "through a pointer" } */
#pragma acc serial
  a[0] = s->sides(); /* { dg-warning "virtual call" } */
#pragma acc serial
  v[0] += v[1]; /* { dg-warning "vector type" } */
#pragma acc serial
  q[0] *= 2; /* { dg-warning "floating type other than" } */
#pragma acc serial
  asm volatile("" : "+r"(a[0])); /* { dg-warning "'asm'" } */
#pragma acc serial
  try {
    a[0] = may_throw(1); /* { dg-warning "catches exceptions" } */
  } catch (int) {
    a[0] = 0;
  }
#pragma acc serial
  for (int i = 0; i < a[0]; i++)
    a[i + 1] = may_throw((long)__builtin_alloca(i)); /* { dg-warning "'alloca' in a loop" } */
}
