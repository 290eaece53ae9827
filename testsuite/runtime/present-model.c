/* Random data routines agree with a model that keeps a count and a device value for each element.
   Several threads do this at once, each on its own data and its own async queue.
   SPDX-License-Identifier: MIT */
/* { dg-devices separate } */
/* { dg-launches 0 } */
/* { dg-options -pthread } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <openacc.h>
#include <pthread.h>
#include <string.h>

enum { THREADS = 8, SIZE = 600, LONGEST = 40, STEPS = 3000, UNKNOWN = -1 };

struct model {
  int host[SIZE];
  int want[SIZE], device[SIZE];
  int first[SIZE], end[SIZE], count[SIZE]; /* of the mapping at each element, if count > 0 */
  unsigned seed;
  int queue;
};

static int below(struct model *m, int limit) {
  return rand_r(&m->seed) % limit;
}

static size_t bytes(int from, int to) {
  return (size_t)(to - from) * sizeof(int);
}

static void copy(int *to, const int *from, int first, int end) {
  memcpy(to + first, from + first, bytes(first, end));
}

static void set_count(struct model *m, int at, int count) {
  for (int i = m->first[at]; i < m->end[at]; i++)
    m->count[i] = count;
}

static void enter(struct model *m, int from, int to, int async) {
  int fill = below(m, 2);
  (fill ? acc_copyin_async : acc_create_async)(m->host + from, bytes(from, to), async);
  if (!m->count[from])
    for (int i = from; i < to; i++) {
      m->first[i] = from;
      m->end[i] = to;
      m->device[i] = fill ? m->want[i] : UNKNOWN;
    }
  set_count(m, from, m->count[from] + 1);
}

static void leave(struct model *m, int from, int to, int async) {
  int out = below(m, 2), final = below(m, 4) == 0;
  if (out)
    (final ? acc_copyout_finalize_async : acc_copyout_async)(m->host + from, bytes(from, to),
                                                             async);
  else
    (final ? acc_delete_finalize_async : acc_delete_async)(m->host + from, bytes(from, to), async);
  if (!m->count[from])
    return;
  set_count(m, from, final ? 0 : m->count[from] - 1);
  if (out && !m->count[from])
    copy(m->want, m->device, from, to);
}

static void update(struct model *m, int from, int to, int async) {
  if (below(m, 2)) {
    acc_update_device_async(m->host + from, bytes(from, to), async);
    copy(m->device, m->want, from, to);
  } else {
    acc_update_self_async(m->host + from, bytes(from, to), async);
    copy(m->want, m->device, from, to);
  }
}

static void check_and_scribble(struct model *m) {
  acc_wait(m->queue);
  for (int i = 0; i < SIZE; i++) {
    if (m->want[i] != UNKNOWN)
      CHECK_EQUAL(m->host[i], m->want[i]);
    m->host[i] = m->want[i] = below(m, 1000000);
  }
}

static void step(struct model *m, int async) {
  int from = below(m, SIZE), to = from + 1 + below(m, LONGEST), present = 0;
  to = to > SIZE ? SIZE : to;
  for (int i = from; i < to; i++)
    present += m->count[i] > 0;
  CHECK_EQUAL(acc_is_present(m->host + from, bytes(from, to)), present == to - from);
  int *device = acc_deviceptr(m->host + from);
  CHECK_EQUAL(device != NULL, m->count[from] > 0);
  CHECK(!device || ((uintptr_t)device - (uintptr_t)(m->host + from)) % 16 == 0);
  CHECK(!device || acc_hostptr(device) == m->host + from);

  /* The rest must lie within one mapping, or outside all. */
  int end = from + 1;
  while (end < to && (m->count[from] ? end < m->end[from] : !m->count[end]))
    end++;
  int action = below(m, 3);
  if (action == 0)
    enter(m, from, end, async);
  else if (action == 1)
    leave(m, from, end, async);
  else if (m->count[from])
    update(m, from, end, async);
}

static void *work(void *argument) {
  struct model *m = argument;
  int async = acc_async_sync;
  for (int i = 0; i < STEPS; i++) {
    if (i % 50 == 0) {
      check_and_scribble(m);
      async = below(m, 2) ? m->queue : acc_async_sync;
    }
    step(m, async);
  }
  check_and_scribble(m);
  for (int i = 0; i < SIZE; i++)
    acc_delete_finalize(m->host + i, sizeof(int));
  return NULL;
}

int main(void) {
  static struct model models[THREADS];
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    models[i].seed = (unsigned)i + 1;
    models[i].queue = i;
    CHECK(pthread_create(&threads[i], NULL, work, &models[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  CHECK_EQUAL(acc_bytesalloc(), 0);
  return 0;
}
