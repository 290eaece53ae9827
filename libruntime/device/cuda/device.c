/* The `nvidia` device: finding GPUs, their contexts and their memory.
   SPDX-License-Identifier: MIT */
#include "device/cuda/cuda.h"

#include <stdlib.h>
#include <string.h>

static struct ofr_description *descriptions;

static const char *explain_absence(CUresult result) {
  if (result == CUDA_ERROR_STUB_LIBRARY)
    return "libcuda.so.1 is the toolkit's stub, not the driver; take the `stubs` directory off "
           "LD_LIBRARY_PATH";
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_NO_DEVICE)
    return ofr_text("the NVIDIA driver did not start: %s; check it with nvidia-smi",
                    ofr_cuda_explain(result));
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  if (visible)
    return ofr_text("CUDA_VISIBLE_DEVICES is \"%s\", which names no GPU; unset or correct it",
                    visible);
  return "the NVIDIA driver sees no GPU; check with nvidia-smi, and in a container pass the GPU in";
}

static CUresult read_description(int number, struct ofr_description *description) {
  CUdevice handle = 0;
  char name[256] = "";
  int version = 0;
  size_t memory = 0;
  CUresult result = ofr_cuda.cuDeviceGet(&handle, number)
                        ?: ofr_cuda.cuDeviceGetName(name, sizeof name - 1, handle)
                        ?: ofr_cuda.cuDeviceTotalMem(&memory, handle)
                        ?: ofr_cuda.cuDriverGetVersion(&version);
  const char *driver = ofr_text("CUDA %d.%d", version / 1000, version % 1000 / 10);
  *description =
      (struct ofr_description){ofr_copy_text(name), "NVIDIA", ofr_copy_text(driver), memory};
  return result;
}

static void take_census(struct ofr_census *census) {
  const char *complaint = ofr_cuda_load_driver();
  if (complaint) {
    census->missing = ofr_copy_text(ofr_text("no usable NVIDIA driver (%s); install or update it, "
                                             "on Debian as nvidia-driver and libcuda1",
                                             complaint));
    return;
  }
  int count = 0;
  CUresult result = ofr_cuda.cuInit(0);
  if (!result)
    result = ofr_cuda.cuDeviceGetCount(&count);
  descriptions = ofr_allocate((size_t)count * sizeof *descriptions);
  for (int number = 0; !result && number < count; number++)
    result = read_description(number, &descriptions[number]);
  if (result || !count) {
    census->missing = ofr_copy_text(explain_absence(result));
    return;
  }
  census->count = count;
  census->preferred = 0;
}

static void describe(int number, struct ofr_description *description) {
  *description = descriptions[number];
}

static bool is_kernel_fault(CUresult result) {
  return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
         result == CUDA_ERROR_ASSERT ||
         (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

ofr_error ofr_cuda_check(struct cuda_device *device, CUresult result) {
  if (!result)
    return NULL;
  if (!is_kernel_fault(result))
    return ofr_cuda_explain(result);
  return ofr_blame(&device->suspects, ofr_text("device fault: %s", ofr_cuda_explain(result)));
}

CUresult ofr_cuda_bind(const struct cuda_device *device) {
  CUcontext current;
  CUresult result = ofr_cuda.cuCtxGetCurrent(&current);
  return result || current == device->context ? result : ofr_cuda.cuCtxSetCurrent(device->context);
}

/* Keeps the first failure in *RESULT. */
static int attribute(const struct cuda_device *device, CUdevice_attribute which, CUresult *result) {
  int value = 0;
  if (!*result)
    *result = ofr_cuda.cuDeviceGetAttribute(&value, which, device->handle);
  return value;
}

static CUresult learn_facts(struct cuda_device *device, struct ofr_facts *facts) {
  CUresult result = CUDA_SUCCESS;
  int major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &result);
  int minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &result);
  int threads = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &result);
  device->architecture = 10 * major + minor;
  device->scratchpad = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, &result);
  facts->target = OFFRAMP_TARGET_CUDA;
  facts->units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &result);
  facts->max_lanes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &result);
  facts->scratchpad = device->scratchpad;
  device->resident_threads = (size_t)facts->units * threads;
  return result;
}

static ofr_error select_device(void *device) {
  return ofr_cuda_check(device, ofr_cuda_bind(device));
}

