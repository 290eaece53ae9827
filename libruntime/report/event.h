/* The one stream of events that every report is made from.
   SPDX-License-Identifier: MIT

   An event that nobody listens to costs a load and a branch.  A listener runs on the thread where
   the event happens, maybe with the present table or the event's queue locked. */
#ifndef OFFRAMP_REPORT_EVENT_H
#define OFFRAMP_REPORT_EVENT_H

#include "core/support.h"

enum ofr_event_kind {
  /* Spans, which nest on each thread.  A listener hears each as it starts, and as it ends. */
  OFR_EVENT_OPEN, /* of a device */
  OFR_EVENT_CLOSE,
  OFR_EVENT_COMPUTE, /* the whole of a compute construct */
  OFR_EVENT_ENTER,   /* data work, of a directive or of the construct around it */
  OFR_EVENT_EXIT,
  OFR_EVENT_UPDATE,
  OFR_EVENT_RUN, /* a region's code is issued: its data has entered, and has not left */
  OFR_EVENT_LAUNCH,
  OFR_EVENT_UPLOAD, /* a variable's transfer is issued */
  OFR_EVENT_DOWNLOAD,
  OFR_EVENT_WAIT,
  /* Moments. */
  OFR_EVENT_CREATE, /* of a mapping, or of memory from acc_malloc */
  OFR_EVENT_DELETE,
  OFR_EVENT_ALLOCATE, /* of a block of device memory */
  OFR_EVENT_FREE,
  OFR_EVENT_LEND,   /* present data may be written or read where no event tells of it */
  OFR_EVENT_WORKED, /* the device's own times for a launch or a transfer: see timing.h */
  OFR_EVENT_ERROR,  /* the program is about to stop */
  OFR_EVENT_FINISH, /* the program has ended */
};

#define OFR_BIT(kind) (1U << OFR_EVENT_##kind)
#define OFR_DIRECTIVE_BITS (OFR_BIT(COMPUTE) | OFR_BIT(ENTER) | OFR_BIT(EXIT) | OFR_BIT(UPDATE))
#define OFR_TRANSFER_BITS (OFR_BIT(UPLOAD) | OFR_BIT(DOWNLOAD))
#define OFR_MEMORY_BITS (OFR_BIT(CREATE) | OFR_BIT(DELETE) | OFR_BIT(ALLOCATE) | OFR_BIT(FREE))

/* TEXT is about the variable NAME, or about the region if that is null.  Both are static. */
struct ofr_reason {
  const char *name, *text;
};

/* Where a region runs when no device is named, and why.  All zeros if one is. */
struct ofr_placement {
  int threads; /* on the host's own data; 0 for the current device */
  struct ofr_reason reason;
};

struct ofr_event {
  enum ofr_event_kind kind;
  const struct offramp_site *site; /* the stream puts ofr_runtime_site for null */
  struct ofr_queue *queue; /* null for OPEN, CLOSE, ERROR and FINISH, and maybe DELETE and FREE */

  /* Unless they are given, the stream takes these from the queue and the site. */
  struct ofr_device *device;
  int64_t line;

  bool is_implicit;                          /* ENTER, EXIT, WAIT: no directive asks for it */
  const struct offramp_directive *directive; /* COMPUTE, ENTER, EXIT, UPDATE; null for a copy */

  /* RUN, LAUNCH */
  struct offramp_run *run;
  const struct ofr_plan *plan; /* RUN; null with shared memory, and for LEO */
  const void *record;          /* RUN: translated, and with the region's globals */
  const char *kernel;          /* LAUNCH: null on host threads */
  int64_t groups, lanes, scratchpad_bytes;

  /* Transfers, WORKED and memory */
  const char *variable; /* null for the runtime's own data, and for several that travel as one */
  char *host, *address; /* the second is the device's */
  size_t bytes;
  enum ofr_event_kind work; /* WORKED: LAUNCH, UPLOAD or DOWNLOAD */
  int64_t issued;           /* WORKED: when the host asked for it */

  /* ERROR */
  const char *message;
  int code; /* an acc_error_t */

  /* The stream fills these.  Times are as ofr_now gives them. */
  bool has_ended;
  int64_t start, end;
  struct ofr_event *parent; /* the span that this thread is in, of those that are heard */
  unsigned listeners;
  void *tool_info; /* for the profiling interface, from a span's start to its end */
};

/* A bit for each kind that someone listens to.  All are set until the first event has read the
   environment. */
extern atomic_uint ofr_heard_events;

static inline bool ofr_heard(enum ofr_event_kind kind) {
  return __builtin_expect(atomic_load_explicit(&ofr_heard_events, memory_order_relaxed) >> kind & 1,
                          0);
}

void ofr_emit(struct ofr_event *moment);
struct ofr_event *ofr_begin(struct ofr_event *span); /* returns SPAN */
void ofr_end(struct ofr_event *span);

/* Only the first error is told, even if it comes from a listener. */
void ofr_emit_error(int code, const struct offramp_site *site, const char *message);

static inline void ofr_end_if_begun(struct ofr_event **span) {
  if (__builtin_expect(*span != NULL, 0))
    ofr_end(*span);
}

/* Each builds an event from its KIND and further initialisers, only if that is heard.  The second
   declares NAME, which is null otherwise; the span ends with the enclosing block. */
#define OFR_MOMENT(kind, ...)                                                                      \
  (ofr_heard(kind) ? ofr_emit(&(struct ofr_event){kind, __VA_ARGS__}) : (void)0)
#define OFR_SPAN(name, kind, ...)                                                                  \
  struct ofr_event *name __attribute__((cleanup(ofr_end_if_begun), unused)) =                      \
      ofr_heard(kind) ? ofr_begin(&(struct ofr_event){kind, __VA_ARGS__}) : NULL

/* Whether OFFRAMP_COMPARE is on.  New memory is then poisoned on every device, and a region's data
   is all there before it starts. */
extern bool ofr_compares;

/* ---- For listeners ---- */

struct ofr_listener {
  unsigned (*wants)(void); /* a bit for each kind; asked before the first event */
  /* What this itself makes the runtime do is not heard by anyone. */
  void (*hear)(struct ofr_event *event);
};

extern const struct ofr_listener ofr_callback_listener, ofr_compare_listener, ofr_notify_listener,
    ofr_nvtx_listener, ofr_profile_listener, ofr_synchronous_listener, ofr_trace_listener;

/* Adds KINDS to what LISTENER wants. */
void ofr_start_listening(const struct ofr_listener *listener, unsigned kinds);

/* synchronous.c: waits for all the work of a directive whose span has ended. */
void ofr_wait_for_directive(const struct ofr_event *directive);

/* Whether SITE is one of LEO's, whose remedies have other words. */
static inline bool ofr_is_offload(const struct offramp_site *site) {
  return site->construct >= OFFRAMP_CONSTRUCT_OFFLOAD;
}

/* Whether the event is of a span that has only just started. */
static inline bool ofr_is_start(const struct ofr_event *event) {
  return event->kind <= OFR_EVENT_WAIT && !event->has_ended;
}

/* Whether an event of KIND on this thread would reach a listener.  It reads the environment. */
bool ofr_is_wanted(enum ofr_event_kind kind);
/* Whether the listeners started in a parent of this process, whose reports they hold. */
bool ofr_are_reports_inherited(void);
/* The innermost span that this thread is in, or null. */
const struct ofr_event *ofr_current_span(void);
/* Host threads count from 1, in the order in which they are first asked. */
int ofr_thread_number(void);

#endif
