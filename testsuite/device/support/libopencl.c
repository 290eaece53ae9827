/* A stand-in for a vendor's OpenCL library: the system's own, disguised.  It is linked with the
   ICD loader, which supplies every function that is not here.  Calls of note are listed on stderr.
   SPDX-License-Identifier: GPL-3.0-or-later

   Words in DISGUISE:
     gpu, accelerator                             the devices' type
     emulation                                    their name
     no-double, no-atomic64, no-svm, no-compiler  what they lack
     eager                                        small writes read the host at once, as NVIDIA's do
     new-driver                                   another driver version
     bad-compiler                                 every build fails
     fault                                        so does every wait after a launch */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static bool disguised(const char *word) {
  const char *words = getenv("DISGUISE");
  return words && strstr(words, word);
}

static void blank_out(char *text, const char *word) {
  for (char *found; (found = strstr(text, word));)
    memset(found, ' ', strlen(word));
}

static void overwrite(char *text, const char *start) {
  memcpy(text, start, strnlen(start, strlen(text)));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info which, size_t room, void *value,
                       size_t *bytes) {
  cl_int status = REAL(clGetDeviceInfo)(device, which, room, value, bytes);
  if (status || !value)
    return status;
  if (which == CL_DEVICE_TYPE && disguised("gpu"))
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (which == CL_DEVICE_TYPE && disguised("accelerator"))
    *(cl_device_type *)value = CL_DEVICE_TYPE_ACCELERATOR;
  if (which == CL_DEVICE_NAME && disguised("emulation"))
    overwrite(value, "Emulation ");
  if (which == CL_DRIVER_VERSION && disguised("new-driver"))
    overwrite(value, "new");
  if (which == CL_DEVICE_EXTENSIONS && disguised("no-double"))
    blank_out(value, "cl_khr_fp64");
  if (which == CL_DEVICE_EXTENSIONS && disguised("no-atomic64"))
    blank_out(value, "cl_khr_int64_base_atomics");
  if (which == CL_DEVICE_COMPILER_AVAILABLE && disguised("no-compiler"))
    *(cl_bool *)value = CL_FALSE;
  return which == CL_DEVICE_SVM_CAPABILITIES && disguised("no-svm") ? CL_INVALID_VALUE : CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *status) {
  static const char *broken = "#error the stand-in's complaint\n";
  (void)fputs("opencl: from source\n", stderr);
  if (disguised("no-compiler"))
    abort();
  if (disguised("bad-compiler"))
    return REAL(clCreateProgramWithSource)(context, 1, &broken, NULL, status);
  return REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  (void)fprintf(stderr, "opencl: build %s\n", options);
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

/* An FPGA's driver warns likewise. */
static void check_alignment(size_t offset, size_t bytes, const void *host) {
  if (bytes >= 1024 && (offset | (size_t)host) % 64)
    (void)fputs("opencl: unaligned transfer\n", stderr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *host, cl_uint count, const cl_event *events,
                            cl_event *event) {
  static char captured[1 << 20];
  static size_t used;
  check_alignment(offset, bytes, host);
  if (disguised("eager") && bytes <= 64)
    host = memcpy(captured + __atomic_fetch_add(&used, 64, __ATOMIC_RELAXED) % sizeof captured,
                  host, bytes);
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, bytes, host, count, events,
                                    event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *host, cl_uint count, const cl_event *events,
                           cl_event *event) {
  check_alignment(offset, bytes, host);
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, bytes, host, count, events,
                                   event);
}

static _Atomic bool launched;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offsets, const size_t *items, const size_t *lanes,
                              cl_uint count, const cl_event *events, cl_event *event) {
  cl_uint arguments = 0;
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
  (void)fprintf(stderr, "opencl: launch items=%zu arguments=%u\n", *items, arguments);
  launched = true;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offsets, items, lanes, count, events,
                                      event);
}

cl_int clFinish(cl_command_queue queue) {
  cl_int status = REAL(clFinish)(queue);
  return launched && disguised("fault") ? CL_OUT_OF_RESOURCES : status;
}
