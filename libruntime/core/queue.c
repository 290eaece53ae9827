/* A device's queues: their order and their threads.
   SPDX-License-Identifier: MIT */
#include "core/linger.h"
#include "report/message.h"
#include "report/timing.h"
#include <stdlib.h>
#include <string.h>

enum {
  BACKLOG_LIMIT = 4096, /* tasks, so that a host that runs ahead keeps its memory flat */
  SYNC_BITS = 64 - OFR_ASYNC_QUEUES,
};

_Atomic size_t ofr_queue_stack_bytes = 64 << 20;

/* The queue whose task this thread is performing.  What a task queues goes straight to the device,
   ahead of later tasks. */
static _Thread_local const struct ofr_queue *served_queue
    __attribute__((tls_model("initial-exec")));

/* ---- Finding queues ---- */

static void start_locks(struct ofr_queue *queue) {
  queue->work = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_init(&queue->guard, NULL);
  pthread_cond_init(&queue->posted_more, NULL);
  pthread_cond_init(&queue->finished_more, NULL);
}

static struct ofr_queue *new_queue(struct ofr_device *device, int slot, void *owner) {
  static atomic_uint sync_queues;
  struct ofr_queue *queue = ofr_allocate(sizeof *queue);
  queue->device = device;
  queue->slot = slot;
  queue->bit = 1ULL << (slot >= 0 ? (unsigned)slot : OFR_ASYNC_QUEUES + sync_queues++ % SYNC_BITS);
  queue->owner = owner;
  start_locks(queue);
  queue->next = device->queues.newest;
  while (!atomic_compare_exchange_weak(&device->queues.newest, &queue->next, queue))
    continue;
  return queue;
}

static pthread_key_t owner_key;

static void disown_queues(void *owner) {
  ofr_self.generation = 0;
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));)
    for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next)
      if (queue->owner == owner)
        queue->owner = NULL;
}

static void create_owner_key(void) {
  pthread_key_create(&owner_key, disown_queues);
}

struct ofr_queue *ofr_own_queue(struct ofr_device *device) {
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next)
    if (queue->owner == &ofr_self)
      return queue;

  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_owner_key);
  pthread_setspecific(owner_key, &ofr_self);
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next) {
    void *nobody = NULL;
    if (!ofr_is_async(queue) && atomic_compare_exchange_strong(&queue->owner, &nobody, &ofr_self))
      return queue;
  }
  return new_queue(device, -1, &ofr_self);
}

int64_t ofr_resolve_async(int64_t async, const struct offramp_site *site) {
  if (async == acc_async_noval || async == acc_async_default)
    return ofr_default_async();
  if (async < 0 && async != acc_async_sync)
    ofr_fail(acc_error_invalid_async, site, "%ld is not an async queue: their numbers start at 0",
             (long)async);
  return async;
}

static int slot_of(int64_t async, const struct offramp_site *site) {
  async = ofr_resolve_async(async, site);
  if (async == OFFRAMP_ASYNC_SYNC)
    return -1;
  return async == OFR_FIRST_DEFAULT_ASYNC ? OFR_NUMBERED_QUEUES
                                          : (int)(async % OFR_NUMBERED_QUEUES);
}

struct ofr_queue *ofr_find_queue(struct ofr_device *device, int64_t async,
                                 const struct offramp_site *site) {
  int slot = slot_of(async, site);
  return slot < 0 ? NULL : device->queues.async[slot];
}

struct ofr_queue *ofr_queue_for(struct ofr_queue *own, int64_t async,
                                const struct offramp_site *site) {
  struct ofr_device *device = own->device;
  int slot = slot_of(async, site);
  if (slot < 0 || device->backend->shares_memory)
    return own;
  ofr_settle();
  if (!device->queues.async[slot]) {
    pthread_mutex_lock(&device->pool.lock);
    if (!device->queues.async[slot])
      device->queues.async[slot] = new_queue(device, slot, NULL);
    pthread_mutex_unlock(&device->pool.lock);
  }
  return device->queues.async[slot];
}

/* ---- Queueing work ---- */

void ofr_lock_queue(struct ofr_queue *queue, const struct offramp_site *site) {
  struct ofr_device *device = queue->device;
  pthread_mutex_lock(&queue->work);
  if (!queue->handle)
    ofr_check(device, site, device->backend->create_queue(device->handle, &queue->handle));
}

void ofr_unlock_queue(struct ofr_queue *queue) {
  pthread_mutex_unlock(&queue->work);
}

