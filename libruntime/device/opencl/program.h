/* Making OpenCL programs: from source, from the cache and from a prebuilt binary.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_OPENCL_PROGRAM_H
#define OFFRAMP_DEVICE_OPENCL_PROGRAM_H

#include "device/opencl/file.h"
#include "device/opencl/platform.h"

/* program.c: *PROGRAM is null after a failure. */

ofr_error ofr_opencl_create_context(const struct opencl_hardware *hardware, cl_context *context);
/* From ofr_text. */
const char *ofr_opencl_build_options(const struct opencl_hardware *hardware);
/* The error holds the compiler's log. */
ofr_error ofr_opencl_build(const struct opencl_hardware *hardware, cl_context context,
                           const char *source, cl_program *program);
ofr_error ofr_opencl_load_binary(const struct opencl_hardware *hardware, cl_context context,
                                 struct ofr_bytes binary, cl_program *program);
/* Empty if the driver gives none.  The caller frees its start. */
struct ofr_bytes ofr_opencl_binary_of(cl_program program);

/* cache.c */

ofr_error ofr_opencl_build_cached(const struct opencl_hardware *hardware, cl_context context,
                                  const char *source, cl_program *program);

/* prebuilt.c */

/* The name of the empty kernel by which a binary shows that it was made from SOURCE, a unit's
   pipeline image; from ofr_text. */
const char *ofr_opencl_stamp(const char *source);
bool ofr_opencl_is_stamped(cl_program program, const char *source);
/* The file is what the vendor's compiler wrote, or is sealed with the device's name. */
ofr_error ofr_opencl_load_prebuilt(const struct opencl_hardware *hardware, cl_context context,
                                   const char *path, cl_program *program);

#endif
