/* Programs for NVIDIA's compilers include this in place of <math.h>, which device code can use.
   SPDX-License-Identifier: MIT */
#include <math.h>
