/* A tool for OpenACC's profiling interface, which prints a line for each event.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <acc_prof.h>
#include <stdio.h>

static void print(acc_prof_info *info, acc_event_info *event, acc_api_info *api) {
  printf("event %d line %d api %d", info->event_type, info->line_no, api->device_api);
  if (info->event_type == acc_ev_error)
    printf(" code %d: %s", event->error_event.error_code, event->error_event.error_message);
  printf("\n");
}

void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup) {
  (void)unreg;
  (void)lookup;
  for (int event = acc_ev_device_init_start; event <= acc_ev_wait_end; event++)
    reg((acc_event_t)event, print, acc_reg);
  reg(acc_ev_error, print, acc_reg);
}
