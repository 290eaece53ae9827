/* Which device each host thread uses.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "device/ranks.h"
#include "report/message.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

_Thread_local struct ofr_thread ofr_self;
_Atomic uint64_t ofr_generation = 1;

/* Each field is one more than its value, so that zero is "not chosen". */
struct choice {
  atomic_int kind, numbers[OFR_KINDS];
};

/* A thread follows the program's first thread in whatever it has not chosen itself. */
static _Thread_local struct choice own_choice;
static struct choice first_threads_choice;
static _Thread_local int64_t default_async = OFR_FIRST_DEFAULT_ASYNC;

static enum ofr_kind named_kind = OFR_KINDS;
static int named_number;
static bool split_is_wanted;

static bool spells(const char *text, const char *word) {
  static const char blanks[] = " \t\r\n";
  text += strspn(text, blanks);
  size_t length = strlen(word);
  return strncasecmp(text, word, length) == 0 && !text[length + strspn(text + length, blanks)];
}

static void read_environment(void) {
  named_number = ofr_number_setting("ACC_DEVICE_NUM", -1, 0, INT_MAX);
  split_is_wanted = ofr_number_setting("OFFRAMP_SPLIT", 0, 0, 1);
  const char *name = ofr_text_setting("ACC_DEVICE_TYPE");
  if (!name &&
      (ofr_text_setting("OFFRAMP_OPENCL_PLATFORM") || ofr_text_setting("OFFRAMP_OPENCL_BINARY")))
    name = ofr_opencl_backend.name;
  if (!name || spells(name, "default"))
    return;
  for (enum ofr_kind kind = 0; kind < OFR_KINDS; kind++)
    if (spells(name, ofr_backends[kind]->name))
      named_kind = kind;
  if (named_kind == OFR_KINDS)
    ofr_fatal(NULL,
              "ACC_DEVICE_TYPE is \"%s\", but must be nvidia, opencl, multicore, emulator or host",
              name);
}

static bool kind_is_named(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return named_kind != OFR_KINDS;
}

bool ofr_is_choice_free(void) {
  return !kind_is_named() && named_number < 0 && !split_is_wanted && !own_choice.kind &&
         !first_threads_choice.kind;
}

bool ofr_is_split_wanted(void) {
  (void)kind_is_named();
  return split_is_wanted;
}

static enum ofr_kind best_gpu(void) {
  if (ofr_census(OFR_CUDA)->preferred >= 0)
    return OFR_CUDA;
  return ofr_census(OFR_OPENCL)->preferred >= 0 ? OFR_OPENCL : OFR_KINDS;
}

static enum ofr_kind default_kind(void) {
  if (kind_is_named())
    return named_kind;
  enum ofr_kind gpu = best_gpu();
  return gpu == OFR_KINDS ? OFR_MULTICORE : gpu;
}

enum ofr_kind ofr_current_kind(void) {
  int chosen = own_choice.kind ? own_choice.kind : first_threads_choice.kind;
  return chosen ? (enum ofr_kind)(chosen - 1) : default_kind();
}

/* ACC_DEVICE_NUM is meant for the accelerators, unless the host's kind is the one named. */
static int default_number(enum ofr_kind kind) {
  bool meant = kind_is_named() ? kind == named_kind : !ofr_backends[kind]->shares_memory;
  if (meant && named_number >= 0)
    return named_number;
  const struct ofr_census *census = ofr_census(kind);
  return ofr_local_rank() % OFR_MAX(census->count - census->lesser, 1);
}

int ofr_current_number(enum ofr_kind kind) {
  int chosen = own_choice.numbers[kind];
  if (!chosen)
    chosen = first_threads_choice.numbers[kind];
  return chosen ? chosen - 1 : default_number(kind);
}

/* Sources name a vendor where they mean "the accelerator", so the environment has the last word. */
static bool means_accelerator(acc_device_t type) {
  return type == acc_device_not_host || type == acc_device_nvidia || type == acc_device_radeon;
}

enum ofr_kind ofr_kind_of(acc_device_t type, const struct offramp_site *site) {
  if (kind_is_named() && means_accelerator(type) && !ofr_backends[named_kind]->shares_memory)
    return named_kind;
  switch (type) {
  case acc_device_none:
  case acc_device_xeonphi:
    return OFR_KINDS;
  case acc_device_default:
    return default_kind();
  case acc_device_current:
    return ofr_current_kind();
  case acc_device_host:
    return named_kind == OFR_HOST ? OFR_HOST : OFR_MULTICORE;
  case acc_device_not_host:
    return best_gpu();
  case acc_device_nvidia:
    return OFR_CUDA;
  case acc_device_radeon:
    return ofr_census(OFR_OPENCL)->preferred >= 0 ? OFR_OPENCL : OFR_KINDS;
  case acc_device_pgi_opencl:
  case acc_device_nvidia_opencl:
  case acc_device_opencl:
    return OFR_OPENCL;
  case acc_device_multicore:
    return OFR_MULTICORE;
  case acc_device_emulator:
    return OFR_EMULATOR;
  }
  ofr_fail(acc_error_invalid_argument, site, "%d is not an acc_device_t", (int)type);
}

