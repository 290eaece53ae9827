/* Wrong loops, reductions, private variables and atomics are errors at their lines. */
/* { dg-languages c c++ } */
struct pair {
  int a, b;
};
void use(void *);

void loops(int n, double *a) {
#pragma acc parallel loop /* { dg-error "must be followed by a .for. loop" } */
  while (n--)
    a[n] = 0;
#pragma acc parallel loop collapse(2) /* { dg-error "covers 2 loops, but loop 1" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

void reductions(int n, double x, double *p, double _Complex z) {
#pragma acc parallel loop reduction(^ : x) /* { dg-error "does not apply to .x., of type .double." } */
  for (int i = 0; i < n; i++)
    x += i;
#pragma acc parallel reduction(+ : p) /* { dg-error "does not apply to .p." } */
  p++;
#pragma acc parallel loop reduction(max : z) /* { dg-error "does not apply to .z." } */
  for (int i = 0; i < n; i++)
    z += i;
}

void variables(int n, double **rows, double *a, double *b) {
#pragma acc parallel firstprivate(rows[0:n][0:n]) /* { dg-error "cannot have a private copy" } */
  rows[0][0] = 1;
  double scale = a[0];
#pragma acc parallel loop default(none) copy(a[0:n]) firstprivate(n) /* { dg-note "asks for one" } */
  for (int i = 0; i < n; i++)
    a[i] *= scale; /* { dg-error ".scale. is in no data clause" } */
#pragma acc kernels /* { dg-error "may read pointer .b. after" } */
  b = a + 1;        /* { dg-note "declared inside the region" .-1 } */
  use(b);
}

void atomics(int *x, int *y, struct pair *p) {
  int v = 0;
#pragma acc parallel
  {
#pragma acc atomic
    *x = *y + 1; /* { dg-error "such as .x op= expr" } */
#pragma acc atomic read
    v = *x + 1; /* { dg-error "such as .v = x" } */
#pragma acc atomic write
    (*x)++; /* { dg-error "such as .x = expr" } */
#pragma acc atomic capture
    *x += 1; /* { dg-error "such as .v = x op= expr" } */
#pragma acc atomic capture
    {
      v = *x; /* { dg-error "such as" } */
      *y += 1;
    }
#pragma acc atomic capture
    {
      v = *x; /* { dg-error "such as" } */
      *x = v + 1;
    }
#pragma acc atomic write
    p[0] = p[1]; /* { dg-error "needs a" } */
  }
}
