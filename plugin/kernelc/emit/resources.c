/* Adds to the remarks on kernels what NVIDIA's assembler gave them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/resources.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The number that stands before the first UNIT in TEXT; 0 if there is none. */
static long amount_of(const char *text, const char *unit) {
  const char *digits = strstr(text, unit);
  while (digits && digits > text && isdigit((unsigned char)digits[-1]))
    digits--;
  return digits ? strtol(digits, NULL, 10) : 0;
}

void explain_resources(struct ir_unit *unit, int architecture, const char *log) {
  IR_EACH (remark, unit->remarks) {
    if (!remark->kernel || remark->kernel->target != OFFRAMP_TARGET_CUDA)
      continue;
    const char *entry =
        strstr(log, ir_format("Function properties for %s\n", remark->kernel->symbol->name));
    if (!entry)
      continue;
    long stack = amount_of(entry, " bytes stack frame");
    long spills = amount_of(entry, " bytes spill stores");
    remark->text = ir_format("%ld registers%s%s on sm_%d, %s", amount_of(entry, " registers"),
                             stack ? ir_format(" and %ld bytes of stack", stack) : "",
                             spills ? ir_format(" (%ld bytes spilled)", spills) : "", architecture,
                             remark->text);
  }
}
