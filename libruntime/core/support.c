/* Small helpers for the whole core.
   SPDX-License-Identifier: MIT */
#include "core/support.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

void *ofr_must_exist(void *memory) {
  if (!memory)
    ofr_fatal(NULL, "out of host memory");
  return memory;
}

void *ofr_allocate(size_t bytes) {
  return ofr_must_exist(calloc(1, OFR_MAX(bytes, 1)));
}

void *ofr_resize(void *array, size_t count, size_t element_bytes) {
  return ofr_must_exist(reallocarray(array, OFR_MAX(count, 1), element_bytes));
}

void *ofr_duplicate(const void *bytes, size_t count) {
  void *copy = ofr_resize(NULL, count, 1);
  return count ? memcpy(copy, bytes, count) : copy;
}

char *ofr_copy_text(const char *text) {
  return ofr_must_exist(strdup(text));
}

void *ofr_grow(void *elements, const void *inside, size_t *capacity, size_t element_bytes) {
  if (elements == inside)
    elements = ofr_duplicate(inside, *capacity * element_bytes);
  *capacity *= 2;
  return ofr_resize(elements, *capacity, element_bytes);
}

void *ofr_try_pages(size_t bytes) {
  enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };
  bool large = bytes >= HUGE_PAGE_BYTES;
  void *memory;
  if (posix_memalign(&memory, large ? HUGE_PAGE_BYTES : PAGE_BYTES, bytes) != 0)
    return NULL;
  if (large)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static pthread_key_t text_key;

static void create_text_key(void) {
  pthread_key_create(&text_key, free);
}

const char *ofr_text(const char *format, ...) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_text_key);

  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  ofr_must_exist(length < 0 ? NULL : text);

  free(pthread_getspecific(text_key));
  pthread_setspecific(text_key, text);
  return text;
}

int64_t ofr_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

bool ofr_read_carefully(void *value, const void *host, size_t bytes) {
  struct iovec to = {value, bytes}, from = {(void *)host, bytes};
  int saved_errno = errno;
  bool exists = process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)bytes;
  if (!exists)
    memset(value, 0, bytes);
  errno = saved_errno;
  return exists;
}

/* The C library hands large blocks back to the system when they are freed, and a program may free
   its copy of data that is present. */
void ofr_read_host_copy(void *value, struct ofr_range part, struct ofr_range whole) {
  enum { SMALL_BYTES = 64 << 10 };
  if (ofr_bytes(whole) < SMALL_BYTES)
    memcpy(value, part.start, ofr_bytes(part));
  else
    ofr_read_carefully(value, part.start, ofr_bytes(part));
}

bool ofr_same_variable(const char *a, const char *b) {
  size_t length = strcspn(a, "[");
  return a == b || (strcspn(b, "[") == length && memcmp(a, b, length) == 0);
}
