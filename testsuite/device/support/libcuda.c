/* A stand-in for libcuda.so.1 with host memory for a GPU.  It runs no kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

   It is as lazy and as strict as the driver may be: queued work happens only when something waits
   for it, and a thread needs a current context.  Calls of note are listed on stderr.

   GPU_COUNT, GPU_ARCHITECTURE, GPU_MEGABYTES, GPU_KERNEL_LANES   what the machine has
   GPU_OWN_ADDRESS=n                                              as if from cudaMalloc
   GPU_FAILS=cuName:status                                        that call always fails
   GPU_FAULT=n                                                    launch n touches a bad address */
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_MEMORY = 2, INVALID_DEVICE = 101, INVALID_CONTEXT = 201 };
enum { NOT_READY = 600, ILLEGAL_ADDRESS = 700 };
enum { MOST_DEVICES = 8, MOST_PINNED = 256 };

static long setting(const char *name, long otherwise) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : otherwise;
}

__attribute__((format(printf, 1, 2))) static int note(const char *format, ...) {
  char line[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "gpu: %s\n", line);
  return 0;
}

static int injected_failure(const char *function) {
  const char *fails = getenv("GPU_FAILS");
  size_t length = strlen(function);
  bool named = fails && !strncmp(fails, function, length) && fails[length] == ':';
  return named ? (int)strtol(fails + length + 1, NULL, 10) : 0;
}

static __thread void *current_context;
static _Atomic int sticky_error;

#define ENTER()                                                                                    \
  do {                                                                                             \
    int failure = current_context ? sticky_error ?: injected_failure(__func__) : INVALID_CONTEXT;  \
    if (failure)                                                                                   \
      return failure;                                                                              \
  } while (0)

/* ---- All streams share one list of work.  A stream or event is a position in it. ---- */

struct work {
  enum { COPY, FILL, CALL, FAULT } kind;
  void *to;
  const void *from;
  size_t bytes;
  unsigned char value;
  void (*function)(void *);
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct work *list;
static size_t queued, done, null_stream;

static size_t *position(size_t *stream) {
  return stream ? stream : &null_stream;
}

static int add(size_t *stream, struct work work) {
  pthread_mutex_lock(&lock);
  if (queued % 1024 == 0 && !(list = reallocarray(list, queued + 1024, sizeof *list)))
    abort();
  list[queued++] = work;
  *position(stream) = queued;
  pthread_mutex_unlock(&lock);
  return 0;
}

static int run_until(const size_t *end) {
  pthread_mutex_lock(&lock);
  if (done < *end && gettid() == getpid())
    note("the main thread blocks");
  for (; done < *end && !sticky_error; done++) {
    const struct work *work = &list[done];
    if (work->kind == COPY)
      memcpy(work->to, work->from, work->bytes);
    else if (work->kind == FILL)
      memset(work->to, work->value, work->bytes);
    else if (work->kind == CALL)
      work->function(work->to);
    else
      sticky_error = ILLEGAL_ADDRESS;
  }
  pthread_mutex_unlock(&lock);
  return sticky_error;
}

static int new_position(size_t **handle) {
  *handle = calloc(1, sizeof **handle);
  return 0;
}

static int free_handle(void *handle) {
  free(handle);
  return 0;
}

static int move_up_to(size_t *moved, const size_t *target) {
  pthread_mutex_lock(&lock);
  *moved = *moved > *target ? *moved : *target;
  pthread_mutex_unlock(&lock);
  return 0;
}

static bool is_done(const size_t *end) {
  pthread_mutex_lock(&lock);
  bool reached = done >= *end;
  pthread_mutex_unlock(&lock);
  return reached;
}

int cuStreamCreate(size_t **stream, unsigned flags) {
  ENTER();
  note("stream flags=%u", flags);
  return new_position(stream);
}

int cuStreamDestroy_v2(size_t *stream) {
  return free_handle(stream);
}

int cuStreamSynchronize(size_t *stream) {
  ENTER();
  note("wait");
  return run_until(position(stream));
}

/* Being asked gets the work going, so that polling ends. */
int cuStreamQuery(size_t *stream) {
  ENTER();
  return is_done(position(stream)) ? 0 : run_until(position(stream)) ?: NOT_READY;
}

int cuStreamWaitEvent(size_t *stream, size_t *event, unsigned flags) {
  ENTER();
  return flags ? 1 : move_up_to(position(stream), event);
}

int cuEventCreate(size_t **event, unsigned flags) {
  (void)flags;
  ENTER();
  return new_position(event);
}

int cuEventDestroy_v2(size_t *event) {
  return free_handle(event);
}

int cuEventRecord(size_t *event, size_t *stream) {
  ENTER();
  return move_up_to(event, position(stream));
}

int cuEventQuery(size_t *event) {
  ENTER();
  return is_done(event) ? 0 : NOT_READY;
}

int cuEventSynchronize(size_t *event) {
  ENTER();
  return run_until(event);
}

int cuLaunchHostFunc(size_t *stream, void (*function)(void *), void *data) {
  ENTER();
  note("call");
  return add(stream, (struct work){CALL, .to = data, .function = function});
}

/* ---- Memory ---- */

static struct {
  char *start;
  size_t bytes;
} pinned[MOST_PINNED];
static size_t pinned_count;

static size_t total_memory(void) {
  return (size_t)setting("GPU_MEGABYTES", 4096) << 20;
}

int cuMemAlloc_v2(void **address, size_t bytes) {
  ENTER();
  return bytes > total_memory() || posix_memalign(address, 256, bytes) ? OUT_OF_MEMORY : 0;
}

int cuMemFree_v2(void *address) {
  ENTER();
  return free_handle(address);
}

int cuMemGetInfo_v2(size_t *available, size_t *total) {
  ENTER();
  *total = total_memory();
  *available = *total / 2;
  return 0;
}

int cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  ENTER();
  if (flags || posix_memalign(address, 4096, bytes))
    return OUT_OF_MEMORY;
  pthread_mutex_lock(&lock);
  if (pinned_count == MOST_PINNED)
    abort();
  pinned[pinned_count].start = *address;
  pinned[pinned_count++].bytes = bytes;
  pthread_mutex_unlock(&lock);
  return note("pin %zu", bytes);
}

