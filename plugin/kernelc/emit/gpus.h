/* Chooses the NVIDIA architectures to compile for.  90 stands for sm_90.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_GPUS_H
#define OFFRAMP_EMIT_GPUS_H

#include "ir/support.h"

typedef IR_VEC(int) gpu_list;

struct gpu_choice {
  gpu_list cubins;
  int ptx; /* serves every later GPU too */
};

bool gpu_list_has(gpu_list list, int architecture);

/* REQUEST is the user's list, or null.  SUPPORTED ascends.  Returns null, or what is wrong. */
const char *choose_gpus(const char *request, gpu_list supported, struct gpu_choice *choice);

#endif
