/* The facts about each kind of device that steer the schedules.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/target.h"

enum { KIB = 1024 };

/* A GPU sets private memory aside for every lane that it can hold, so a little goes a long way.
   OpenCL promises 32 KiB of scratchpad, of which reductions need some. */
static const struct target targets[OFFRAMP_TARGET_COUNT] = {
    {.id = OFFRAMP_TARGET_THREADS, .name = "Multicore", .lanes = 1, .private_bytes = 64L * KIB},
    {.id = OFFRAMP_TARGET_CUDA,
     .name = "NVIDIA GPU",
     .lanes = 256,
     .max_lanes = 1024,
     .resident_lanes = 2048,
     .warp = 32,
     .lanes_are_exact = true,
     .groups_cooperate = true,
     .private_bytes = 4L * KIB,
     .tile_bytes = 48L * KIB,
     .shared_bytes = 16L * KIB},
    {.id = OFFRAMP_TARGET_OPENCL,
     .name = "OpenCL",
     .lanes = 256,
     .max_lanes = 1024,
     .resident_lanes = 2048,
     .private_bytes = 2L * KIB,
     .tile_bytes = 31L * KIB,
     .shared_bytes = 16L * KIB},
    {.id = OFFRAMP_TARGET_PIPELINE, .name = "FPGA", .lanes = 1, .private_bytes = 16L * KIB},
};

const struct target *target_facts(enum offramp_target id) {
  return &targets[id];
}
