/* A file that only an option marks for the device.
   SPDX-License-Identifier: MIT */
extern int level;

int shared_out(void) {
  return level;
}
