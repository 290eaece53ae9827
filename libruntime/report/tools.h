/* The callbacks that tools have registered through OpenACC's profiling interface.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_TOOLS_H
#define OFFRAMP_REPORT_TOOLS_H

#include "acc_callback.h"
#include "report/event.h"

/* Lets the tools in the program and in ACC_PROFLIB register. */
void ofr_load_tools(void);
/* Calls those of the event's callbacks that are enabled for this thread. */
void ofr_call_tools(acc_callback_info *info, acc_event_info *details, acc_api_info *api,
                    bool in_reverse);

/* callbacks.c: from now on, events are told to the tools. */
void ofr_start_callbacks(void);

#endif
