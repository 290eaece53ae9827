/* Frees what the compiler's code, which never does so itself, allocated for one input.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_FUZZ_MEMORY_H
#define OFFRAMP_FUZZ_MEMORY_H

#include <stddef.h>

/* Stands for calloc in plugin/ir/support.c. */
void *tracked_calloc(size_t elements, size_t element_bytes);
void free_tracked(void);

#endif
