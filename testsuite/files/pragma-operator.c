/* `_Pragma` looks to the preprocessor as it does without the plugin.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-devices emulator } */
/* { dg-launches 1 } */
#include "check.h"
#include <string.h>

#if defined(_Pragma)
#ifdef _Pragma
#define PARALLEL _Pragma("acc parallel loop")
#endif
#endif

#define QUOTE(text) #text
#define EXPAND_AND_QUOTE(text) QUOTE(text)
#define IGNORE_UNUSED _Pragma("GCC diagnostic ignored \"-Wunused-variable\"")

int main(void) {
  int values[8];
  IGNORE_UNUSED
  int unused;
  PARALLEL
  for (int i = 0; i < 8; i++)
    values[i] = i;
  CHECK_EACH(i, 8, values, i);
  CHECK(!strcmp(EXPAND_AND_QUOTE(_Pragma("GCC ivdep")), "_Pragma(\"GCC ivdep\")"));
}
