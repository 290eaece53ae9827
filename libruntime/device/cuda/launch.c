/* Launching CUDA kernels.  Units are loaded, and their kernels looked up, on first need.
   SPDX-License-Identifier: MIT */
#include "device/cuda/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kernel {
  CUfunction function; /* set last, so that a thread that sees it sees the rest */
  int max_lanes, parameter_count;
  int64_t scratchpad; /* the most dynamic shared memory that it may have so far */
};

struct module {
  CUmodule handle;
  struct ofr_linkage linkage;
  struct kernel kernels[];
};

static void *new_module(void *device, const struct offramp_unit *unit) {
  struct module *module =
      ofr_allocate(sizeof *module + (size_t)unit->kernel_count * sizeof *module->kernels);
  module->handle = ofr_cuda_load_module(device, unit, &module->linkage);
  return module;
}

static struct module *module_of(struct cuda_device *device, const struct offramp_unit *unit,
                                void **loaded) {
  return ofr_load_once(loaded, &device->loading, new_module, device, unit);
}

const char *ofr_cuda_refusal(void *device, const struct offramp_region *region, void **loaded) {
  return ofr_linkage_refusal(&module_of(device, region->unit, loaded)->linkage, region);
}

void ofr_cuda_unload(void *device, void *loaded) {
  struct module *module = loaded;
  if (!module->linkage.failure && !ofr_cuda_bind(device))
    ofr_cuda.cuModuleUnload(module->handle);
  ofr_destroy_linkage(&module->linkage);
  free(module);
}

static CUresult look_up(const struct cuda_device *device, CUmodule module,
                        const struct offramp_kernel *entry, struct kernel *kernel) {
  CUfunction function;
  int static_bytes = 0;
  CUresult result = ofr_cuda.cuModuleGetFunction(&function, module, entry->name);
  if (!result)
    result = ofr_cuda.cuFuncGetAttribute(&kernel->max_lanes,
                                         CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
  if (!result)
    result =
        ofr_cuda.cuFuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  if (result)
    return result;
  kernel->parameter_count = (int)strlen(entry->signature);
  __atomic_store_n(&kernel->scratchpad, device->scratchpad - static_bytes, __ATOMIC_RELAXED);
  __atomic_store_n(&kernel->function, function, __ATOMIC_RELEASE);
  return CUDA_SUCCESS;
}

static CUresult widen_scratchpad(struct kernel *kernel, int64_t bytes) {
  CUresult result =
      ofr_cuda.cuFuncSetAttribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  bytes < INT32_MAX ? (int)bytes : INT32_MAX);
  if (!result)
    __atomic_store_n(&kernel->scratchpad, bytes, __ATOMIC_RELEASE);
  return result;
}

static ofr_error prepare(struct cuda_device *device, struct module *module,
                         const struct ofr_launch *launch) {
  struct kernel *kernel = &module->kernels[launch->kernel];
  if (__atomic_load_n(&kernel->function, __ATOMIC_ACQUIRE) &&
      launch->scratchpad_bytes <= __atomic_load_n(&kernel->scratchpad, __ATOMIC_ACQUIRE))
    return NULL;
  const struct offramp_kernel *entry = &launch->unit->kernels[launch->kernel];
  ofr_error error = NULL;
  CUresult result;
  pthread_mutex_lock(&device->loading);
  if (!kernel->function && (result = look_up(device, module->handle, entry, kernel)))
    error = ofr_text("cannot load the kernel %s: %s", entry->name, ofr_cuda_check(device, result));
  else if (launch->scratchpad_bytes > kernel->scratchpad &&
           (result = widen_scratchpad(kernel, launch->scratchpad_bytes)))
    error = ofr_text("the kernel cannot have %ld bytes of shared memory: %s",
                     (long)launch->scratchpad_bytes, ofr_cuda_check(device, result));
  pthread_mutex_unlock(&device->loading);
  return error;
}

static CUresult enqueue(struct cuda_queue *queue, const struct kernel *kernel,
                        const struct ofr_launch *launch) {
  /* A narrow parameter is the low end of its word, which is also where the word starts. */
  void *parameters[kernel->parameter_count + 1];
  for (int i = 0; i < kernel->parameter_count; i++)
    parameters[i] = (void *)&launch->arguments[i];
  return ofr_cuda.cuLaunchKernel(kernel->function, (unsigned)launch->groups, 1, 1,
                                 (unsigned)launch->lanes, 1, 1, (unsigned)launch->scratchpad_bytes,
                                 queue->stream, parameters, NULL);
}

ofr_error ofr_cuda_launch(void *any_queue, struct ofr_launch *launch) {
  struct cuda_queue *queue = any_queue;
  struct cuda_device *device = queue->device;
  if (launch->groups > INT32_MAX)
    return ofr_text("%ld gangs are more than a GPU can launch", (long)launch->groups);
  struct module *module = module_of(device, launch->unit, launch->loaded);
  ofr_error error = module->linkage.failure ?: ofr_cuda_check(device, ofr_cuda_bind(device));
  if (!error)
    error = prepare(device, module, launch);
  if (!error && launch->marks) {
    launch->marks->issued = ofr_now();
    error = ofr_cuda_mark(queue, &launch->marks->start);
  }
  if (error)
    return error;

  const struct kernel *kernel = &module->kernels[launch->kernel];
  while (launch->lanes > kernel->max_lanes)
    launch->lanes /= 2;
  if (launch->unit->kernels[launch->kernel].needs & OFFRAMP_NEEDS_PRINTF)
    (void)fflush(stdout);
  queue->stage.computes = true;
  CUresult result = enqueue(queue, kernel, launch);
  /* A launch that does not block can only report the fault of an earlier one. */
  bool may_be_at_fault = device->launches_block ? result : !result;
  if (may_be_at_fault)
    ofr_suspect(&device->suspects, queue, launch);
  return ofr_cuda_check(device, result);
}