int cuMemFreeHost(void *address) {
  ENTER();
  note("unpin");
  return free_handle(address);
}

static bool is_pinned(const char *start, size_t bytes) {
  bool found = false;
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < pinned_count; i++)
    found |= start >= pinned[i].start && start + bytes <= pinned[i].start + pinned[i].bytes;
  pthread_mutex_unlock(&lock);
  return found;
}

int cuPointerGetAttributes(unsigned count, int *attributes, unsigned **types, const void *address) {
  ENTER();
  **types = (long)address == setting("GPU_OWN_ADDRESS", -1) ? 2 : 0;
  return count != 1 || *attributes != 2;
}

int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, size_t *stream) {
  ENTER();
  return add(stream, (struct work){COPY, .to = to, .from = from, .bytes = bytes});
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, size_t *stream) {
  note("upload%s", is_pinned(from, bytes) ? "" : " of pageable memory");
  return cuMemcpyDtoDAsync_v2(to, from, bytes, stream);
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, size_t *stream) {
  note("download%s", is_pinned(to, bytes) ? "" : " to pageable memory");
  return cuMemcpyDtoDAsync_v2(to, from, bytes, stream);
}

int cuMemsetD8Async(void *to, unsigned char value, size_t bytes, size_t *stream) {
  ENTER();
  return add(stream, (struct work){FILL, .to = to, .bytes = bytes, .value = value});
}

/* ---- Code ---- */

static const char *kind_of(const char *image) {
  return strncmp(image + 1, "ELF", 3) ? "ptx" : "cubin";
}

int cuModuleLoadDataEx(const void **module, const void *image, unsigned count, const int *options,
                       void **values) {
  enum { ERROR_LOG_BUFFER = 5 };
  static const char complaint[] = "the stand-in's log";
  for (unsigned i = 0; i < count; i++)
    if (options[i] == ERROR_LOG_BUFFER && injected_failure(__func__))
      memcpy(values[i], complaint, sizeof complaint);
  ENTER();
  *module = image;
  return note("load %s", kind_of(image));
}

int cuModuleUnload(void *module) {
  ENTER();
  return note("unload %s", kind_of(module));
}

int cuLinkCreate_v2(unsigned count, const int *options, void **values, const void ***link) {
  (void)count, (void)options, (void)values;
  ENTER();
  *link = calloc(1, sizeof **link);
  return 0;
}

