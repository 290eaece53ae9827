/* A unit as another version of offramp might lay it out: only its start means anything to us.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "offramp-abi.h"
#include <string.h>

int main(void) {
  struct offramp_unit unit;
  memset(&unit, 0x5A, sizeof unit);
  unit.version = OFFRAMP_ABI_VERSION + 1;
  unit.file = "future.c";
  offramp_register_unit(&unit);
}
