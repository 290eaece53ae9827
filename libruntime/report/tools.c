/* The callbacks that tools have registered through OpenACC's profiling interface.
   SPDX-License-Identifier: MIT */
#include "report/tools.h"
#include "device/vendor.h"
#include <stdlib.h>
#include <string.h>

struct registration {
  acc_event_t event;
  acc_callback callback;
  int count;
  bool is_off;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct registration *registrations;
static size_t registration_count;
static bool event_is_off[acc_ev_last]; /* acc_ev_none stands for all */
static _Thread_local bool thread_is_off;

static struct registration *find(acc_event_t event, acc_callback callback) {
  for (size_t i = 0; i < registration_count; i++)
    if (registrations[i].event == event && registrations[i].callback == callback)
      return &registrations[i];
  return NULL;
}

/* A callback that is registered again is called once, and must be unregistered as often. */
static void count_registration(acc_event_t event, acc_callback callback, bool is_added) {
  struct registration *known = find(event, callback);
  if (!known && is_added) {
    registrations = ofr_resize(registrations, registration_count + 1, sizeof *registrations);
    registrations[registration_count++] = (struct registration){event, callback, .count = 1};
  } else if (known && (known->count += is_added ? 1 : -1) == 0) {
    registration_count--;
    memmove(known, known + 1, (size_t)(registrations + registration_count - known) * sizeof *known);
  }
}

static void change(acc_event_t event, acc_callback callback, acc_register_t how, bool is_on) {
  if ((unsigned)event >= acc_ev_last)
    return;
  pthread_mutex_lock(&lock);
  struct registration *known = find(event, callback);
  if (how == acc_reg && callback && event != acc_ev_none)
    count_registration(event, callback, is_on);
  else if (how == acc_toggle && !callback)
    event_is_off[event] = !is_on;
  else if (how == acc_toggle && known)
    known->is_off = !is_on;
  else if (how == acc_toggle_per_thread && !callback && event == acc_ev_none)
    thread_is_off = !is_on;
  pthread_mutex_unlock(&lock);
}

void acc_callback_register(acc_event_t event, acc_callback callback, acc_register_t how) {
  ofr_start_callbacks();
  change(event, callback, how, true);
}

void acc_callback_unregister(acc_event_t event, acc_callback callback, acc_register_t how) {
  change(event, callback, how, false);
}

void acc_prof_register(acc_event_t event, acc_callback callback, acc_register_t how) {
  acc_callback_register(event, callback, how);
}

void acc_prof_unregister(acc_event_t event, acc_callback callback, acc_register_t how) {
  acc_callback_unregister(event, callback, how);
}

acc_query_fn acc_prof_lookup(const char *name) {
  (void)name;
  return NULL;
}

/* A tool that is linked or preloaded replaces this.  It also hides libgomp's, which aborts. */
__attribute__((weak)) void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg,
                                                acc_prof_lookup_func lookup) {
  (void)reg;
  (void)unreg;
  (void)lookup;
}

static void load_tool(const char *path) {
  __typeof__(acc_register_library) *start = NULL;
  const char *complaint = ofr_vendor_load(
      path,
      (const struct ofr_vendor_function[]){{"acc_register_library", (void *)&start, false}, {0}});
  if (complaint)
    ofr_fatal(NULL, "ACC_PROFLIB names %s, which cannot be used: %s", path, complaint);
  start(acc_prof_register, acc_prof_unregister, acc_prof_lookup);
}

void ofr_load_tools(void) {
  acc_register_library(acc_prof_register, acc_prof_unregister, acc_prof_lookup);
  char *paths = ofr_copy_text(secure_getenv("ACC_PROFLIB") ?: ""), *rest = paths;
  for (const char *path; (path = strsep(&rest, ";"));)
    if (*path)
      load_tool(path);
  free(paths);
}

/* They are called with no lock held, since they may register and unregister. */
void ofr_call_tools(acc_callback_info *info, acc_event_info *details, acc_api_info *api,
                    bool in_reverse) {
  acc_event_t event = info->event_type;
  OFR_VECTOR(acc_callback, 8) callbacks;
  OFR_START(callbacks);
  pthread_mutex_lock(&lock);
  bool is_off = thread_is_off || event_is_off[acc_ev_none] || event_is_off[event];
  for (size_t i = 0; !is_off && i < registration_count; i++)
    if (registrations[i].event == event && !registrations[i].is_off)
      *OFR_APPEND(callbacks) = registrations[i].callback;
  pthread_mutex_unlock(&lock);
  for (size_t i = 0; i < callbacks.count; i++)
    callbacks.at[in_reverse ? callbacks.count - 1 - i : i](info, details, api);
  OFR_FINISH(callbacks);
}
