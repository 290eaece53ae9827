/* What the profiling interface tells its callbacks, and the rules for registering them.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices separate } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <acc_callback.h>
#include <string.h>

enum { N = 3000, MOST = 64 };

static double a[N], b[N];
static char order[MOST];

static struct heard {
  acc_callback_info info;
  acc_event_info event;
  char name[16];
  size_t gangs;
} last[acc_ev_last];

static void note(char letter) {
  order[strlen(order)] = letter;
}

static void first(acc_callback_info *info, acc_event_info *event, acc_api_info *api) {
  CHECK(info->event_type == event->event_type && info->device_type == api->device_type);
  note('1');
}

static void second(acc_callback_info *info, acc_event_info *event, acc_api_info *api) {
  (void)api;
  if (info->event_type == acc_ev_compute_construct_start)
    event->other_event.tool_info = order;
  CHECK(event->other_event.tool_info == order);
  note('2');
}

static void keep(acc_callback_info *info, acc_event_info *event, acc_api_info *api) {
  (void)api;
  struct heard *heard = &last[info->event_type];
  *heard = (struct heard){*info, *event, "", 0};
  if (info->event_type == acc_ev_enqueue_launch_end)
    heard->gangs = event->launch_event.num_gangs_per_dim[0];
  else if (event->other_event.valid_bytes == sizeof event->data_event && event->data_event.var_name)
    strncpy(heard->name, event->data_event.var_name, sizeof heard->name - 1);
}

static const int region_line = __LINE__ + 2;
static void run(void) {
#pragma acc kernels copyin(a[0 : N]) async(2)
  for (int i = 0; i < N; i++)
    b[i] = a[i] + 1;
#pragma acc wait
}

static void expect_order(const char *expected) {
  memset(order, 0, sizeof order);
  run();
  CHECK(strcmp(order, expected) == 0);
}

static void registration(void) {
  const acc_event_t start = acc_ev_compute_construct_start, end = acc_ev_compute_construct_end;
  expect_order("");
  acc_callback_register(start, first, acc_reg);
  acc_callback_register(start, first, acc_reg);
  acc_prof_register(start, second, acc_reg);
  acc_prof_register(end, first, acc_reg);
  acc_prof_register(end, second, acc_reg);
  expect_order("1221");
  acc_callback_unregister(start, first, acc_reg);
  expect_order("1221");
  acc_prof_unregister(start, first, acc_reg);
  expect_order("221");
  acc_prof_unregister(end, first, acc_toggle);
  expect_order("22");
  acc_prof_register(end, first, acc_toggle);
  acc_prof_unregister(end, NULL, acc_toggle);
  expect_order("2");
  acc_prof_register(end, NULL, acc_toggle);
  for (acc_register_t how = acc_toggle; how <= acc_toggle_per_thread; how++) {
    acc_prof_unregister(acc_ev_none, NULL, how);
    expect_order("");
    acc_prof_register(acc_ev_none, NULL, how);
    expect_order("221");
  }
}

static void details(void) {
  for (int event = acc_ev_device_init_start; event <= acc_ev_wait_end; event++)
    acc_prof_register((acc_event_t)event, keep, acc_reg);
  run();
  const struct heard *region = &last[acc_ev_compute_construct_end];
  CHECK(region->info.line_no == region_line && region->info.end_line_no == region_line + 2);
  CHECK(!strcmp(region->info.func_name, "run") && !strcmp(region->info.src_file, __FILE__));
  CHECK(region->info.async == 2 && region->info.device_type == acc_get_device_type());
  CHECK(region->event.other_event.parent_construct == acc_construct_kernels);
  CHECK(!region->event.other_event.implicit &&
        last[acc_ev_exit_data_end].event.other_event.implicit);

  const struct heard *up = &last[acc_ev_enqueue_upload_start];
  const struct heard *down = &last[acc_ev_enqueue_download_end];
  CHECK(!strcmp(up->name, "a[0:N]") && !up->event.data_event.implicit);
  CHECK(up->event.data_event.host_ptr == a && up->event.data_event.bytes == sizeof a);
  CHECK(!strcmp(down->name, "b") && down->event.data_event.implicit);
  CHECK(down->event.data_event.host_ptr == b && down->event.data_event.device_ptr != b);

  const struct heard *launch = &last[acc_ev_enqueue_launch_end];
  CHECK(launch->gangs > 0 && launch->gangs == launch->event.launch_event.num_gangs);
  CHECK(last[acc_ev_wait_end].info.async_queue == 2);
  CHECK(last[acc_ev_wait_end].event.other_event.parent_construct == acc_construct_wait);

  void *copy = acc_create(a, sizeof a);
  CHECK(last[acc_ev_create].event.data_event.device_ptr == copy);
  CHECK(last[acc_ev_create].event.data_event.parent_construct == acc_construct_runtime_api);
  acc_shutdown(acc_get_device_type());
  CHECK(last[acc_ev_device_shutdown_end].info.event_type == acc_ev_device_shutdown_end);
}

int main(void) {
  registration();
  details();
  CHECK_EACH(i, N, b, 1);
  return 0;
}
