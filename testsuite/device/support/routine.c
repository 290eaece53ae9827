/* The routine for caller.c.
   SPDX-License-Identifier: GPL-3.0-or-later */
#pragma acc routine seq
int tripled(int value) {
  return 3 * value;
}
