/* Linked only into static programs, which must do without vendors' drivers.
   SPDX-License-Identifier: MIT

   A driver would bring a second C library into the process, with threads of its own. */
#include "device/vendor.h"

#define BAN "a program linked with -static cannot load CUDA or OpenCL drivers"

const char *ofr_vendor_ban(void) {
  return BAN "; link it without -static";
}

/* The linker prints this for a program with a region.  GCC would flag the section for loading, so
   it is written by hand. */
__asm__(".pushsection .gnu.warning.offramp_register_unit\n"
        ".string \"" BAN ", so its regions will run on the host\"\n"
        ".popsection");
