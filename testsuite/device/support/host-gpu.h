/* What NVRTC has built in, so that G++ can compile a unit's CUDA source for the stand-in driver.
   SPDX-License-Identifier: GPL-3.0-or-later

   One block runs at a time, each lane as a coroutine.  A warp runs as far as it can before the
   next one starts. */
#ifndef OFFRAMP_TEST_HOST_GPU_H
#define OFFRAMP_TEST_HOST_GPU_H

#include <algorithm>
#include <functional>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tuple>
#include <ucontext.h>

#define __CUDA_ARCH__ 900
#define __CUDACC_RTC_INT128__
#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ thread_local

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct dim1 {
  unsigned x;
};

inline dim1 threadIdx, blockDim, blockIdx, gridDim;
inline thread_local uint4 scratchpad[(227 << 10) / sizeof(uint4)] __attribute__((used));

namespace host_gpu {

enum { MOST_LANES = 1024, WARP = 32, STACK_BYTES = 256 << 10 };
enum lane_state { READY, AT_SHUFFLE, AT_BARRIER, FINISHED };

inline ucontext_t scheduler, lanes[MOST_LANES];
inline lane_state states[MOST_LANES];
inline char stacks[MOST_LANES][STACK_BYTES];
inline const std::function<void()> *kernel;

inline void stop(lane_state state) {
  states[threadIdx.x] = state;
  swapcontext(&lanes[threadIdx.x], &scheduler);
}

inline void run_lane() {
  for (;;) {
    (*kernel)();
    stop(FINISHED);
  }
}

/* Returns whether any lane from FIRST to before END was in STATE. */
inline bool release(unsigned first, unsigned end, lane_state state) {
  bool any = std::count(states + first, states + end, state);
  std::replace(states + first, states + end, state, READY);
  return any;
}

inline void run_warp(unsigned first, unsigned end) {
  do {
    for (threadIdx.x = first; threadIdx.x < end; threadIdx.x++)
      if (states[threadIdx.x] == READY)
        swapcontext(&scheduler, &lanes[threadIdx.x]);
  } while (release(first, end, AT_SHUFFLE));
}

inline void run_block() {
  std::fill_n(states, blockDim.x, READY);
  do {
    for (unsigned first = 0; first < blockDim.x; first += WARP)
      run_warp(first, std::min(first + WARP, blockDim.x));
  } while (release(0, blockDim.x, AT_BARRIER));
}

inline void run_grid(unsigned groups, unsigned width) {
  for (static unsigned made; made < width; made++) {
    getcontext(&lanes[made]);
    lanes[made].uc_stack = {stacks[made], 0, STACK_BYTES};
    makecontext(&lanes[made], run_lane, 0);
  }
  gridDim.x = groups;
  blockDim.x = width;
  for (blockIdx.x = 0; blockIdx.x < groups; blockIdx.x++)
    run_block();
}

struct launch {
  std::function<void()> kernel;
  unsigned groups, lanes;
};

template <typename... T> launch *capture(void (*entry)(T...), void **parameters, launch shape) {
  std::tuple<T...> values{*static_cast<T *>(*parameters++)...};
  shape.kernel = [=] { std::apply(entry, values); };
  return new launch(shape);
}

} // namespace host_gpu

/* The driver calls capture_NAME when a kernel is queued, and run_captured when its turn comes. */
#define ENTRY(name)                                                                                \
  extern "C" void *capture_##name(void **parameters, unsigned groups, unsigned lanes) {            \
    return host_gpu::capture(name, parameters, {nullptr, groups, lanes});                          \
  }

extern "C" inline __attribute__((used)) void run_captured(void *captured) {
  auto *launch = static_cast<host_gpu::launch *>(captured);
  host_gpu::kernel = &launch->kernel;
  host_gpu::run_grid(launch->groups, launch->lanes);
  delete launch;
}

inline void __syncthreads() {
  host_gpu::stop(host_gpu::AT_BARRIER);
}

inline void __threadfence() {
}

template <typename T> T __shfl_xor_sync(unsigned /*members*/, T value, int mask) {
  static T offered[host_gpu::MOST_LANES];
  offered[threadIdx.x] = value;
  host_gpu::stop(host_gpu::AT_SHUFFLE);
  value = offered[threadIdx.x ^ mask];
  host_gpu::stop(host_gpu::AT_SHUFFLE);
  return value;
}

template <typename T> T __ldg(const T *from) {
  return *from;
}

inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) {
  return {x, y, z, w};
}

inline bool __isLocal(const void * /*address*/) {
  return false;
}

template <typename T, typename V> T atomicExch(T *at, V value) {
  T old = *at;
  *at = value;
  return old;
}

template <typename T, typename V> T atomicAdd(T *at, V value) {
  return atomicExch(at, *at + value);
}

template <typename T, typename V> T atomicCAS(T *at, V expected, V value) {
  return atomicExch(at, *at == expected ? value : *at);
}

#endif
