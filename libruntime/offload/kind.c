/* The one choice of the kind of device that a process's LEO directives use.
   SPDX-License-Identifier: MIT */
#include "offload/card.h"

enum ofr_kind ofr_offload_kind(void) {
  return OFR_EMULATOR;
}