acc_device_t ofr_type_of(enum ofr_kind kind) {
  static const acc_device_t types[OFR_KINDS] = {
      [OFR_CUDA] = acc_device_nvidia,    [OFR_OPENCL] = acc_device_opencl,
      [OFR_MULTICORE] = acc_device_host, [OFR_EMULATOR] = acc_device_emulator,
      [OFR_HOST] = acc_device_host,
  };
  return types[kind];
}

void ofr_reconsider_choices(void) {
  ofr_generation++;
}

struct ofr_queue *ofr_host_queue(enum ofr_kind kind, const struct offramp_site *site) {
  struct ofr_device *device = ofr_find_device(kind, 0);
  return ofr_own_queue(device ? device : ofr_open_device(kind, 0, site));
}

struct ofr_device *ofr_open_current(const struct offramp_site *site) {
  enum ofr_kind kind = ofr_current_kind();
  return ofr_open_device(kind, ofr_current_number(kind), site);
}

struct ofr_queue *ofr_resolve_choice(const struct offramp_site *site) {
  if (ofr_self.run)
    return ofr_host_queue(OFR_HOST, site);
  uint64_t generation = ofr_generation;
  ofr_self.queue = ofr_own_queue(ofr_open_current(site));
  ofr_self.generation = generation;
  return ofr_self.queue;
}

struct ofr_device *ofr_sibling_if_open(int64_t number, const struct offramp_site *site) {
  if (ofr_self.run || !ofr_has_separate_device())
    return NULL;
  enum ofr_kind kind = ofr_current_kind();
  if (number == OFFRAMP_NO_VALUE)
    return ofr_find_device(kind, ofr_current_number(kind));
  if (number < 0 || number >= ofr_census(kind)->count)
    ofr_fail(acc_error_device_unavailable, site, "there is no %s device %ld",
             ofr_backends[kind]->name, (long)number);
  return ofr_find_device(kind, (int)number);
}

int64_t ofr_default_async(void) {
  return default_async;
}

/* ---- The directives `set`, `init` and `shutdown` ---- */

static bool is_overruled(int64_t type) {
  return kind_is_named() && ofr_backends[named_kind]->shares_memory &&
         means_accelerator((acc_device_t)type);
}

static enum ofr_kind asked_kind(const struct offramp_site *site, int64_t type) {
  if (type == OFFRAMP_NO_VALUE || type == acc_device_none)
    return ofr_current_kind();
  enum ofr_kind kind = ofr_kind_of((acc_device_t)type, site);
  if (kind == OFR_KINDS)
    ofr_fail(acc_error_device_type_unavailable, site,
             "there is no device of type %ld; offramp-info lists the devices", (long)type);
  return kind;
}

static void record_choice(struct choice *choice, enum ofr_kind kind, int64_t number) {
  choice->kind = (int)kind + 1;
  if (number != OFFRAMP_NO_VALUE)
    choice->numbers[kind] = (int)number + 1;
}

static void choose(const struct offramp_site *site, int64_t type, int64_t number) {
  if (is_overruled(type)) {
    ofr_warn_once(NULL, "the program asks for an accelerator, but ACC_DEVICE_TYPE keeps it on %s",
                  ofr_backends[named_kind]->name);
    type = acc_device_default;
    number = 0;
  }
  enum ofr_kind kind = asked_kind(site, type);
  if (number != OFFRAMP_NO_VALUE && number < 0)
    number = default_number(kind);
  struct ofr_device *device = ofr_open_device(
      kind, number == OFFRAMP_NO_VALUE ? ofr_current_number(kind) : (int)OFR_MIN(number, INT_MAX),
      site);
  ofr_select_device(device, site);

  record_choice(&own_choice, kind, number);
  ofr_self.generation = 0;
  if (gettid() == getpid()) {
    record_choice(&first_threads_choice, kind, number);
    ofr_reconsider_choices();
  }
}

void offramp_set(const struct offramp_site *site, int64_t type, int64_t number, int64_t async) {
  if (type != OFFRAMP_NO_VALUE || number != OFFRAMP_NO_VALUE)
    choose(site, type, number);
  if (async == acc_async_default)
    default_async = OFR_FIRST_DEFAULT_ASYNC;
  else if (async != OFFRAMP_NO_VALUE)
    default_async = ofr_resolve_async(async, site);
}

void offramp_init(const struct offramp_site *site, int64_t type, int64_t number) {
  choose(site, type, number);
}

void offramp_shutdown(const struct offramp_site *site, int64_t type, int64_t number) {
  if (is_overruled(type))
    return;
  bool every_kind = type == OFFRAMP_NO_VALUE && number == OFFRAMP_NO_VALUE;
  enum ofr_kind kind = every_kind ? OFR_KINDS : asked_kind(site, type);
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));)
    if (!device->backend->shares_memory && (every_kind || device->kind == kind) &&
        (number < 0 || device->number == number))
      ofr_close_device(device, site);
}
