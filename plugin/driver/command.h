/* Makes GCC's arguments from a translated command line.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DRIVER_COMMAND_H
#define OFFRAMP_DRIVER_COMMAND_H

#include "driver/translate.h"

/* FOLDER is the plugin's. */
word_list arguments_for(struct request request, const char *folder);

#endif