void ofr_perform(struct ofr_queue *queue, const struct ofr_task *task) {
  if (!ofr_is_async(queue))
    queue->unawaited = true;
  if (task->waits_for_host) {
    task->perform(queue, task);
    return;
  }
  const struct ofr_queue *outer = served_queue;
  ofr_lock_queue(queue, task->site);
  served_queue = queue;
  task->perform(queue, task);
  served_queue = outer;
  ofr_unlock_queue(queue);
}

static void *serve(void *argument) {
  struct ofr_queue *queue = argument;
  pthread_mutex_lock(&queue->guard);
  for (;;) {
    while (!queue->first_task)
      pthread_cond_wait(&queue->posted_more, &queue->guard);
    struct ofr_task *task = queue->first_task;
    queue->first_task = task->next;
    pthread_mutex_unlock(&queue->guard);
    ofr_perform(queue, task);
    free(task);
    pthread_mutex_lock(&queue->guard);
    queue->finished++;
    pthread_cond_broadcast(&queue->finished_more);
  }
  return NULL;
}

static void start_thread(struct ofr_queue *queue, const struct offramp_site *site) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, ofr_queue_stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, serve, queue);
  pthread_attr_destroy(&attributes);
  if (error)
    ofr_fail(acc_error_system, site, "cannot start a thread for an async queue: %s",
             strerror(error));
  queue->has_thread = true;
}

static bool has_backlog(const struct ofr_queue *queue) {
  return served_queue != queue && queue->finished != queue->posted;
}

static void await_task(struct ofr_queue *queue, uint64_t ticket) {
  if (served_queue == queue || queue->finished >= ticket)
    return;
  pthread_mutex_lock(&queue->guard);
  while (queue->finished < ticket)
    pthread_cond_wait(&queue->finished_more, &queue->guard);
  pthread_mutex_unlock(&queue->guard);
}

bool ofr_is_deferring(const struct ofr_queue *queue) {
  return ofr_is_async(queue) && served_queue != queue &&
         (queue->device->backend->blocks || has_backlog(queue));
}

bool ofr_is_in_task(const struct ofr_queue *queue) {
  return served_queue == queue;
}

void ofr_defer(struct ofr_queue *queue, const struct ofr_task *task) {
  struct ofr_task *copy = ofr_duplicate(task, sizeof *task);
  pthread_mutex_lock(&queue->guard);
  if (!queue->has_thread)
    start_thread(queue, task->site);
  while (queue->posted - queue->finished >= BACKLOG_LIMIT)
    pthread_cond_wait(&queue->finished_more, &queue->guard);
  *(queue->first_task ? &queue->last_task->next : &queue->first_task) = copy;
  queue->last_task = copy;
  queue->posted++;
  pthread_cond_signal(&queue->posted_more);
  pthread_mutex_unlock(&queue->guard);
}

void ofr_submit(struct ofr_queue *queue, const struct ofr_task *task) {
  if (ofr_is_deferring(queue))
    ofr_defer(queue, task);
  else
    ofr_perform(queue, task);
}

void ofr_submit_blocking(struct ofr_queue *queue, const struct ofr_task *task) {
  if (ofr_is_async(queue))
    ofr_defer(queue, task);
  else
    ofr_perform(queue, task);
}

/* ---- Waiting ---- */

uint64_t ofr_stamp(struct ofr_device *device) {
  return ++device->queues.clock;
}

static ofr_error drain(struct ofr_queue *queue) {
  uint64_t now = queue->device->queues.clock;
  await_task(queue, queue->posted);
  pthread_mutex_lock(&queue->work);
  ofr_error error = queue->handle ? queue->device->backend->wait(queue->handle) : NULL;
  if (queue->first_timed && !error)
    ofr_collect_times(queue);
  pthread_mutex_unlock(&queue->work);
  /* A task knows nothing of the later ones. */
  if (served_queue != queue)
    ofr_note_idle(queue, now);
  return error;
}

/* A wait that the program asks for is reported as such already. */
static bool is_implicit_wait(const struct offramp_site *site) {
  const struct ofr_event *span = ofr_current_span();
  return site && !(span && span->kind == OFR_EVENT_WAIT);
}

__attribute__((noinline)) static void wait_aloud(struct ofr_queue *queue,
                                                 const struct offramp_site *site) {
  OFR_SPAN(span, OFR_EVENT_WAIT, site, queue, .is_implicit = true);
  ofr_check(queue->device, site, drain(queue));
}

