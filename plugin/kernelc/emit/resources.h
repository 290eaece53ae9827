/* Adds to the remarks on kernels what NVIDIA's assembler gave them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_RESOURCES_H
#define OFFRAMP_EMIT_RESOURCES_H

#include "ir/ir.h"

/* LOG is that of `ptxas -v`, for one architecture. */
void explain_resources(struct ir_unit *unit, int architecture, const char *log);

#endif