/* The primary context is the one that cudart, cuBLAS and MPI libraries use. */
static ofr_error open_device(int number, void **any_device, struct ofr_facts *facts) {
  struct cuda_device *device = ofr_allocate(sizeof *device);
  CUresult result = ofr_cuda.cuDeviceGet(&device->handle, number);
  if (!result)
    result = learn_facts(device, facts);
  if (!result)
    result = ofr_cuda.cuDevicePrimaryCtxRetain(&device->context, device->handle);
  if (result) {
    free(device);
    return ofr_cuda_explain(result);
  }
  const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
  device->launches_block = blocking && !strcmp(blocking, "1");
  device->description = descriptions[number];
  pthread_mutex_init(&device->loading, NULL);
  ofr_pinned_init(&device->pool, &ofr_cuda_transport, device);
  ofr_suspects_init(&device->suspects);
  *any_device = device;
  return select_device(device);
}

static void close_device(void *any_device) {
  struct cuda_device *device = any_device;
  ofr_cuda_bind(device);
  if (device->origin)
    ofr_cuda.cuEventDestroy(device->origin);
  ofr_pinned_destroy(&device->pool);
  ofr_suspects_destroy(&device->suspects);
  pthread_mutex_destroy(&device->loading);
  ofr_cuda.cuDevicePrimaryCtxRelease(device->handle);
  free(device);
}

static size_t free_memory(void *device) {
  size_t available, total;
  return ofr_cuda_bind(device) || ofr_cuda.cuMemGetInfo(&available, &total) ? 0 : available;
}

/* Managed memory counts as the device's.  Pinned memory stays the host's, and is copied. */
static ofr_error reaches(void *device, const void *address, bool *reached) {
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void *answer = &type;
  /* The call for one attribute fails on host memory, which compute-sanitizer would report. */
  CUresult result =
      ofr_cuda_bind(device)
          ?: ofr_cuda.cuPointerGetAttributes(1, &wanted, &answer, (CUdeviceptr)address);
  *reached = type == CU_MEMORYTYPE_DEVICE;
  return ofr_cuda_check(device, result);
}

static ofr_error allocate(void *device, size_t bytes, void **address) {
  CUdeviceptr allocated = 0;
  CUresult result = ofr_cuda_bind(device);
  if (!result)
    result = ofr_cuda.cuMemAlloc(&allocated, bytes);
  *address = result ? NULL : (void *)allocated;
  return result == CUDA_ERROR_OUT_OF_MEMORY ? NULL : ofr_cuda_check(device, result);
}

static void release(void *device, void *address) {
  if (!ofr_cuda_bind(device))
    ofr_cuda.cuMemFree((CUdeviceptr)address);
}

/* The program is about to call CUDA itself, so it needs the context too. */
static ofr_error handle(void *any_device, void *any_queue, enum ofr_handle which, void **found) {
  struct cuda_device *device = any_device;
  struct cuda_queue *queue = any_queue;
  if (which != OFR_HANDLE_QUEUE) {
    *found = which == OFR_HANDLE_DEVICE ? (void *)&device->handle : device->context;
    return select_device(device);
  }
  *found = queue->stream;
  return select_device(device) ?: ofr_cuda_check(device, ofr_stage_lend(&queue->stage));
}

const struct ofr_backend ofr_cuda_backend = {
    .name = "nvidia",
    .label = "CUDA",
    .census = take_census,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .select = select_device,
    .free_memory = free_memory,
    .reaches = reaches,
    .allocate = allocate,
    .release = release,
    .create_queue = ofr_cuda_create_queue,
    .destroy_queue = ofr_cuda_destroy_queue,
    .wait = ofr_cuda_wait,
    .test = ofr_cuda_test,
    .join = ofr_cuda_join,
    .upload = ofr_cuda_upload,
    .download = ofr_cuda_download,
    .scatter = ofr_cuda_scatter,
    .copy = ofr_cuda_copy,
    .fill = ofr_cuda_fill,
    .refusal = ofr_cuda_refusal,
    .launch = ofr_cuda_launch,
    .unload = ofr_cuda_unload,
    .mark = ofr_cuda_mark,
    .read_marks = ofr_cuda_read_marks,
    .handle = handle,
    .adopt_stream = ofr_cuda_adopt_stream,
};
