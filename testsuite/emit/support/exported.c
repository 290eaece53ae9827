/* Routines for another file. */
int offset = 7;
#pragma acc declare copyin(offset)

#pragma acc routine seq
double shifted(const double *from, int index) {
  return from[index] + offset;
}

#pragma acc routine seq
int *mark(int *at) {
  *at = 1;
  return at + 1;
}

/* No GPU can run the rest, which must not keep the others off it. */
#pragma acc routine seq
double precise_third(double x) {
  return (double)(((long double)x + 0x1p-60L - x) * 0x1p60L / 3);
}

#pragma acc routine seq
int odd_steps(int n);

#pragma acc routine seq
__attribute__((noipa)) int even_steps(int n) {
  return n ? 2 * odd_steps(n - 1) + (int)(n / 3.5L) : 0;
}

__attribute__((noipa)) int odd_steps(int n) {
  return n ? 3 * even_steps(n - 1) + 1 : 0;
}
