/* Nests with reuse, in any type, layout and order, on sizes around the tiles' edges. */
/* { dg-also-on host } */
/* { dg-devices threaded } */
/* { dg-option-sets -O2 } */
/* { dg-oclgrind } */
/* { dg-info "OpenCL code: Tiles of 128 x 128" } */
/* { dg-info "OpenCL code: Tiles of 128 x 64" } */
/* { dg-info "OpenCL code: Tiles of 64 x 64" } */
/* { dg-info "Multicore code: Tiles in AVX-512 vector registers" } */
#include "support/twice.h"

static void product(int m, int n, int depth, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2) if (offload)
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

/* The sum is in memory, its loop is outermost, both operands are transposed, and any may overlap. */
static void outer_products(int m, int n, int depth, double *a, double *b, double *c) {
#pragma acc kernels if (offload)
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += (a[k * m + i] > 3) * (b[j * depth + k] > 3 ? 1.0 : 0.0);
}

/* Batches, narrow operands, no multiplication, two running values and a reduction of the results. */
static void distances(unsigned batches, unsigned m, unsigned n, unsigned depth,
                      const short *restrict a, const unsigned char *restrict b, int *restrict least,
                      long *restrict total) {
  long sum = *total;
#pragma acc parallel loop collapse(3) reduction(+: sum) if (offload)
  for (unsigned p = 0; p < batches; p++)
    for (unsigned i = 0; i < m; i++)
      for (unsigned j = 0; j < n; j++) {
        int best = least[(p * m + i) * n + j] + 6, where = -1;
        for (unsigned k = 0; k < depth; k++) {
          int length = a[(p * m + i) * depth + k] + b[j * depth + k];
          if (length < best)
            best = length, where = k;
        }
        least[(p * m + i) * n + j] = 1000 * where + best;
        sum += best;
      }
#pragma acc serial if (offload)
  *total = sum;
}

int main(void) {
  static const int shapes[][3] = {{0, 5, 5},      {5, 5, 0},     {1, 1, 1},   {65, 31, 17},
                                  {64, 64, 16},   {63, 65, 15},  {3, 2, 101}, {127, 257, 9},
                                  {256, 256, 32}, {129, 263, 41}};
  for (int s = 0; s < problem_size(COUNT(shapes), 4); s++) {
    int m = shapes[s][0], n = shapes[s][1], depth = shapes[s][2];
    for (int skew = 0; skew < problem_size(2, 1); skew++) {
      float *a = CARVE(float, m * depth, skew), *b = CARVE(float, depth * n, 2 * skew);
      float *c = CARVE(float, m * n, 3 * skew);
      TWICE(product(m, n, depth, a, b, c));
    }
    double *x = CARVE(double, m * depth + m * n, 0), *y = CARVE(double, depth * n, s % 2);
    double *z = s == 5 ? x + 7 : CARVE(double, m * n, 0);
    TWICE(outer_products(m, n, depth, x, y, z));

    short *from = CARVE(short, 2 * m * depth, s % 3);
    unsigned char *to = CARVE(unsigned char, n * depth, s % 2);
    int *least = CARVE(int, 2 * m * n, 0);
    long *total = CARVE(long, 1, 0);
    TWICE(distances(2, m, n, depth, from, to, least, total));
  }
}
