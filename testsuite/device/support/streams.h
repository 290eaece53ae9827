/* The stand-in driver's streams, on which work happens as late as CUDA allows.
   SPDX-License-Identifier: GPL-3.0-or-later

   Waiting for one stream runs its own work, and of other streams only what it was made to wait
   for.  So a dependence that the runtime forgot gives a wrong value every time. */
#ifndef OFFRAMP_TEST_STREAMS_H
#define OFFRAMP_TEST_STREAMS_H

#include <stdbool.h>
#include <stddef.h>

struct stream;

/* An event: so much of a stream's work. */
struct position {
  struct stream *stream;
  size_t count;
};

struct work {
  enum { COPY, FILL, CALL, WAIT, FAULT } kind;
  void *to;
  const void *from;
  size_t bytes;
  unsigned char value;
  void (*function)(void *);
  struct position awaited;
  struct work *next;
};

enum { ILLEGAL_ADDRESS = 700 };

/* Once it is set no more work runs, and every call that needs the context fails. */
extern _Atomic int sticky_error;

/* A stream is never freed, since its work and its events outlast it.  Null is stream 0. */
struct stream *new_stream(void);
void add_work(struct stream *stream, struct work work);
struct position end_of(struct stream *stream);
bool is_reached(struct position position);
/* Returns sticky_error. */
int run_until(struct position position);

#endif
