/* The OpenACC 3.3 runtime library, for C and C++, with the additions that nvc programs use.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_OPENACC_H
#define OFFRAMP_OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OFFRAMP_API extern __attribute__((__nothrow__))

/* Up to acc_device_current, these are nvc's values. */
typedef enum acc_device_t {
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 3,
  acc_device_nvidia = 4,
  acc_device_radeon = 5,
  acc_device_xeonphi = 6,
  acc_device_pgi_opencl = 7,
  acc_device_nvidia_opencl = 8,
  acc_device_opencl = 9,
  acc_device_current = 10,
  acc_device_multicore = 11,
  acc_device_emulator = 12
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 3,
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

typedef enum acc_async_t {
  acc_async_noval = -1,
  acc_async_sync = -2,
  acc_async_default = -3
} acc_async_t;

/* Devices */
OFFRAMP_API int acc_get_num_devices(acc_device_t type);
OFFRAMP_API void acc_set_device_type(acc_device_t type);
OFFRAMP_API acc_device_t acc_get_device_type(void);
OFFRAMP_API void acc_set_device_num(int number, acc_device_t type);
OFFRAMP_API int acc_get_device_num(acc_device_t type);
OFFRAMP_API size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property);
OFFRAMP_API const char *acc_get_property_string(int number, acc_device_t type,
                                                acc_device_property_t property);
OFFRAMP_API void acc_init(acc_device_t type);
OFFRAMP_API void acc_init_device(int number, acc_device_t type);
OFFRAMP_API void acc_shutdown(acc_device_t type);
OFFRAMP_API void acc_shutdown_device(int number, acc_device_t type);
OFFRAMP_API int acc_on_device(acc_device_t type);

/* Queues */
OFFRAMP_API int acc_async_test(int queue);
OFFRAMP_API int acc_async_test_device(int queue, int number);
OFFRAMP_API int acc_async_test_all(void);
OFFRAMP_API int acc_async_test_all_device(int number);
OFFRAMP_API void acc_wait(int queue);
OFFRAMP_API void acc_wait_device(int queue, int number);
OFFRAMP_API void acc_wait_async(int queue, int async);
OFFRAMP_API void acc_wait_device_async(int queue, int async, int number);
OFFRAMP_API void acc_wait_all(void);
OFFRAMP_API void acc_wait_all_device(int number);
OFFRAMP_API void acc_wait_all_async(int async);
OFFRAMP_API void acc_wait_all_device_async(int async, int number);
OFFRAMP_API int acc_wait_any(int count, int queues[]);
OFFRAMP_API int acc_wait_any_device(int count, int queues[], int number);
OFFRAMP_API int acc_get_default_async(void);
OFFRAMP_API void acc_set_default_async(int async);

/* Present data */
OFFRAMP_API void *acc_copyin(void *host, size_t bytes);
OFFRAMP_API void acc_copyin_async(void *host, size_t bytes, int async);
OFFRAMP_API void *acc_create(void *host, size_t bytes);
OFFRAMP_API void acc_create_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_copyout(void *host, size_t bytes);
OFFRAMP_API void acc_copyout_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_copyout_finalize(void *host, size_t bytes);
OFFRAMP_API void acc_copyout_finalize_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_delete(void *host, size_t bytes);
OFFRAMP_API void acc_delete_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_delete_finalize(void *host, size_t bytes);
OFFRAMP_API void acc_delete_finalize_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_update_device(void *host, size_t bytes);
OFFRAMP_API void acc_update_device_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_update_self(void *host, size_t bytes);
OFFRAMP_API void acc_update_self_async(void *host, size_t bytes, int async);
OFFRAMP_API void acc_map_data(void *host, void *device, size_t bytes);
OFFRAMP_API void acc_unmap_data(void *host);
OFFRAMP_API void *acc_deviceptr(void *host);
OFFRAMP_API void *acc_hostptr(void *device);
OFFRAMP_API int acc_is_present(void *host, size_t bytes);
/* POINTER is a pointer's address.  The standard says `void **`, but programs pass `double **`. */
OFFRAMP_API void acc_attach(void *pointer);
OFFRAMP_API void acc_attach_async(void *pointer, int async);
OFFRAMP_API void acc_detach(void *pointer);
OFFRAMP_API void acc_detach_async(void *pointer, int async);
OFFRAMP_API void acc_detach_finalize(void *pointer);
OFFRAMP_API void acc_detach_finalize_async(void *pointer, int async);

/* Device memory */
OFFRAMP_API void *acc_malloc(size_t bytes);
OFFRAMP_API void acc_free(void *device);
OFFRAMP_API void acc_memcpy_to_device(void *device, void *host, size_t bytes);
OFFRAMP_API void acc_memcpy_to_device_async(void *device, void *host, size_t bytes, int async);
OFFRAMP_API void acc_memcpy_from_device(void *host, void *device, size_t bytes);
OFFRAMP_API void acc_memcpy_from_device_async(void *host, void *device, size_t bytes, int async);
OFFRAMP_API void acc_memcpy_device(void *to, void *from, size_t bytes);
OFFRAMP_API void acc_memcpy_device_async(void *to, void *from, size_t bytes, int async);
OFFRAMP_API void acc_memcpy_d2d(void *to_host, void *from_host, size_t bytes, int to_number,
                                int from_number);
OFFRAMP_API void acc_memcpy_d2d_async(void *to_host, void *from_host, size_t bytes, int to_number,
                                      int from_number, int async);

/* Older names */
OFFRAMP_API void *acc_pcopyin(void *host, size_t bytes);
OFFRAMP_API void *acc_present_or_copyin(void *host, size_t bytes);
OFFRAMP_API void *acc_pcreate(void *host, size_t bytes);
OFFRAMP_API void *acc_present_or_create(void *host, size_t bytes);
OFFRAMP_API void acc_async_wait(int queue);
OFFRAMP_API void acc_async_wait_all(void);

/* CUDA's handles.  They are null, and setting a stream gives 0, on other devices. */
OFFRAMP_API void *acc_get_current_cuda_device(void);
OFFRAMP_API void *acc_get_current_cuda_context(void);
OFFRAMP_API void *acc_get_cuda_stream(int async);
OFFRAMP_API int acc_set_cuda_stream(int async, void *stream);
/* Likewise OpenCL's cl_device_id, cl_context and cl_command_queue. */
OFFRAMP_API void *acc_get_current_opencl_device(void);
OFFRAMP_API void *acc_get_current_opencl_context(void);
OFFRAMP_API void *acc_get_opencl_queue(int async);
OFFRAMP_API int acc_set_opencl_queue(int async, void *queue);

/* From nvc */
OFFRAMP_API acc_device_t acc_get_device(void);
OFFRAMP_API void acc_set_device(acc_device_t type);
OFFRAMP_API int acc_get_deviceid(int number, acc_device_t type);
OFFRAMP_API void acc_set_deviceid(int id);
OFFRAMP_API size_t acc_get_memory(void);
OFFRAMP_API size_t acc_get_free_memory(void);
OFFRAMP_API size_t acc_bytesalloc(void);
OFFRAMP_API void acc_present_dump(void);

#undef OFFRAMP_API

#ifdef __cplusplus
}
#endif
#endif
