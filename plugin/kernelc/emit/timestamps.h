/* Takes the times of source files out of a cubin, so that builds can be reproduced.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_TIMESTAMPS_H
#define OFFRAMP_EMIT_TIMESTAMPS_H

#include <stddef.h>

/* PTX is what CUBIN was made from, and names the files. */
void erase_timestamps(char *cubin, size_t length, const char *ptx);

#endif
