/* A routine in a unit of its own, so that the driver has to link.
   SPDX-License-Identifier: GPL-3.0-or-later */
#pragma acc routine seq
int scaled(int value) {
  return 5 * value + 1;
}
