/* Runs the kernel compiler on a unit.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_KERNELC_H
#define OFFRAMP_GCC_KERNELC_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel compiler that has answered, and is still making the CUDA images. */
struct kernelc_child {
  const char *program;
  int process;
  int sequel; /* where it writes them */
};

/* Sends UNIT to the program that COMMAND, ended by null, describes, and returns its verified
   answer; or null, with the reason in *ERROR.  Both texts stay in files whose names start with
   KEEP, unless that is null.  CHILD's `process` is zero unless there is more to come. */
struct ir_unit *run_kernelc(const struct ir_unit *unit, const char *const *command,
                            const char *keep, struct kernelc_child *child, const char **error);
/* Waits for CHILD, and fills ANSWER's empty images.  Returns a unit with further remarks, or null.
 */
struct ir_unit *finish_kernelc(struct kernelc_child *child, struct ir_unit *answer,
                               const char **error);

#ifdef __cplusplus
}
#endif
#endif
