/* A device's queues: their order, their threads, and the memory that waits on them.
   SPDX-License-Identifier: MIT

   Work goes straight to the device's own queue.  Only when the host has to act in queue order does
   a queue start a thread, and then all its work passes through that thread until it runs dry. */
#ifndef OFFRAMP_CORE_QUEUE_H
#define OFFRAMP_CORE_QUEUE_H

#include "core/pool.h"

/* Async numbers share these queues, by their remainder; the default queue comes last. */
enum { OFR_NUMBERED_QUEUES = 32, OFR_ASYNC_QUEUES = OFR_NUMBERED_QUEUES + 1 };
/* What acc_get_default_async starts as: programs expect a number that is not negative, and add to
   it to get other queues. */
enum { OFR_FIRST_DEFAULT_ASYNC = 1 << 30 };
enum { OFR_TRACKED_DOWNLOADS = 16, OFR_TRIED_REGIONS = 251 };

struct ofr_queues {
  struct ofr_queue *_Atomic newest;
  struct ofr_queue *_Atomic async[OFR_ASYNC_QUEUES];
  _Atomic uint64_t clock; /* for stamps: work was queued before any stamp that is taken later */
};

struct ofr_task {
  void (*perform)(struct ofr_queue *queue, const struct ofr_task *task);
  const struct offramp_site *site;
  void *to;
  const void *from;
  size_t bytes;
  unsigned flags;
  const char *name; /* of a transfer, for reports */
  uint64_t ticket;
  bool waits_for_host; /* so it must not be performed with `work` held */
  struct ofr_task *next;
};

/* Never freed.  A synchronous queue passes to another thread when its own ends. */
struct ofr_queue {
  struct ofr_device *device;
  struct ofr_queue *next;
  int slot;     /* in `async`, or -1 if it is synchronous */
  uint64_t bit; /* for sets of queues; synchronous ones may share theirs */
  void *_Atomic owner;
  atomic_bool exposed;
  bool unawaited; /* synchronous: its owner has queued work since it last waited */

  /* For linger.c: how many waits were left out, the last of them, and regions that have run. */
  int lead;
  const struct offramp_site *lingering_site;
  const struct offramp_region *tried_regions[OFR_TRIED_REGIONS];

  /* Work with a stamp up to these is done, or is ahead of whatever is queued here next. */
  _Atomic uint64_t idle_at, joined_at[OFR_ASYNC_QUEUES];

  pthread_mutex_t work; /* recursive: held for a hook, and for the whole of a driver */
  void *handle;
  struct ofr_block **scratch, *ticket, *context;
  size_t scratch_slots;
  uint64_t *context_words; /* what `context` holds */
  size_t context_count;
  struct ofr_timed *first_timed, *last_timed; /* work whose times are still to be read */
  int64_t timed_until;                        /* the end of the last whose times were */

  pthread_mutex_t guard; /* for the rest */
  pthread_cond_t posted_more, finished_more;
  bool has_thread;
  struct ofr_task *first_task, *last_task;
  _Atomic uint64_t posted, finished;
  struct ofr_block *retired;
  struct ofr_range downloads[OFR_TRACKED_DOWNLOADS]; /* host memory that may yet be written */
  atomic_int download_count;
  uint64_t last_download_at;
};

static inline bool ofr_is_async(const struct ofr_queue *queue) {
  return queue->slot >= 0;
}

/* The least async argument that leads to QUEUE. */
static inline int64_t ofr_async_number(const struct ofr_queue *queue) {
  if (!ofr_is_async(queue))
    return OFFRAMP_ASYNC_SYNC;
  return queue->slot == OFR_NUMBERED_QUEUES ? OFFRAMP_ASYNC_DEFAULT : queue->slot;
}

/* ---- queue.c ---- */

/* For the queues' threads that start from now on.  Regions run on it, private arrays and all. */
extern _Atomic size_t ofr_queue_stack_bytes;

/* Checks an async argument, and replaces "the default" by what that is now. */
int64_t ofr_resolve_async(int64_t async, const struct offramp_site *site);
struct ofr_queue *ofr_own_queue(struct ofr_device *device);
/* Where work for ASYNC goes, given the thread's OWN queue.  Shared memory has no async work. */
struct ofr_queue *ofr_queue_for(struct ofr_queue *own, int64_t async,
                                const struct offramp_site *site);
/* Null if nothing was ever queued for ASYNC. */
struct ofr_queue *ofr_find_queue(struct ofr_device *device, int64_t async,
                                 const struct offramp_site *site);

/* Holds `work`, and makes sure that the device's own queue exists. */
void ofr_lock_queue(struct ofr_queue *queue, const struct offramp_site *site);
void ofr_unlock_queue(struct ofr_queue *queue);

/* Whether work that is queued now has to pass through the queue's thread. */
bool ofr_is_deferring(const struct ofr_queue *queue);
/* Whether this thread is performing one of the queue's tasks. */
bool ofr_is_in_task(const struct ofr_queue *queue);
/* Has the queue's thread perform a copy of TASK. */
void ofr_defer(struct ofr_queue *queue, const struct ofr_task *task);
void ofr_perform(struct ofr_queue *queue, const struct ofr_task *task);
/* Whichever of those two keeps the order. */
void ofr_submit(struct ofr_queue *queue, const struct ofr_task *task);
/* The same for a task that waits for the device, which an async queue leaves to its thread. */
void ofr_submit_blocking(struct ofr_queue *queue, const struct ofr_task *task);

