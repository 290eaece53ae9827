/* OpenCL device memory: SVM where the device has it, and else buffers at made-up addresses.
   SPDX-License-Identifier: MIT

   Each buffer starts in the middle of a window of addresses that no host pointer has.  So the
   base of a section such as a[1000:n], which lies before the buffer, still leads to it. */
#include "core/support.h"
#include "device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static const uintptr_t FIRST_WINDOW = (uintptr_t)1 << 62, WINDOW_BYTES = (uintptr_t)1 << 42;

void ofr_opencl_init_memory(struct opencl_memory *memory) {
  *memory = (struct opencl_memory){0};
  pthread_rwlock_init(&memory->lock, NULL);
}

void ofr_opencl_destroy_memory(struct opencl_memory *memory) {
  pthread_rwlock_destroy(&memory->lock);
  free(memory->starts);
  free(memory->blocks);
}

static const char *start_of(const void *starts, size_t index) {
  return ((void *const *)starts)[index];
}

static size_t count_up_to(const struct opencl_memory *memory, uintptr_t address) {
  return ofr_count_up_to(memory->starts, memory->count, start_of, (const char *)address);
}

static void *free_window(const struct opencl_memory *memory) {
  uintptr_t start = FIRST_WINDOW + WINDOW_BYTES / 2;
  for (size_t i = 0; i < memory->count && (uintptr_t)memory->starts[i] == start; i++)
    start += WINDOW_BYTES;
  return (void *)start;
}

/* START is null for a buffer.  Returns the block's address. */
static void *add_block(struct opencl_memory *memory, void *start, struct opencl_block block) {
  pthread_rwlock_wrlock(&memory->lock);
  if (!start)
    start = free_window(memory);
  size_t at = count_up_to(memory, (uintptr_t)start), later = memory->count - at;
  memory->count++;
  memory->edition++;
  memory->starts = ofr_resize(memory->starts, memory->count, sizeof *memory->starts);
  memory->blocks = ofr_resize(memory->blocks, memory->count, sizeof *memory->blocks);
  memmove(&memory->starts[at + 1], &memory->starts[at], later * sizeof *memory->starts);
  memmove(&memory->blocks[at + 1], &memory->blocks[at], later * sizeof *memory->blocks);
  memory->starts[at] = start;
  memory->blocks[at] = block;
  pthread_rwlock_unlock(&memory->lock);
  return start;
}

/* Moves *ADDRESS back to the start of its block. */
static struct opencl_block remove_block(struct opencl_memory *memory, void **address) {
  pthread_rwlock_wrlock(&memory->lock);
  size_t at = count_up_to(memory, (uintptr_t)*address) - 1, later = --memory->count - at;
  struct opencl_block block = memory->blocks[at];
  *address = memory->starts[at];
  memory->edition++;
  memmove(&memory->starts[at], &memory->starts[at + 1], later * sizeof *memory->starts);
  memmove(&memory->blocks[at], &memory->blocks[at + 1], later * sizeof *memory->blocks);
  pthread_rwlock_unlock(&memory->lock);
  return block;
}

/* Drivers put off allocating until first use, when nobody could say what had not fitted. */
static cl_int create_buffer(const struct opencl_device *device, size_t bytes, cl_mem *buffer) {
  cl_int status;
  *buffer = ofr_cl.clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  if (status)
    return status;
  status = ofr_cl.clEnqueueWriteBuffer(device->service, *buffer, CL_TRUE, 0, 1, "", 0, NULL, NULL);
  if (!status)
    status = ofr_cl.clFinish(device->service);
  if (status)
    ofr_cl.clReleaseMemObject(*buffer);
  return status;
}

static bool is_shortage(cl_int status) {
  return status == CL_INVALID_BUFFER_SIZE || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         status == CL_OUT_OF_HOST_MEMORY;
}

/* A driver need not align beyond its widest type, so this takes some bytes to spare. */
static void *allocate_svm(struct opencl_device *device, size_t bytes) {
  struct opencl_block block = {.bytes = bytes + OFR_POOL_ALIGNMENT};
  if (block.bytes < bytes)
    return NULL;
  char *start = ofr_cl.clSVMAlloc(device->context, CL_MEM_READ_WRITE, block.bytes, 0);
  if (!start)
    return NULL;
  add_block(&device->memory, start, block);
  return ofr_align_up(start, OFR_POOL_ALIGNMENT);
}

ofr_error ofr_opencl_allocate(void *any_device, size_t bytes, void **address) {
  struct opencl_device *device = any_device;
  struct opencl_block block = {.bytes = bytes};
  *address = NULL;
  if (device->hardware->has_svm) {
    *address = allocate_svm(device, bytes);
    return NULL;
  }
  cl_int status = create_buffer(device, bytes, &block.buffer);
  if (!status)
    *address = add_block(&device->memory, NULL, block);
  return is_shortage(status) ? NULL : ofr_opencl_check(device, status);
}

void ofr_opencl_release(void *any_device, void *address) {
  struct opencl_device *device = any_device;
  struct opencl_block block = remove_block(&device->memory, &address);
  if (block.buffer)
    ofr_cl.clReleaseMemObject(block.buffer);
  else
    ofr_cl.clSVMFree(device->context, address);
}

static struct opencl_place locate_in_buffers(const struct opencl_memory *memory,
                                             uintptr_t address) {
  uintptr_t start = address - address % WINDOW_BYTES + WINDOW_BYTES / 2;
  size_t count = count_up_to(memory, start);
  if (!count || (uintptr_t)memory->starts[count - 1] != start)
    return (struct opencl_place){NULL, (cl_long)address};
  return (struct opencl_place){memory->blocks[count - 1].buffer, (cl_long)(address - start)};
}

/* A driver may refuse a pointer outside its allocations, but any of them will do as a base. */
static struct opencl_place locate_in_svm(const struct opencl_memory *memory, uintptr_t address) {
  if (!address || !memory->count)
    return (struct opencl_place){NULL, (cl_long)address};
  size_t count = count_up_to(memory, address), at = count ? count - 1 : 0;
  uintptr_t offset = address - (uintptr_t)memory->starts[at];
  if (offset < memory->blocks[at].bytes)
    return (struct opencl_place){(void *)address, 0};
  return (struct opencl_place){memory->starts[at], (cl_long)offset};
}

struct opencl_place ofr_opencl_locate(struct opencl_device *device, const void *address) {
  struct opencl_memory *memory = &device->memory;
  pthread_rwlock_rdlock(&memory->lock);
  struct opencl_place place = device->hardware->has_svm
                                  ? locate_in_svm(memory, (uintptr_t)address)
                                  : locate_in_buffers(memory, (uintptr_t)address);
  pthread_rwlock_unlock(&memory->lock);
  return place;
}

/* A kernel may only touch the allocations that it has been told of, and neither a stored pointer
   nor a section's base says which those are. */
cl_int ofr_opencl_expose_memory(struct opencl_device *device, cl_kernel kernel, uint64_t *edition) {
  struct opencl_memory *memory = &device->memory;
  cl_int status = CL_SUCCESS;
  pthread_rwlock_rdlock(&memory->lock);
  if (device->hardware->has_svm && *edition != memory->edition && memory->count) {
    status = ofr_cl.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                        memory->count * sizeof *memory->starts, memory->starts);
    *edition = memory->edition;
  }
  pthread_rwlock_unlock(&memory->lock);
  return status;
}
