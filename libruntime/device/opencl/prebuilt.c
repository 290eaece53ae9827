/* OpenCL binaries that were built ahead of time, as those for FPGAs must be.
   SPDX-License-Identifier: MIT */
#include "device/opencl/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *ofr_opencl_stamp(const char *source) {
  return ofr_text("offramp_stamp_%016" PRIx64, ofr_hash_bytes(source, strlen(source)));
}

bool ofr_opencl_is_stamped(cl_program program, const char *source) {
  cl_int status;
  cl_kernel stamp = ofr_cl.clCreateKernel(program, ofr_opencl_stamp(source), &status);
  if (!status)
    ofr_cl.clReleaseKernel(stamp);
  return !status;
}

static ofr_error load_file(const struct opencl_hardware *hardware, cl_context context,
                           struct ofr_bytes file, cl_program *program) {
  const char *device_name = NULL;
  struct ofr_bytes binary = file;
  enum ofr_seal seal = ofr_unseal(file, &device_name, &binary);
  if (!file.length)
    return "the file is empty";
  if (seal == OFR_SEAL_BROKEN)
    return "the file is damaged or cut short";
  ofr_error error = ofr_opencl_load_binary(hardware, context, binary, program);
  return error && device_name ? ofr_text("it was built for %s: %s", device_name, error) : error;
}

ofr_error ofr_opencl_load_prebuilt(const struct opencl_hardware *hardware, cl_context context,
                                   const char *path, cl_program *program) {
  struct ofr_bytes file;
  ofr_error error = ofr_read_file(path, &file);
  if (!error)
    error = load_file(hardware, context, file, program);
  free(file.start);
  return error ? ofr_text("cannot load the binary %s (OFFRAMP_OPENCL_BINARY) on %s: %s", path,
                          hardware->description.name, error)
               : NULL;
}
