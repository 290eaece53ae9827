/* Compiles CUDA C with NVIDIA's NVRTC, which is opened on first need.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_NVRTC_H
#define OFFRAMP_EMIT_NVRTC_H

#include "kernelc/emit/emit.h"

struct cuda_source {
  const char *name, *text;
  bool relocatable, has_int128;
};

/* Whether the build was configured with NVRTC, or the environment names one. */
bool nvrtc_is_configured(void);

/* Adds cubins and PTX for the GPUs in OPTIONS to UNIT.  Returns null, or what went wrong. */
const char *nvrtc_add_images(struct ir_unit *unit, const struct cuda_source *source,
                             const struct emit_options *options);

#endif
