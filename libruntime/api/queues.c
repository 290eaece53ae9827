/* The API's routines that test and wait for queues.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "report/message.h"
#include <time.h>

static void wait_for(const struct offramp_site *site, const int *queue, int async, int64_t number) {
  int64_t waits[] = {queue ? *queue : 0};
  offramp_wait(&(struct offramp_directive){site, .condition = true, .async = async, .waits = waits,
                                           .wait_count = queue ? 1 : OFFRAMP_WAIT_ALL,
                                           .wait_device = number});
}

void acc_wait(int queue) {
  OFR_API_SITE(site);
  wait_for(&site, &queue, acc_async_sync, OFFRAMP_NO_VALUE);
}

void acc_async_wait(int queue) {
  acc_wait(queue);
}

void acc_wait_device(int queue, int number) {
  OFR_API_SITE(site);
  wait_for(&site, &queue, acc_async_sync, number);
}

void acc_wait_async(int queue, int async) {
  OFR_API_SITE(site);
  wait_for(&site, &queue, async, OFFRAMP_NO_VALUE);
}

void acc_wait_all(void) {
  OFR_API_SITE(site);
  wait_for(&site, NULL, acc_async_sync, OFFRAMP_NO_VALUE);
}

void acc_async_wait_all(void) {
  acc_wait_all();
}

void acc_wait_all_device(int number) {
  OFR_API_SITE(site);
  wait_for(&site, NULL, acc_async_sync, number);
}

void acc_wait_all_async(int async) {
  OFR_API_SITE(site);
  wait_for(&site, NULL, async, OFFRAMP_NO_VALUE);
}

void acc_wait_device_async(int queue, int async, int number) {
  OFR_API_SITE(site);
  wait_for(&site, &queue, async, number);
}

void acc_wait_all_device_async(int async, int number) {
  OFR_API_SITE(site);
  wait_for(&site, NULL, async, number);
}

static bool is_done(const struct offramp_site *site, int async, int64_t number) {
  struct ofr_device *device = ofr_sibling_if_open(number, site);
  struct ofr_queue *queue = device ? ofr_find_queue(device, async, site) : NULL;
  return !queue || ofr_test(queue, site);
}

static bool all_are_done(const struct offramp_site *site, int64_t number) {
  struct ofr_device *device = ofr_sibling_if_open(number, site);
  for (int slot = 0; device && slot < OFR_ASYNC_QUEUES; slot++)
    if (device->queues.async[slot] && !ofr_test(device->queues.async[slot], site))
      return false;
  return true;
}

int acc_async_test(int queue) {
  OFR_API_SITE(site);
  return is_done(&site, queue, OFFRAMP_NO_VALUE);
}

int acc_async_test_device(int queue, int number) {
  OFR_API_SITE(site);
  return is_done(&site, queue, number);
}

int acc_async_test_all(void) {
  OFR_API_SITE(site);
  return all_are_done(&site, OFFRAMP_NO_VALUE);
}

int acc_async_test_all_device(int number) {
  OFR_API_SITE(site);
  return all_are_done(&site, number);
}

/* No device can wait for the first of several queues, so this polls. */
static int wait_for_any(const struct offramp_site *site, int count, const int *queues,
                        int64_t number) {
  static const struct timespec pause = {.tv_nsec = 20000};
  for (;; nanosleep(&pause, NULL)) {
    bool waiting = false;
    for (int i = 0; i < count; i++) {
      if (queues[i] == acc_async_sync)
        continue;
      if (is_done(site, queues[i], number))
        return i;
      waiting = true;
    }
    if (!waiting)
      return -1;
  }
}

int acc_wait_any(int count, int queues[]) {
  OFR_API_SITE(site);
  return wait_for_any(&site, count, queues, OFFRAMP_NO_VALUE);
}

int acc_wait_any_device(int count, int queues[], int number) {
  OFR_API_SITE(site);
  return wait_for_any(&site, count, queues, number);
}

int acc_get_default_async(void) {
  return (int)ofr_default_async();
}

void acc_set_default_async(int async) {
  OFR_API_SITE(site);
  offramp_set(&site, OFFRAMP_NO_VALUE, OFFRAMP_NO_VALUE, async);
}
