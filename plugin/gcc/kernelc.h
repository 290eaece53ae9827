/* Runs the kernel compiler on a unit.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_KERNELC_H
#define OFFRAMP_GCC_KERNELC_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sends UNIT to the program that COMMAND, ended by null, describes, and returns its verified
   answer; or null, with the reason in *ERROR.  Both texts stay in files whose names start with
   KEEP, unless that is null. */
struct ir_unit *run_kernelc(const struct ir_unit *unit, const char *const *command,
                            const char *keep, const char **error);

#ifdef __cplusplus
}
#endif
#endif
