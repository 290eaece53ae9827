/* The types and functions that go with Intel's Language Extensions for Offload.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_OFFLOAD_H
#define OFFRAMP_OFFLOAD_H

#include <omp.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier): Intel chose these names. */

typedef enum TARGET_TYPE { TARGET_NONE, TARGET_HOST, TARGET_MIC } TARGET_TYPE;

#define DEFAULT_TARGET_TYPE TARGET_MIC
#define DEFAULT_TARGET_NUMBER 0
#define TARGET_ATTRIBUTE __declspec(target(mic))

typedef enum {
  OFFLOAD_SUCCESS,
  OFFLOAD_DISABLED,
  OFFLOAD_UNAVAILABLE,
  OFFLOAD_OUT_OF_MEMORY,
  OFFLOAD_PROCESS_DIED,
  OFFLOAD_ERROR
} _Offload_result;

/* What a `status` clause fills in. */
typedef struct {
  _Offload_result result;
  int device_number;
  size_t data_sent, data_received; /* bytes */
} _Offload_status;

#define OFFLOAD_STATUS_INIT(status) ((status).result = OFFLOAD_DISABLED)
#define OFFLOAD_STATUS_INITIALIZER                                                                 \
  { OFFLOAD_DISABLED, -1, 0, 0 }

int _Offload_number_of_devices(void);
/* Both are -1 on the host.  The physical number is the one that OFFLOAD_DEVICES lists. */
int _Offload_get_device_number(void);
int _Offload_get_physical_device_number(void);
/* Whether the directive that last signalled TAG is complete.  It never waits. */
int _Offload_signaled(int device, void *tag);
/* Zero pauses the output of OFFLOAD_REPORT, and anything else resumes it. */
void _Offload_report(int is_on);
/* The references to the block that holds HOST: 1 for a static variable, and 0 if there is none.
   Any of the other pointers may be null. */
int _Offload_find_associated_mic_memory(int device, const void *host, void **host_base,
                                        uint64_t *bytes, void **device_address,
                                        uint64_t *start_offset, int *is_static);

/* A call of one of these is an error. */
#define OFFRAMP_NO_STREAMS                                                                         \
  __attribute__((__error__("streams are not supported; use 'signal' and 'wait'")))
typedef int64_t _Offload_stream;
_Offload_stream _Offload_stream_create(int device, int cpus) OFFRAMP_NO_STREAMS;
int _Offload_stream_destroy(int device, _Offload_stream stream) OFFRAMP_NO_STREAMS;
int _Offload_stream_delete(_Offload_stream stream) OFFRAMP_NO_STREAMS;
int _Offload_stream_is_empty(_Offload_stream stream) OFFRAMP_NO_STREAMS;
int _Offload_stream_completed(int device, _Offload_stream stream) OFFRAMP_NO_STREAMS;
int _Offload_device_streams_completed(int device) OFFRAMP_NO_STREAMS;
#undef OFFRAMP_NO_STREAMS

/* NOLINTEND(bugprone-reserved-identifier) */

/* Each does on a device what the OpenMP function of that name does. */
void omp_set_num_threads_target(TARGET_TYPE type, int device, int threads);
int omp_get_max_threads_target(TARGET_TYPE type, int device);
int omp_get_num_procs_target(TARGET_TYPE type, int device);
void omp_set_dynamic_target(TARGET_TYPE type, int device, int is_dynamic);
int omp_get_dynamic_target(TARGET_TYPE type, int device);
void omp_set_nested_target(TARGET_TYPE type, int device, int is_nested);
int omp_get_nested_target(TARGET_TYPE type, int device);
void omp_set_schedule_target(TARGET_TYPE type, int device, omp_sched_t kind, int chunk);
void omp_get_schedule_target(TARGET_TYPE type, int device, omp_sched_t *kind, int *chunk);

typedef struct {
  omp_lock_t lock;
} omp_lock_target_t;

void omp_init_lock_target(TARGET_TYPE type, int device, omp_lock_target_t *lock);
void omp_destroy_lock_target(TARGET_TYPE type, int device, omp_lock_target_t *lock);
void omp_set_lock_target(TARGET_TYPE type, int device, omp_lock_target_t *lock);
void omp_unset_lock_target(TARGET_TYPE type, int device, omp_lock_target_t *lock);
int omp_test_lock_target(TARGET_TYPE type, int device, omp_lock_target_t *lock);

typedef struct {
  omp_nest_lock_t lock;
} omp_nest_lock_target_t;

void omp_init_nest_lock_target(TARGET_TYPE type, int device, omp_nest_lock_target_t *lock);
void omp_destroy_nest_lock_target(TARGET_TYPE type, int device, omp_nest_lock_target_t *lock);
void omp_set_nest_lock_target(TARGET_TYPE type, int device, omp_nest_lock_target_t *lock);
void omp_unset_nest_lock_target(TARGET_TYPE type, int device, omp_nest_lock_target_t *lock);
int omp_test_nest_lock_target(TARGET_TYPE type, int device, omp_nest_lock_target_t *lock);

#ifdef __cplusplus
}
#endif
#endif
