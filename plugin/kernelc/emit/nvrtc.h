/* Compiles CUDA C with NVIDIA's NVRTC, which is opened on first need.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_NVRTC_H
#define OFFRAMP_EMIT_NVRTC_H

#include "kernelc/emit/emit.h"

struct cuda_source {
  const char *name, *text;
  bool relocatable, has_int128;
};

/* Whether this machine has an NVRTC, or the environment names one. */
bool nvrtc_is_wanted(void);

/* Adds to UNIT empty cubin and PTX images for the GPUs in OPTIONS, which nvrtc_compile then fills.
   Both return null, or what went wrong. */
struct nvrtc_job;
const char *nvrtc_plan(struct ir_unit *unit, const struct cuda_source *source,
                       const struct emit_options *options, struct nvrtc_job **planned);
const char *nvrtc_compile(struct nvrtc_job *job);

#endif
