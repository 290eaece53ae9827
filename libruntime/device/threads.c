/* The devices that are made of host threads: host, multicore and emulator.
   SPDX-License-Identifier: MIT

   Their memory is the C library's and their hooks finish at once, so a queue needs no state. */
#include "core/support.h"
#include "device/ranks.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 4096, MOST_EMULATORS = 32 };

static void count_one(struct ofr_census *census) {
  census->count = 1;
}

static void count_emulators(struct ofr_census *census) {
  census->count = ofr_number_setting("OFFRAMP_EMULATOR_DEVICES", 1, 0, MOST_EMULATORS);
  census->missing = "OFFRAMP_EMULATOR_DEVICES is 0";
}

static struct ofr_description named(const char *name) {
  size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  return (struct ofr_description){name, "offramp", "libofframp " OFFRAMP_VERSION, memory};
}

static void describe_host(int number, struct ofr_description *description) {
  (void)number;
  *description = named("one host thread");
}

static void describe_multicore(int number, struct ofr_description *description) {
  (void)number;
  *description = named("host threads");
}

static void describe_emulator(int number, struct ofr_description *description) {
  (void)number;
  *description = named("host threads with separate memory");
}

static ofr_error open_serial(int number, void **device, struct ofr_facts *facts) {
  (void)number;
  *device = facts;
  *facts = (struct ofr_facts){OFFRAMP_TARGET_THREADS, .units = 1, .max_lanes = 1};
  return NULL;
}

static ofr_error open_threaded(int number, void **device, struct ofr_facts *facts) {
  open_serial(number, device, facts);
  facts->units = ofr_number_setting("ACC_NUM_CORES", ofr_host_threads(), 1, MOST_THREADS);
  return NULL;
}

static void forget(void *handle) {
  (void)handle;
}

static ofr_error allocate(void *device, size_t bytes, void **address) {
  (void)device;
  *address = ofr_try_pages(bytes);
  return NULL;
}

static void release(void *device, void *address) {
  (void)device;
  free(address);
}

static ofr_error create_queue(void *device, void **queue) {
  *queue = device;
  return NULL;
}

static ofr_error wait_for_nothing(void *queue) {
  (void)queue;
  return NULL;
}

static ofr_error always_idle(void *queue, bool *idle) {
  (void)queue;
  *idle = true;
  return NULL;
}

static ofr_error copy(void *queue, void *to, const void *from, size_t bytes) {
  (void)queue;
  memmove(to, from, bytes);
  return NULL;
}

static ofr_error transfer(void *queue, void *to, const void *from, size_t bytes, unsigned flags) {
  (void)flags;
  return copy(queue, to, from, bytes);
}

static ofr_error fill(void *queue, void *to, unsigned char value, size_t bytes) {
  (void)queue;
  memset(to, value, bytes);
  return NULL;
}

#define ON_HOST_THREADS(kind_name)                                                                 \
  .name = (kind_name), .label = (kind_name), .blocks = true, .close = forget,                      \
  .allocate = allocate, .release = release, .create_queue = create_queue, .destroy_queue = forget, \
  .wait = wait_for_nothing, .test = always_idle, .upload = transfer, .download = transfer,         \
  .copy = copy, .fill = fill

const struct ofr_backend ofr_host_backend = {
    ON_HOST_THREADS("host"),   .shares_memory = true, .census = count_one,
    .describe = describe_host, .open = open_serial,
};

const struct ofr_backend ofr_multicore_backend = {
    ON_HOST_THREADS("multicore"),   .shares_memory = true, .census = count_one,
    .describe = describe_multicore, .open = open_threaded,
};

const struct ofr_backend ofr_emulator_backend = {
    ON_HOST_THREADS("emulator"),   .poisons = true,       .census = count_emulators,
    .describe = describe_emulator, .open = open_threaded,
};
