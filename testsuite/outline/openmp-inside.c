/* GCC's OpenMP clauses need variables, which the data of a region no longer is. */
/* { dg-options "-fopenmp" } */
double total;

void sum(int n, double *a) {
#pragma acc kernels /* { dg-error "OpenMP directive inside .kernels. cannot name .total." } */
  {
    total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; i++)
      total += a[i];
  }
}
