/* Events, in the form that OpenACC's profiling interface gives them.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "report/message.h"
#include "report/title.h"
#include "report/tools.h"
#include <stdlib.h>
#include <string.h>

enum { OPENACC_VERSION = 202211, UNKNOWN_LINE = -1 };

_Static_assert((int)acc_construct_kernels == OFFRAMP_CONSTRUCT_KERNELS &&
                   (int)acc_construct_update == OFFRAMP_CONSTRUCT_UPDATE &&
                   (int)acc_construct_runtime_api == OFFRAMP_CONSTRUCT_API &&
                   (int)acc_construct_serial == OFFRAMP_CONSTRUCT_SERIAL,
               "sites and the profiling interface must agree");

/* The end of a span has the next number. */
static const acc_event_t types[OFR_EVENT_FINISH] = {
    [OFR_EVENT_OPEN] = acc_ev_device_init_start,
    [OFR_EVENT_CLOSE] = acc_ev_device_shutdown_start,
    [OFR_EVENT_COMPUTE] = acc_ev_compute_construct_start,
    [OFR_EVENT_ENTER] = acc_ev_enter_data_start,
    [OFR_EVENT_EXIT] = acc_ev_exit_data_start,
    [OFR_EVENT_UPDATE] = acc_ev_update_start,
    [OFR_EVENT_LAUNCH] = acc_ev_enqueue_launch_start,
    [OFR_EVENT_UPLOAD] = acc_ev_enqueue_upload_start,
    [OFR_EVENT_DOWNLOAD] = acc_ev_enqueue_download_start,
    [OFR_EVENT_WAIT] = acc_ev_wait_start,
    [OFR_EVENT_CREATE] = acc_ev_create,
    [OFR_EVENT_DELETE] = acc_ev_delete,
    [OFR_EVENT_ALLOCATE] = acc_ev_alloc,
    [OFR_EVENT_FREE] = acc_ev_free,
    [OFR_EVENT_ERROR] = acc_ev_error,
};

static const struct offramp_directive *directive_of(const struct ofr_event *event) {
  while (event && !event->directive)
    event = event->parent;
  return event ? event->directive : NULL;
}

static acc_callback_info general_info(const struct ofr_event *event, acc_event_t type) {
  const struct offramp_site *site = event->site;
  const struct offramp_directive *directive = directive_of(event);
  int64_t queue = event->queue ? ofr_async_number(event->queue) : acc_async_sync;
  bool has_line = site->line > 0;
  return (acc_callback_info){
      .event_type = type,
      .valid_bytes = sizeof(acc_callback_info),
      .version = OPENACC_VERSION,
      .device_type = event->device ? ofr_type_of(event->device->kind) : acc_device_none,
      .device_number = event->device ? event->device->number : -1,
      .thread_id = ofr_thread_number(),
      .async = directive && event->kind != OFR_EVENT_WAIT ? directive->async : queue,
      .async_queue = queue,
      .src_file = has_line ? site->file : NULL,
      .func_name = site->function,
      .line_no = has_line ? (int)(event->kind == OFR_EVENT_LAUNCH ? event->line : site->line)
                          : UNKNOWN_LINE,
      .end_line_no = has_line ? (int)site->last_line : UNKNOWN_LINE,
      .func_line_no = UNKNOWN_LINE,
      .func_end_line_no = UNKNOWN_LINE};
}

/* Data work is implicit if no clause names its variable. */
static bool is_implicit(const struct ofr_event *event) {
  if (event->kind == OFR_EVENT_OPEN)
    return !strstr(ofr_construct_name(event->site), "init");
  const struct offramp_directive *directive = directive_of(event);
  if (!event->host || !directive || event->site->construct == OFFRAMP_CONSTRUCT_API)
    return event->is_implicit;
  for (int64_t i = 0; i < directive->map_count; i++)
    if (!(directive->maps[i].flags & OFFRAMP_MAP_IMPLICIT) &&
        ofr_same_variable(directive->maps[i].name, event->variable))
      return false;
  return true;
}

