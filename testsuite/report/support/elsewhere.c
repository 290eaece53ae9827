/* A routine in a file of its own.
   SPDX-License-Identifier: GPL-3.0-or-later */
static const double weights[] = {0.5, 2, 4};

#pragma acc routine seq
double weigh(const double *values, int i) {
  return values[i] * weights[i % 3];
}
