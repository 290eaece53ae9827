/* A region in a unit of its own. */
#define FIRST 0

void fill(int n, int *values) {
#pragma acc parallel loop copyout(values[FIRST:n])
  for (int i = 0; i < n; i++)
    values[i] = 3 * i;
}
