/* The API's routines for devices, memory and pointers, in C and C++.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-launches 0 } */
/* { dg-option-sets -O2 } */
/* { dg-env OFFRAMP_EMULATOR_DEVICES=3 } */
#include "check.h"
#include <openacc.h>
#include <string.h>

enum { N = 1000 };
static int a[N], b[N];

static void properties(acc_device_t type, int shared) {
  int number = acc_get_device_num(type), count = acc_get_num_devices(type);
  CHECK(number >= 0 && number < count);
  CHECK_EQUAL(acc_get_property(number, type, acc_property_shared_memory_support), shared);
  CHECK(acc_get_free_memory() > 0 && acc_get_free_memory() <= acc_get_memory());
  CHECK(strlen(acc_get_property_string(number, type, acc_property_name)) > 0);
  CHECK(acc_get_property_string(number, type, acc_property_memory) == NULL);
  CHECK(acc_get_property_string(count, type, acc_property_name) == NULL);
  CHECK_EQUAL(acc_get_property(count, type, acc_property_memory), 0);
  CHECK_EQUAL(acc_get_num_devices(acc_device_none), 0);
  CHECK(acc_on_device(acc_device_host) && !acc_on_device(acc_device_not_host));
  CHECK_EQUAL(acc_get_current_cuda_context() != NULL, type == acc_device_nvidia);
  CHECK_EQUAL(acc_get_cuda_stream(1) != NULL, type == acc_device_nvidia);
}

static void own_memory(void) {
  CHECK(acc_malloc(0) == NULL && acc_malloc((size_t)-1) == NULL);
  size_t before = acc_bytesalloc();
  int *first = (int *)acc_malloc(sizeof a), *second = (int *)acc_malloc(sizeof a);
  CHECK(acc_bytesalloc() >= before + 2 * sizeof a);
  FILL(i, N, a, 3 * i);
  acc_memcpy_to_device(first, a, sizeof a);
  acc_memcpy_device_async(second, first + 1, sizeof a - sizeof *a, 1);
  acc_memcpy_from_device_async(b, second, sizeof a - sizeof *a, 1);
  acc_wait(1);
  CHECK_EACH(i, N - 1, b, 3 * (i + 1));
  acc_free(first);
  acc_free(second);
  acc_free(NULL);
  CHECK_EQUAL(acc_bytesalloc(), before);
}

static void borrowed_memory(void) {
  int *device = (int *)acc_malloc(sizeof a);
  FILL(i, N, a, i + 7);
  acc_map_data(a, device, sizeof a);
  CHECK(acc_copyin(a + 5, 4) == device + 5 && acc_hostptr(device + 5) == a + 5);
  acc_delete_finalize(a, sizeof a);
  acc_update_device(a, sizeof a);
  acc_unmap_data(a);
  CHECK(!acc_is_present(a, 0));
  acc_memcpy_from_device(b, device, sizeof b);
  CHECK_EACH(i, N, b, i + 7);
  acc_free(device);
}

static struct holder { int before, *pointer, after; } holder;

static struct holder on_device(void) {
  struct holder copy;
  acc_memcpy_from_device(&copy, acc_deviceptr(&holder), sizeof copy);
  return copy;
}

static void attachments(void) {
  holder.pointer = a + 1;
  acc_copyin(&holder, sizeof holder);
  acc_attach(&holder.pointer);
  CHECK(on_device().pointer == a + 1);

  int *device = (int *)acc_copyin(a, sizeof a);
  acc_attach(&holder.pointer);
  acc_attach(&holder.pointer);
  holder.before = holder.after = 5;
  acc_update_device(&holder, sizeof holder);
  CHECK(on_device().pointer == device + 1 && on_device().before == 5 && on_device().after == 5);
  holder.before = holder.after = 6;
  acc_update_self(&holder, sizeof holder);
  CHECK(holder.pointer == a + 1 && holder.before == 5 && holder.after == 5);
  acc_detach(&holder.pointer);
  CHECK(on_device().pointer == device + 1);
  acc_detach(&holder.pointer);
  CHECK(on_device().pointer == a + 1);

  acc_attach(&holder.pointer);
  acc_attach(&holder.pointer);
  holder.pointer = a + 2;
  acc_attach(&holder.pointer);
  CHECK(on_device().pointer == device + 2);
  acc_detach(&holder.pointer);
  CHECK(on_device().pointer == a + 2);

  acc_attach(&holder.pointer);
  acc_copyout(&holder, sizeof holder);
  CHECK(holder.pointer == a + 2);
  acc_delete(a, sizeof a);
}

static void two_devices(acc_device_t type) {
  FILL(i, N, a, 5 * i);
  acc_set_device_num(0, type);
  acc_copyin(a, sizeof a);
  acc_set_device_num(1, type);
  CHECK(acc_get_device_num(type) == 1 && !acc_is_present(a, sizeof a));
  acc_create(b, sizeof b);
  acc_memcpy_d2d(b, a, sizeof a, 1, 0);
  acc_copyout(b, sizeof b);
  CHECK_EACH(i, N, b, 5 * i);
  acc_shutdown_device(1, type);
  acc_set_device_num(-1, type);
  CHECK(acc_get_device_num(type) == 0 && acc_is_present(a, sizeof a));
}

int main(void) {
  acc_device_t type = acc_get_device_type();
  int shared = type == acc_device_host;
  acc_init(type);
  properties(type, shared);
  own_memory();
  if (shared) {
    CHECK(acc_is_present(a, sizeof a) && acc_copyin(a, sizeof a) == a && acc_hostptr(a) == a);
    return 0;
  }
  borrowed_memory();
  attachments();
  if (type == acc_device_emulator)
    two_devices(type);

  acc_copyin(b, sizeof b);
  acc_shutdown(type);
  CHECK(!acc_is_present(b, sizeof b));
  own_memory();
  return 0;
}