int cuLinkAddData_v2(const void **link, int type, const void *image, size_t bytes, const char *name,
                     unsigned count, const int *options, void **values) {
  (void)count, (void)options, (void)values;
  *link = image;
  bool ptx = !strcmp(kind_of(image), "ptx");
  return type != ptx || (ptx && bytes != strlen(image) + 1) ? 1 : note("link %s", name);
}

int cuLinkComplete(const void **link, const void **image, size_t *bytes) {
  *image = *link;
  *bytes = 1;
  return 0;
}

int cuLinkDestroy(void *link) {
  return free_handle(link);
}

int cuModuleGetFunction(const char **function, void *module, const char *name) {
  (void)module;
  ENTER();
  *function = name;
  return note("find %s", name);
}

int cuFuncGetAttribute(int *value, int attribute, void *function) {
  (void)function;
  *value = attribute == 0 ? (int)setting("GPU_KERNEL_LANES", 1024) : 0;
  return 0;
}

int cuFuncSetAttribute(void *function, int attribute, int value) {
  (void)function;
  return note("attribute %d = %d", attribute, value);
}

int cuLaunchKernel(const char *name, unsigned groups, unsigned groups_y, unsigned groups_z,
                   unsigned lanes, unsigned lanes_y, unsigned lanes_z, unsigned shared,
                   size_t *stream, void **parameters, void **extra) {
  static _Atomic long launches;
  ENTER();
  if (!groups || !lanes || groups_y * groups_z * lanes_y * lanes_z != 1 || !parameters || extra)
    return 1;
  note("launch %s groups=%u lanes=%u shared=%u", name, groups, lanes, shared);
  if (++launches == setting("GPU_FAULT", 0))
    add(stream, (struct work){.kind = FAULT});
  return setting("CUDA_LAUNCH_BLOCKING", 0) ? run_until(position(stream)) : 0;
}

/* ---- Devices and contexts ---- */

int cuInit(unsigned flags) {
  note("init flags=%u", flags);
  return injected_failure(__func__);
}

int cuDriverGetVersion(int *version) {
  *version = 12040;
  return 0;
}

int cuDeviceGetCount(int *count) {
  *count = (int)setting("GPU_COUNT", 1);
  return 0;
}

int cuDeviceGet(int *device, int number) {
  *device = number;
  return number < setting("GPU_COUNT", 1) ? 0 : INVALID_DEVICE;
}

int cuDeviceGetName(char *name, int bytes, int device) {
  return snprintf(name, (size_t)bytes, "Stand-in GPU %d", device) < 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  (void)device;
  *bytes = total_memory();
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  (void)device;
  int architecture = (int)setting("GPU_ARCHITECTURE", 90);
  const int values[] = {[1] = 1024,  [8] = 48 << 10,           [16] = 4,
                        [39] = 2048, [75] = architecture / 10, [76] = architecture % 10};
  *value = attribute <= 76 ? values[attribute] : 0;
  return !*value && attribute != 76;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
  static char contexts[MOST_DEVICES];
  *context = &contexts[device];
  return injected_failure(__func__) ?: note("retain %d", device);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  current_context = NULL;
  return note("release %d", device);
}

int cuCtxGetCurrent(void **context) {
  *context = current_context;
  return 0;
}

int cuCtxSetCurrent(void *context) {
  current_context = context;
  return 0;
}

int cuCtxGetLimit(size_t *value, int limit) {
  static const size_t defaults[] = {1024, 1 << 20, 8 << 20};
  ENTER();
  *value = defaults[limit];
  return 0;
}

int cuCtxSetLimit(int limit, size_t value) {
  static const char *const names[] = {"stack", "printf", "heap"};
  ENTER();
  return note("limit %s %zu", names[limit], value);
}

int cuGetErrorName(int status, const char **name) {
  *name = "CUDA_ERROR_ILLEGAL_ADDRESS";
  return status != ILLEGAL_ADDRESS;
}

int cuGetErrorString(int status, const char **words) {
  *words = "an illegal memory access was encountered";
  return status != ILLEGAL_ADDRESS;
}

/* Everything takes a quarter of a millisecond. */
int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
  ENTER();
  *milliseconds = 0.25F;
  return cuEventQuery(start) ?: cuEventQuery(end);
}
