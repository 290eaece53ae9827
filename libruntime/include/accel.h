/* The runtime library, under the name that programs for PGI's Accelerator model include.
   SPDX-License-Identifier: MIT */
#include <openacc.h>