uint64_t ofr_stamp(struct ofr_device *device);
void ofr_wait(struct ofr_queue *queue, const struct offramp_site *site);
bool ofr_test(struct ofr_queue *queue, const struct offramp_site *site);
/* Ends a directive: waits if the queue is synchronous and was used, unless it may linger. */
void ofr_complete(struct ofr_queue *queue, const struct offramp_site *site);
/* Puts QUEUE's later work after the work now on OTHER. */
void ofr_join(struct ofr_queue *queue, struct ofr_queue *other, const struct offramp_site *site);
/* The same, unless OTHER's work up to STAMP is known to be ahead already. */
void ofr_follow(struct ofr_queue *queue, struct ofr_queue *other, uint64_t stamp,
                const struct offramp_site *site);
/* Joins QUEUE to the queues that a `wait` clause names. */
void ofr_obey_waits(struct ofr_queue *queue, const struct offramp_directive *directive);

/* The program is about to put work of its own on the device's queue.  From then on nothing is left
   with the queue's thread when a directive ends, or that work could overtake it. */
void ofr_expose_queue(struct ofr_queue *queue, const struct offramp_site *site);

/* Waits for every async queue. */
void ofr_wait_for_device(struct ofr_device *device, const struct offramp_site *site);
void ofr_close_queues(struct ofr_device *device, const struct offramp_site *site);
void ofr_forget_queue_threads(struct ofr_device *device);

/* ---- memory.c ---- */

/* Memory for work that is queued on QUEUE from now on.  Null if the device has no room. */
struct ofr_block *ofr_try_block(struct ofr_queue *queue, size_t bytes,
                                const struct offramp_site *site);
/* The same, but no room is fatal, and NAME says what it was for. */
struct ofr_block *ofr_take_block(struct ofr_queue *queue, size_t bytes, const char *name,
                                 const struct offramp_site *site);
/* Frees BLOCK once the work now on QUEUE is done. */
void ofr_retire_block(struct ofr_queue *queue, struct ofr_block *block,
                      const struct offramp_site *site);
/* Frees BLOCK, which no queued work uses. */
void ofr_free_block(struct ofr_device *device, struct ofr_block *block,
                    const struct offramp_site *site);
/* One of the mappings in BLOCK leaves on QUEUE, and the last one retires it. */
void ofr_release_block(struct ofr_queue *queue, struct ofr_block *block,
                       const struct offramp_site *site);
/* All work up to STAMP is done: forgets what waited for it. */
void ofr_note_idle(struct ofr_queue *queue, uint64_t stamp);
/* Frees the memory that drivers left with an idle, locked queue. */
void ofr_free_driver_memory(struct ofr_queue *queue);

/* ---- copy.c: in queue order.  NAME is for reports, and null for the runtime's own data. ---- */

void ofr_upload(struct ofr_queue *queue, void *to, const void *host, size_t bytes, bool capture,
                const char *name, const struct offramp_site *site);
/* Only where NOW differs from BEFORE, since other queues may be at work on other parts of the same
   data.  Returns whether it does anywhere. */
bool ofr_upload_changes(struct ofr_queue *queue, char *to, const char *now, const char *before,
                        size_t bytes, const char *name, const struct offramp_site *site);
void ofr_download(struct ofr_queue *queue, void *host, const void *from, size_t bytes,
                  const char *name, const struct offramp_site *site);
/* Downloads PARTS as the device's `scatter` does.  QUEUE is synchronous. */
void ofr_scatter(struct ofr_queue *queue, const struct ofr_part *parts, size_t count,
                 const struct offramp_site *site);
/* Each of these tells of a transfer that travels as part of another. */
void ofr_note_upload(struct ofr_queue *queue, struct ofr_part part, const char *name,
                     const struct offramp_site *site);
void ofr_note_download(struct ofr_queue *queue, struct ofr_part part, const char *name,
                       const struct offramp_site *site);
/* Stores only where HOST differs, so it may be read-only if the device has not changed it. */
void ofr_download_changes(struct ofr_queue *queue, void *host, const void *from, size_t bytes,
                          const char *name, const struct offramp_site *site);
/* Downloads into a buffer of the runtime's, and waits. */
void ofr_fetch(struct ofr_queue *queue, void *buffer, const void *from, size_t bytes,
               const struct offramp_site *site);
void ofr_copy(struct ofr_queue *queue, void *to, const void *from, size_t bytes,
              const struct offramp_site *site);
void ofr_fill(struct ofr_queue *queue, void *to, unsigned char value, size_t bytes,
              const struct offramp_site *site);
/* A NaN as a floating type, -1 as an integer, and an address that faults as a pointer. */
enum { OFR_POISON = 0xFF };
/* Marks new memory, on a device that does so. */
void ofr_poison(struct ofr_queue *queue, void *to, size_t bytes, const struct offramp_site *site);
/* Joins QUEUE to every queue that may yet write to HOST.  Returns whether there was none. */
bool ofr_follow_downloads(struct ofr_queue *queue, struct ofr_range host,
                          const struct offramp_site *site);

#endif