/* GANGS has room for three dimensions. */
static void add_details(acc_event_info *details, const struct ofr_event *event, size_t *gangs) {
  if (event->kind == OFR_EVENT_LAUNCH) {
    acc_launch_event_info *launch = &details->launch_event;
    launch->valid_bytes = sizeof *launch;
    launch->kernel_name = event->kernel ? event->kernel : event->site->function;
    launch->num_gangs = gangs[0] = (size_t)event->groups;
    launch->num_workers = gangs[1] = gangs[2] = 1;
    launch->vector_length = (size_t)event->lanes;
    launch->num_gangs_per_dim = gangs;
  } else if (1U << event->kind & (OFR_TRANSFER_BITS | OFR_MEMORY_BITS)) {
    acc_data_event_info *data = &details->data_event;
    data->valid_bytes = sizeof *data;
    data->var_name = event->site->construct == OFFRAMP_CONSTRUCT_API ? NULL : event->variable;
    data->bytes = event->bytes;
    data->host_ptr = event->host;
    data->device_ptr = event->address;
  } else if (event->kind == OFR_EVENT_ERROR) {
    acc_error_event_info *error = &details->error_event;
    error->valid_bytes = sizeof *error;
    error->error_code = (acc_error_t)event->code;
    error->error_message = event->message;
    error->runtime_info = 0;
  }
}

static void *handle_of(const struct ofr_device *device, enum ofr_handle which) {
  void *handle = NULL;
  if (!device->is_open || device->backend->handle(device->handle, NULL, which, &handle))
    return NULL;
  return handle;
}

/* A queue's handle is left out: one that the program holds has to be treated with more care. */
static acc_api_info api_info(const struct ofr_device *device, acc_device_t type) {
  acc_api_info api = {acc_device_api_none, sizeof api, .device_type = type};
  if (!device || !device->backend->handle)
    return api;
  api.device_api = device->kind == OFR_CUDA ? acc_device_api_cuda : acc_device_api_opencl;
  api.device_handle = handle_of(device, OFR_HANDLE_DEVICE);
  api.context_handle = handle_of(device, OFR_HANDLE_CONTEXT);
  return api;
}

static acc_construct_t construct_of(const struct offramp_site *site) {
  if (!ofr_is_offload(site))
    return (acc_construct_t)site->construct;
  return site->construct == OFFRAMP_CONSTRUCT_OFFLOAD ? acc_construct_serial : acc_construct_update;
}

static void tell_tools(struct ofr_event *event, acc_event_t type) {
  acc_callback_info info = general_info(event, type);
  acc_event_info details = {.other_event = {type, sizeof(acc_other_event_info),
                                            construct_of(event->site), is_implicit(event),
                                            event->tool_info}};
  size_t gangs[3];
  add_details(&details, event, gangs);
  acc_api_info api = api_info(event->device, info.device_type);
  ofr_call_tools(&info, &details, &api, event->has_ended);
  event->tool_info = details.other_event.tool_info;
}

static void hear(struct ofr_event *event) {
  tell_tools(event, (acc_event_t)(types[event->kind] + event->has_ended));
}

/* As an exit handler this comes before the destructors of the tools' own data. */
static void shut_down(void) {
  tell_tools(&(struct ofr_event){OFR_EVENT_FINISH, &ofr_runtime_site, .is_implicit = true},
             acc_ev_runtime_shutdown);
}

void ofr_start_callbacks(void) {
  static atomic_bool has_started;
  if (atomic_exchange(&has_started, true))
    return;
  unsigned kinds = 0;
  for (size_t kind = 0; kind < OFR_COUNT(types); kind++)
    kinds |= types[kind] != acc_ev_none ? 1U << kind : 0;
  ofr_start_listening(&ofr_callback_listener, kinds);
  atexit(shut_down);
}

/* A tool says what it wants by registering, now or at any later time. */
static unsigned wants(void) {
  ofr_load_tools();
  return 0;
}

const struct ofr_listener ofr_callback_listener = {wants, hear};
