/* A unit's OpenCL program: built from its source and that of its imports, or found in the
   prebuilt binary.
   SPDX-License-Identifier: MIT */
#include "device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static const struct offramp_image *source_of(const struct opencl_device *device,
                                             const struct offramp_unit *unit) {
  int64_t kind = device->binary ? OFFRAMP_IMAGE_PIPELINE : OFFRAMP_IMAGE_OPENCL;
  for (int64_t i = 0; i < unit->image_count; i++)
    if (unit->images[i].kind == kind)
      return &unit->images[i];
  return NULL;
}

static ofr_error build_units(struct opencl_device *device, const struct offramp_unit **units,
                             cl_program *program) {
  char *source = NULL;
  size_t length = 0;
  for (int i = 0; units[i]; i++) {
    const struct offramp_image *image = source_of(device, units[i]);
    source = ofr_resize(source, length + (size_t)image->length + 1, 1);
    memcpy(source + length, image->bytes, (size_t)image->length + 1);
    length += (size_t)image->length;
  }
  ofr_error error = ofr_opencl_build_cached(device->hardware, device->context, source, program);
  free(source);
  return error ? ofr_text("cannot build the kernels of %s for %s: %s", units[0]->file,
                          device->hardware->description.name, error)
               : NULL;
}

static ofr_error find_units(struct opencl_device *device, const struct offramp_unit **units,
                            cl_program *program) {
  for (; *units; units++)
    if (!ofr_opencl_is_stamped(device->binary, source_of(device, *units)->bytes))
      return ofr_text("the binary %s is stale or belongs to another program: it was not made from "
                      "the kernels that %s has now; make it again from the output of "
                      "`offramp-fpga source`",
                      device->binary_path, (*units)->file);
  *program = device->binary;
  return NULL;
}

static ofr_error check_sources(const struct opencl_device *device,
                               const struct offramp_unit **units) {
  for (; *units; units++)
    if (!source_of(device, *units))
      return ofr_text("%s has no OpenCL code", (*units)->file);
  return NULL;
}

static void load(struct opencl_device *device, const struct offramp_unit *unit,
                 struct opencl_module *module) {
  const struct offramp_unit **units = ofr_start_linkage(
      &module->linkage, unit, device->binary ? OFFRAMP_TARGET_PIPELINE : OFFRAMP_TARGET_OPENCL);
  if (!units)
    return;
  ofr_error error = check_sources(device, units);
  bool unfit = error;
  if (!error)
    error = device->binary ? find_units(device, units, &module->program)
                           : build_units(device, units, &module->program);
  if (error)
    ofr_fail_linkage(&module->linkage, error, unfit);
  free(units);
}

static void *new_module(void *device, const struct offramp_unit *unit) {
  struct opencl_module *module =
      ofr_allocate(sizeof *module + (size_t)unit->kernel_count * sizeof *module->kernels);
  module->kernel_count = unit->kernel_count;
  for (int64_t i = 0; i < module->kernel_count; i++)
    pthread_mutex_init(&module->kernels[i].lock, NULL);
  load(device, unit, module);
  return module;
}

struct opencl_module *ofr_opencl_module(struct opencl_device *device,
                                        const struct offramp_unit *unit, void **loaded) {
  return ofr_load_once(loaded, &device->loading, new_module, device, unit);
}

static const char *refusal_of_needs(const struct opencl_hardware *hardware, int64_t needs) {
  int64_t unmet = needs & ~hardware->features;
  return unmet ? ofr_text("it needs %s, which %s lacks", ofr_opencl_need_name(unmet),
                          hardware->description.name)
               : NULL;
}

const char *ofr_opencl_refusal(void *any_device, const struct offramp_region *region,
                               void **loaded) {
  struct opencl_device *device = any_device;
  const char *reason = refusal_of_needs(device->hardware, region->needs);
  if (reason)
    return reason;
  const struct ofr_linkage *linkage = &ofr_opencl_module(device, region->unit, loaded)->linkage;
  reason = ofr_linkage_refusal(linkage, region);
  if (reason || !(region->flags & OFFRAMP_REGION_CALLS_ROUTINES))
    return reason;
  return refusal_of_needs(device->hardware, linkage->routine_needs);
}

void ofr_opencl_unload(void *any_device, void *loaded) {
  struct opencl_device *device = any_device;
  struct opencl_module *module = loaded;
  for (int64_t i = 0; i < module->kernel_count; i++) {
    if (module->kernels[i].handle)
      ofr_cl.clReleaseKernel(module->kernels[i].handle);
    pthread_mutex_destroy(&module->kernels[i].lock);
  }
  if (module->program && module->program != device->binary)
    ofr_cl.clReleaseProgram(module->program);
  ofr_destroy_linkage(&module->linkage);
  free(module);
}
