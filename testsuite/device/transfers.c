/* Copies of every size and alignment, on several queues, do what memcpy would.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices separate } */
/* { dg-launches 0 } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <openacc.h>
#include <string.h>

enum { SPAN = 9 << 20, QUEUES = 3, ROUNDS = 40 };

/* Each copy is made twice: through the device, and at once in the model. */
struct memories {
  unsigned char *host, *device;
};
static struct memories real, model;

static size_t below(size_t limit) {
  return random_bits() % limit;
}

static size_t any_size(void) {
  static const size_t limits[] = {8, 2000, 128 << 10, 600 << 10, 2 << 20, 7 << 20};
  size_t limit = limits[below(sizeof limits / sizeof *limits)];
  return below(2) ? 1 + below(limit) : limit - 1 + below(3);
}

static void copy_something(int queue) {
  size_t bytes = any_size(), host = below(SPAN - bytes), device = below(SPAN - bytes);
  if (below(2)) {
    acc_memcpy_to_device_async(real.device + device, real.host + host, bytes, queue);
    memcpy(model.device + device, model.host + host, bytes);
  } else {
    acc_memcpy_from_device_async(real.host + host, real.device + device, bytes, queue);
    memcpy(model.host + host, model.device + device, bytes);
  }
}

/* The copies overlap on both sides, so only their order makes the result right. */
static void copy_in_a_chain(void) {
  int queue = (int)below(QUEUES);
  for (int step = 0; step < 8; step++) {
    copy_something(queue);
    if (!below(3)) {
      int next = (int)below(QUEUES);
      acc_wait_async(queue, next);
      queue = next;
    }
  }
  if (below(2))
    acc_wait(queue);
  else
    while (!acc_async_test(queue))
      continue;
}

/* More small copies than staging holds, on more queues than it has chunks. */
static void copy_many(int queues) {
  enum { BYTES = 100000 };
  for (size_t at = 0; at + BYTES <= SPAN; at += BYTES) {
    acc_memcpy_to_device_async(real.device + at, real.host + at + 1, BYTES - 1,
                               (int)(at / BYTES) % queues);
    memcpy(model.device + at, model.host + at + 1, BYTES - 1);
  }
  acc_wait_all();
}

static void compare_devices(void) {
  unsigned char *seen = malloc(SPAN);
  acc_memcpy_from_device(seen, real.device, SPAN);
  CHECK(!memcmp(seen, model.device, SPAN));
  free(seen);
}

static void fill_host(void) {
  for (size_t i = 0; i < SPAN; i++)
    real.host[i] = model.host[i] = (unsigned char)(random_bits() >> 8);
}

int main(void) {
  real = (struct memories){malloc(SPAN), acc_malloc(SPAN)};
  model = (struct memories){malloc(SPAN), malloc(SPAN)};
  fill_host();
  acc_memcpy_to_device(real.device, real.host, SPAN);
  memcpy(model.device, model.host, SPAN);
  fill_host();

  for (int round = 0; round < ROUNDS; round++) {
    copy_something(acc_async_sync);
    copy_in_a_chain();
    CHECK(!memcmp(real.host, model.host, SPAN));
  }
  compare_devices();
  for (int queues = 1; queues <= 50; queues += 49) {
    fill_host();
    copy_many(queues);
    compare_devices();
  }

  acc_memcpy_device(real.device + 3, real.device + SPAN / 2 + 1, SPAN / 3);
  memcpy(model.device + 3, model.device + SPAN / 2 + 1, SPAN / 3);
  compare_devices();
  acc_free(real.device);
  acc_shutdown(acc_get_device_type());
  free(real.host), free(model.host), free(model.device);
}
