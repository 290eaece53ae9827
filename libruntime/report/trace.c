/* OFFRAMP_TRACE: a timeline in the JSON form of the Trace Event Format, which Perfetto opens.
   SPDX-License-Identifier: MIT

   The host is one process, with a track for each thread.  Each device is another, with a track for
   each queue.  Events are written as they end, so memory stays flat. */
#include "core/devices.h"
#include "report/lasting.h"
#include "report/message.h"
#include "report/title.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A queue, or the device itself. */
struct track {
  const void *owner;
  int number; /* unique in the trace; 0 until it has been named */
  int64_t memory;
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static FILE *file; /* null once it is closed */
static char *path;
static int64_t origin;
static void *tracks;
/* Tracks count on from the process's number,
   or one that Perfetto shows would pass for a queue's. */
static int host_process, track_count;

/* ---- JSON ---- */

/* The length of the UTF-8 character at TEXT, or 0 if that is none. */
static size_t character_length(const unsigned char *text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t length = (size_t)__builtin_clz(~((unsigned)text[0] << 24));
  if (length < 2 || length > 4)
    return length == 0;
  uint32_t code = text[0] & 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/* Bytes that are not UTF-8, as a file's name may have, are taken for Latin-1. */
static void write_text(const char *before, const char *text) {
  fprintf(file, "%s\"", before);
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    size_t length = character_length(at);
    if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
      fprintf(file, "\\u%04x", *at++);
    else
      at += fwrite(at, 1, length, file) ?: 1;
  }
  fputc('"', file);
}

/* Microseconds, with a point whatever the locale. */
static void write_time(const char *key, int64_t nanoseconds) {
  long value = OFR_MAX(nanoseconds, 0);
  fprintf(file, ",\"%s\":%ld.%03ld", key, value / 1000, value % 1000);
}

static void write_name(const char *separator, const char *what, int process, int thread,
                       const char *name) {
  fprintf(file, "%s\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%d,\"tid\":%d", separator, what,
          process, thread);
  write_text(",\"args\":{\"name\":", name);
  fputs("}}", file);
}

/* ---- Tracks ---- */

static int compare_owners(const void *a, const void *b) {
  return memcmp(a, b, sizeof(void *));
}

static struct track *track_of(const void *owner) {
  return ofr_find_or_add(&tracks, compare_owners, (const void *)&owner, sizeof owner,
                         sizeof(struct track));
}

static struct track *device_track(const struct ofr_device *device) {
  struct track *track = track_of(device);
  if (!track->number) {
    track->number = ++track_count;
    write_name(",", "process", track->number, track->number, ofr_device_title(device));
  }
  return track;
}

static struct track *queue_track(const struct ofr_queue *queue, int process) {
  struct track *track = track_of(queue);
  if (track->number)
    return track;
  track->number = ++track_count;
  int64_t async = ofr_async_number(queue);
  const char *name = async == OFFRAMP_ASYNC_SYNC ? "synchronous queue" : "default async queue";
  write_name(",", "thread", process, track->number,
             async < 0 ? name : ofr_text("queue %ld", (long)async));
  return track;
}

static int thread_track(void) {
  static _Thread_local int number;
  if (!number) {
    number = ++track_count;
    write_name(",", "thread", host_process, number, ofr_text("thread %d", ofr_thread_number()));
  }
  return number;
}

/* ---- Events ---- */

static const char *category_of(const struct ofr_event *event) {
  if (event->kind == OFR_EVENT_WORKED)
    return event->work == OFR_EVENT_LAUNCH ? "kernel" : "copy";
  return event->kind == OFR_EVENT_WAIT ? "wait" : "host";
}

static void write_slice(const struct ofr_event *event, int process, int thread) {
  write_text(",\n{\"ph\":\"X\",\"name\":", ofr_title(event));
  fprintf(file, ",\"cat\":\"%s\",\"pid\":%d,\"tid\":%d", category_of(event), process, thread);
  write_time("ts", event->start - origin);
  write_time("dur", event->end - event->start);
  write_text(",\"args\":{\"file\":", event->site->file);
  write_text(",\"function\":", event->site->function);
  fprintf(file, ",\"line\":%ld", (long)event->line);
  if (event->variable)
    write_text(",\"variable\":", event->variable);
  if (event->bytes)
    fprintf(file, ",\"bytes\":%zu", event->bytes);
  if (event->kind == OFR_EVENT_LAUNCH)
    fprintf(file, ",\"grid\":%ld,\"block\":%ld", (long)event->groups, (long)event->lanes);
  fputs("}}", file);
}

static void write_work(const struct ofr_event *event) {
  int process = device_track(event->device)->number;
  write_slice(event, process, queue_track(event->queue, process)->number);
}

static void write_memory(const struct ofr_event *event, int64_t change) {
  struct track *track = device_track(event->device);
  track->memory += change;
  fprintf(file, ",\n{\"ph\":\"C\",\"name\":\"memory\",\"pid\":%d", track->number);
  write_time("ts", event->start - origin);
  fprintf(file, ",\"args\":{\"bytes\":%ld}}", (long)track->memory);
}

static void write_error(const struct ofr_event *event) {
  int thread = thread_track();
  write_text(",\n{\"ph\":\"i\",\"name\":\"error\",\"args\":{\"message\":", event->message);
  fprintf(file, "},\"pid\":%d,\"tid\":%d", host_process, thread);
  write_time("ts", event->start - origin);
  fputc('}', file);
}

static void close_trace(void) {
  fputs("\n]}\n", file);
  if (fflush(file) != 0 || ferror(file))
    ofr_warn_once(NULL, "the trace in %s is incomplete: %s", path, strerror(errno));
  fclose(file);
  file = NULL;
}

static void write_event(const struct ofr_event *event) {
  switch (event->kind) {
  case OFR_EVENT_WORKED:
    return write_work(event);
  case OFR_EVENT_ALLOCATE:
    return write_memory(event, (int64_t)event->bytes);
  case OFR_EVENT_FREE:
    return write_memory(event, -(int64_t)event->bytes);
  case OFR_EVENT_ERROR:
    write_error(event);
    return close_trace();
  case OFR_EVENT_FINISH:
    return close_trace();
  case OFR_EVENT_CLOSE:
    write_memory(event, -device_track(event->device)->memory);
    __attribute__((fallthrough));
  default:
    return write_slice(event, host_process, thread_track());
  }
}

static void hear(struct ofr_event *event) {
  if (ofr_is_start(event) || ofr_are_reports_inherited())
    return;
  pthread_mutex_lock(&lock);
  if (file)
    write_event(event);
  pthread_mutex_unlock(&lock);
}

/* ---- The file ---- */

/* False if another process is tracing to it, such as another rank of the same job. */
static bool claim(void) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor);
    return false;
  }
  /* A pipe has no length. */
  if (descriptor < 0 || (ftruncate(descriptor, 0) != 0 && errno != EINVAL) ||
      !(file = fdopen(descriptor, "w")))
    ofr_fatal(NULL, "OFFRAMP_TRACE names %s, which cannot be written: %s", path, strerror(errno));
  return true;
}

static void drop_in_child(void) {
  if (file)
    __fpurge(file);
}

static unsigned wants(void) {
  const char *wanted = ofr_text_setting("OFFRAMP_TRACE");
  if (!wanted)
    return 0;
  path = ofr_copy_text(wanted);
  if (!claim()) {
    free(path);
    const char *suffix = strrchr(basename(wanted), '.') ?: wanted + strlen(wanted);
    path = ofr_copy_text(ofr_text("%.*s.%d%s", (int)(suffix - wanted), wanted, getpid(), suffix));
    if (!claim())
      ofr_fatal(NULL, "other processes are writing traces to both %s and %s", wanted, path);
  }
  pthread_atfork(NULL, NULL, drop_in_child);
  origin = ofr_now();
  host_process = track_count = getpid();
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
  write_name("", "process", host_process, host_process,
             ofr_text("host: %s", program_invocation_short_name));
  return OFR_TITLED_BITS | OFR_BIT(ALLOCATE) | OFR_BIT(FREE) | OFR_BIT(WORKED) | OFR_BIT(ERROR) |
         OFR_BIT(FINISH);
}

const struct ofr_listener ofr_trace_listener = {wants, hear};
