/* The stand-in driver's streams, on which work happens as late as CUDA allows.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct stream {
  struct work *first, *last;
  size_t queued, done;
  struct stream *older;
};

_Atomic int sticky_error;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream stream_0, *newest;

static void *allocate(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory)
    abort();
  return memory;
}

struct stream *new_stream(void) {
  struct stream *stream = allocate(sizeof *stream);
  pthread_mutex_lock(&lock);
  stream->older = newest;
  newest = stream;
  pthread_mutex_unlock(&lock);
  return stream;
}

void add_work(struct stream *stream, struct work work) {
  struct work *copy = allocate(sizeof *copy);
  *copy = work;
  stream = stream ? stream : &stream_0;
  pthread_mutex_lock(&lock);
  *(stream->first ? &stream->last->next : &stream->first) = copy;
  stream->last = copy;
  stream->queued++;
  pthread_mutex_unlock(&lock);
}

struct position end_of(struct stream *stream) {
  stream = stream ? stream : &stream_0;
  pthread_mutex_lock(&lock);
  struct position end = {stream, stream->queued};
  pthread_mutex_unlock(&lock);
  return end;
}

bool is_reached(struct position position) {
  pthread_mutex_lock(&lock);
  bool reached = !position.stream || position.stream->done >= position.count;
  pthread_mutex_unlock(&lock);
  return reached;
}

static void advance(struct position goal);

static void perform(const struct work *work) {
  switch (work->kind) {
  case COPY:
    memcpy(work->to, work->from, work->bytes);
    break;
  case FILL:
    memset(work->to, work->value, work->bytes);
    break;
  case CALL:
    work->function(work->to);
    break;
  case WAIT:
    advance(work->awaited);
    break;
  case FAULT:
    sticky_error = ILLEGAL_ADDRESS;
    break;
  }
}

static void advance(struct position goal) {
  struct stream *stream = goal.stream;
  for (; stream && stream->done < goal.count && !sticky_error; stream->done++) {
    struct work *work = stream->first;
    perform(work);
    stream->first = work->next;
    free(work);
  }
}

int run_until(struct position position) {
  pthread_mutex_lock(&lock);
  advance(position);
  pthread_mutex_unlock(&lock);
  return sticky_error;
}
