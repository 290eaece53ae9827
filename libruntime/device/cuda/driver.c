/* Loading the CUDA driver.
   SPDX-License-Identifier: MIT */
#include "device/cuda/driver.h"

#include "device/device.h"
#include "device/vendor.h"

struct ofr_cuda_driver ofr_cuda;

const char *ofr_cuda_load_driver(void) {
  static const struct ofr_vendor_function functions[] = {
#define CUDA_FUNCTION(name, suffix, parameters) {#name #suffix, &ofr_cuda.name, false},
#include "device/cuda/driver.def"
#undef CUDA_FUNCTION
      {0}};
  return ofr_vendor_load("libcuda.so.1", functions);
}

const char *ofr_cuda_explain(CUresult result) {
  const char *name, *words;
  if (ofr_cuda.cuGetErrorName(result, &name) || ofr_cuda.cuGetErrorString(result, &words))
    return ofr_text("CUDA error %d", result);
  return ofr_text("%s (%s)", words, name);
}
