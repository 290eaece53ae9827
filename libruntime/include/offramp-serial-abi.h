/* What a GPU's driver calls to run the serial code of a LEO region on the host.
   SPDX-License-Identifier: MIT

   Pointers are the device's.  One that is not in device memory is taken for the host's own. */
#ifndef OFFRAMP_SERIAL_ABI_H
#define OFFRAMP_SERIAL_ABI_H

#include "offramp-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An OpenMP team that numbers its threads has at most this many on a GPU. */
enum { OFFRAMP_MAX_TEAM = 256 };

/* The device's bytes [start, end) are cached at those addresses plus SHIFT, until the driver next
   queues work or frees memory. */
struct offramp_window {
  int64_t start, end, shift;
};
void offramp_view(struct offramp_run *run, void *address, int64_t bytes, int64_t writes,
                  struct offramp_window *window);
/* The same for all of ADDRESS's allocation from there on.  Returns where ADDRESS is cached. */
void *offramp_view_rest(struct offramp_run *run, void *address);

void offramp_await_kernels(struct offramp_run *run);
void offramp_move(struct offramp_run *run, void *to, void *from, int64_t bytes); /* as memmove */
void offramp_fill(struct offramp_run *run, void *to, int64_t byte, int64_t bytes);

/* Runs the routine NAME of another unit as a region.  RECORD has slots of this size: for the host
   address of the result, and then for each argument. */
enum { OFFRAMP_ROUTINE_SLOT = 16 };
void offramp_call_routine(struct offramp_run *run, const char *name, const void *record);

/* Their namesakes of the C library and of OpenMP, for the device's heap and teams. */
void *offramp_serial_malloc(struct offramp_run *run, uint64_t bytes);
void *offramp_serial_calloc(struct offramp_run *run, uint64_t count, uint64_t bytes);
void *offramp_serial_realloc(struct offramp_run *run, void *old, uint64_t bytes);
void *offramp_serial_aligned_alloc(struct offramp_run *run, uint64_t align, uint64_t bytes);
void *offramp_serial_memalign(struct offramp_run *run, uint64_t align, uint64_t bytes);
int offramp_serial_posix_memalign(struct offramp_run *run, void *result, uint64_t align,
                                  uint64_t bytes);
void offramp_serial_free(struct offramp_run *run, void *memory);
int offramp_serial_omp_get_max_threads(struct offramp_run *run);
int offramp_serial_omp_get_num_procs(struct offramp_run *run);
void offramp_serial_omp_set_num_threads(struct offramp_run *run, int64_t count);

#ifdef __cplusplus
}
#endif
#endif