void ofr_wait(struct ofr_queue *queue, const struct offramp_site *site) {
  if (ofr_heard(OFR_EVENT_WAIT) && is_implicit_wait(site))
    wait_aloud(queue, site);
  else
    ofr_check(queue->device, site, drain(queue));
}

bool ofr_test(struct ofr_queue *queue, const struct offramp_site *site) {
  uint64_t now = queue->device->queues.clock;
  if (has_backlog(queue) || pthread_mutex_trylock(&queue->work) != 0)
    return false;
  bool idle = true;
  if (queue->handle)
    ofr_check(queue->device, site, queue->device->backend->test(queue->handle, &idle));
  pthread_mutex_unlock(&queue->work);
  if (idle)
    ofr_note_idle(queue, now);
  return idle;
}

void ofr_complete(struct ofr_queue *queue, const struct offramp_site *site) {
  if (queue->exposed)
    await_task(queue, queue->posted);
  if (ofr_is_async(queue) || !queue->unawaited || ofr_linger(queue, site))
    return;
  queue->unawaited = false;
  ofr_wait(queue, site);
}

void ofr_expose_queue(struct ofr_queue *queue, const struct offramp_site *site) {
  queue->exposed = true;
  await_task(queue, queue->posted);
  ofr_lock_queue(queue, site);
  ofr_unlock_queue(queue);
}

static void perform_join(struct ofr_queue *queue, const struct ofr_task *task) {
  struct ofr_queue *other = task->to;
  await_task(other, task->ticket);
  const struct ofr_backend *backend = queue->device->backend;
  if (backend->blocks)
    return;
  ofr_lock_queue(OFR_MIN(queue, other), task->site);
  ofr_lock_queue(OFR_MAX(queue, other), task->site);
  ofr_check(queue->device, task->site, backend->join(queue->handle, other->handle));
  ofr_unlock_queue(queue);
  ofr_unlock_queue(other);
}

void ofr_join(struct ofr_queue *queue, struct ofr_queue *other, const struct offramp_site *site) {
  if (queue == other)
    return;
  if (!ofr_is_async(queue) || !ofr_is_async(other) || queue->device != other->device) {
    ofr_wait(other, site);
    return;
  }
  uint64_t now = queue->device->queues.clock;
  struct ofr_task task = {perform_join, site, other, .ticket = other->posted,
                          .waits_for_host = true};
  if (has_backlog(other))
    ofr_defer(queue, &task);
  else
    ofr_submit(queue, &task);
  queue->joined_at[other->slot] = now;
}

void ofr_follow(struct ofr_queue *queue, struct ofr_queue *other, uint64_t stamp,
                const struct offramp_site *site) {
  if (other->idle_at < stamp && !(ofr_is_async(other) && queue->joined_at[other->slot] >= stamp))
    ofr_join(queue, other, site);
}

void ofr_obey_waits(struct ofr_queue *queue, const struct offramp_directive *directive) {
  if (directive->wait_count == 0)
    return;
  const struct offramp_site *site = directive->site;
  struct ofr_device *device = directive->wait_device == OFFRAMP_NO_VALUE
                                  ? queue->device
                                  : ofr_sibling_if_open(directive->wait_device, site);
  bool all = directive->wait_count == OFFRAMP_WAIT_ALL;
  for (int64_t i = 0; device && i < (all ? OFR_ASYNC_QUEUES : directive->wait_count); i++) {
    struct ofr_queue *other =
        all ? device->queues.async[i] : ofr_find_queue(device, directive->waits[i], site);
    if (!other)
      continue;
    OFR_SPAN(span, OFR_EVENT_WAIT, site, other, .directive = directive);
    ofr_join(queue, other, site);
  }
}

/* ---- All the queues of a device ---- */

void ofr_wait_for_device(struct ofr_device *device, const struct offramp_site *site) {
  for (int slot = 0; slot < OFR_ASYNC_QUEUES; slot++)
    if (device->queues.async[slot])
      ofr_wait(device->queues.async[slot], site);
}

void ofr_close_queues(struct ofr_device *device, const struct offramp_site *site) {
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next)
    ofr_wait(queue, site);
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next) {
    pthread_mutex_lock(&queue->work);
    ofr_free_driver_memory(queue);
    if (queue->handle)
      device->backend->destroy_queue(queue->handle);
    queue->handle = NULL;
    pthread_mutex_unlock(&queue->work);
  }
}

void ofr_forget_queue_threads(struct ofr_device *device) {
  for (struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next) {
    start_locks(queue);
    queue->has_thread = false;
    queue->first_task = NULL;
    queue->finished = queue->posted;
  }
}
