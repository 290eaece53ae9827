/* The name that <acc_callback.h> had before OpenACC 3.2.
   SPDX-License-Identifier: MIT */
#include <acc_callback.h>
