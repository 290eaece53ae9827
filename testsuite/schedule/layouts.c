/* Staged loads, stencils, interleaved iterations and loops that are nested against memory. */
/* { dg-also-on host } */
/* { dg-devices threaded } */
/* { dg-option-sets -O2 } */
/* { dg-oclgrind } */
/* { dg-info "OpenCL code: Cached references to .* block of 'in'" } */
/* { dg-info "OpenCL code: 8 neighbouring rows to a lane" } */
/* { dg-info "OpenCL code: 8 iterations to a lane" } */
/* { dg-info "OpenCL code: 4 elements to an access" } */
/* { dg-info "Multicore code: Blocks of" } */
/* { dg-info "Multicore code: The loop of line .* is moved outside strips" } */
#include "support/twice.h"

static void permute(int planes, int m, int n, const float *in, const short *bias, double *out) {
#pragma acc kernels if (offload)
  for (int i = 0; i < m; i++)
    for (int p = 0; p < planes; p++)
      for (int j = 0; j < n; j++)
        out[(j * planes + p) * m + i] = in[(p * m + i) * n + j] + bias[j];
}

/* The loop that is contiguous in memory is the outer one. */
static void smooth(int m, int n, const int *old, int *next, int *change) {
  int most = 0;
#pragma acc kernels if (offload)
  {
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < m - 1; i++) {
        int value = (old[(i - 1) * n + j] + old[(i + 1) * n + j] + old[i * n + j - 1]) % 11;
        next[i * n + j] = value;
        if (value > most)
          most = value;
      }
    *change = most;
  }
}

static void scale(long n, const short *in, short *out) {
#pragma acc kernels if (offload)
  for (long i = n - 1; i >= 0; i--)
    out[i] = (short)(in[i] * 3 % 100);
}

static void brighten(int n, const unsigned char *in, const short *gain, float *out) {
#pragma acc parallel loop if (offload)
  for (int i = 0; i < n; i++)
    out[i] += in[i] * gain[i];
}

static void down_columns(int m, int n, float *a, float *sums) {
#pragma acc kernels if (offload)
  {
    for (int i = 1; i < m; i++)
      for (int j = 0; j < n; j++)
        a[i * n + j] = a[(i - 1) * n + j] + (a[i * n + j] > 3);
    for (int j = 0; j < n; j++) {
      float sum = j;
      for (int i = 0; i < m; i++)
        sum += a[i * n + j];
      sums[j] = sum;
    }
  }
}

/* Two loops under one, the second with a window that is unrolled and a sum that is not. */
static void filter_rows(int m, int n, const int *restrict in, int *restrict out) {
#pragma acc parallel loop if (offload)
  for (int i = 0; i < m - 2; i++) {
    for (int j = 0; j < n; j++)
      out[i * n + j] = j;
    for (int j = 0; j < n - 2; j++)
      for (int pass = 0; pass < m % 4; pass++)
        for (int tap = 0; tap < 9; tap++)
          out[i * n + j] += in[(i + tap / 3) * n + j + tap % 3] * tap;
  }
}

int main(void) {
  static const int shapes[][2] = {{0, 3},   {1, 1},    {19, 67},  {64, 32},   {3, 3},
                                  {63, 65}, {65, 128}, {18, 259}, {131, 301}, {11, 2311}};
  for (int s = 0; s < problem_size(COUNT(shapes), 4); s++) {
    int m = shapes[s][0], n = shapes[s][1], count = m * n;
    float *in = CARVE(float, 2 * count, s % 4);
    short *bias = CARVE(short, n, 1);
    double *out = CARVE(double, 2 * count, s % 2);
    TWICE(permute(2, m, n, in, bias, out));

    for (int overlap = 0; overlap < 2; overlap++) {
      int *old = CARVE(int, count + 2, s % 3), *change = CARVE(int, 1, 0);
      int *next = overlap ? old + 2 : CARVE(int, count, 0);
      TWICE(smooth(m, n, old, next, change));
    }
    for (int shift = -1; shift <= 2; shift++) {
      short *values = CARVE(short, count + 2, 3) + 1;
      short *scaled = shift == 2 ? CARVE(short, count, 0) : values + shift;
      TWICE(scale(count, values, scaled));
    }
    unsigned char *pixels = CARVE(unsigned char, count, s == 6);
    short *gain = CARVE(short, count, 0);
    float *levels = CARVE(float, count, s == 7);
    TWICE(brighten(count, pixels, gain, levels));

    float *grid = CARVE(float, count, s % 2), *sums = CARVE(float, n, 0);
    TWICE(down_columns(m, n, grid, sums));

    int *image = CARVE(int, count, 1), *filtered = CARVE(int, count, 0);
    TWICE(filter_rows(m, n, image, filtered));
  }
}
