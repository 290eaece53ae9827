/* Device code for a unit's kernels and routines.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_H
#define OFFRAMP_EMIT_H

#include "ir/ir.h"

struct emit_options {
  const char *gpu;  /* "sm_80,sm_90", "none", or null for the default */
  const char *keep; /* the start of the names for generated sources, or null to keep none */
  /* For line information: the absolute folder that files are named from.  Null for none. */
  const char *source_folder;
  bool fast_math, flush_to_zero; /* for NVRTC */
  const char *registers; /* the most that a lane of a CUDA kernel should use, in digits; or null */
  /* Optional: called before the slowest step, when UNIT lacks only its CUDA images' bytes. */
  void (*before_nvrtc)(struct ir_unit *unit);
};

/* Whether to make code for TARGET: CUDA needs NVRTC. */
bool emit_has_target(enum offramp_target target, const struct emit_options *options);

/* Why TARGET cannot run KERNEL or a routine that it calls, with the place in *AT; null if it can,
   and then kernel->needs is filled. */
const char *emit_refusal(struct ir_unit *unit, struct ir_function *kernel, struct ir_location *at);

/* Adds the images of every target to UNIT, and fills its key and the limits of its exports, and
   makes its kernels' names unique.  A failure becomes an
   error among its remarks. */
void emit_images(struct ir_unit *unit, const struct emit_options *options);

#endif
