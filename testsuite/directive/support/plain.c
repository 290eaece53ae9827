/* No directive, but all that the plugin looks at on the way to finding one. */
#include <math.h>
#ifdef __cplusplus
#include <vector>
int last(std::vector<int> v) {
  auto pick = [&] { return v.back(); };
  return pick();
}
#endif

#define EACH _Pragma("omp parallel for") for

double work(double *a, register int n) {
  static int calls;
  register int i;
  double sum = calls++;
#pragma GCC ivdep
#pragma GCC unroll 4
  for (i = 0; i < n; i++)
    a[i] = sqrt(a[i]);
  EACH(i = 0; i < n; i++) {
#pragma omp atomic
    sum += a[i];
  }
#pragma omp parallel
#pragma omp for simd reduction(+ : sum)
  for (i = 0; i < n; i++)
    sum += a[i];
  return sum;
}
