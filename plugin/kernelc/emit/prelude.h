/* Picks from the device prelude what generated code uses.
   SPDX-License-Identifier: GPL-3.0-or-later

   The files in prelude/ are made of parts, each starting at a line "/// NAME".  Generated code
   asks for a part just by naming it.  NAME may hold placeholders such as $T, which prelude.c
   lists; the first part that matches, in the dialect's file and then in the common ones, is
   written out with them filled in. */
#ifndef OFFRAMP_EMIT_PRELUDE_H
#define OFFRAMP_EMIT_PRELUDE_H

#include "kernelc/emit/printer.h"

bool prelude_defines(const struct program *program, const char *name);

/* The dialect's basics, and every part that CODE names, each after those that it uses. */
const char *prelude_for(const struct program *program, const char *code);

#endif
