/* The routine for caller.c, which computes in type REAL.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef REAL
#define REAL float
#endif

#pragma acc routine seq
int tripled(int value) {
  return (int)(((REAL)value + (REAL)0.1) * (REAL)3.000001);
}
