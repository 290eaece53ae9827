/* The device prelude's parts for CUDA; ../prelude.h gives the form of this file.
   SPDX-License-Identifier: MIT */

/// basics
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef float f32;
typedef double f64;
typedef char *ptr;
typedef uint4 b128;
#ifdef __CUDACC_RTC_INT128__
typedef __int128 i128;
typedef unsigned __int128 u128;
#endif
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define HELPER static __device__ __forceinline__
#define ROUTINE static __device__
#define CONSTANT static __device__ const
#define IMPORTED extern "C" __device__
#define EXPORTED extern "C" __device__ inline __attribute__((used)) /* that is, weak */
#define IN_generic
#define IN_global
#define IN_local
#define IN_private

/// offramp_barrier
HELPER void offramp_barrier() {
  __syncthreads();
}

/// offramp_fence
HELPER void offramp_fence() {
  __threadfence();
}

/// offramp_read_only
template <typename T> HELPER T offramp_read_only(T *from) {
  if constexpr (sizeof(T) == sizeof(b128)) {
    b128 bits = __ldg((b128 *)from);
    return *(T *)&bits;
  } else {
    return __ldg(from);
  }
}
HELPER ptr offramp_read_only(ptr *from) {
  return (ptr)__ldg((u64 *)from);
}

/// offramp_splat
HELPER b128 offramp_splat(u32 word) {
  return make_uint4(word, word, word, word);
}

/// offramp_shuffle_xor_$L
HELPER $L offramp_shuffle_xor_$L($L value, i32 mask) {
  return (u128)offramp_shuffle_xor_u64(value >> 64, mask) << 64 |
         offramp_shuffle_xor_u64(value, mask);
}

/// offramp_shuffle_xor_$T
HELPER $T offramp_shuffle_xor_$T($T value, i32 mask) {
  return __shfl_xor_sync(0xffffffff, +value, mask);
}

/// offramp_popcount_$W
HELPER i32 offramp_popcount_$W($W a) {
  return sizeof a == 4 ? __popc(a) : __popcll(a);
}

/// offramp_leading_zeros_$W
HELPER i32 offramp_leading_zeros_$W($W a) {
  return sizeof a == 4 ? __clz(a) : __clzll(a);
}

/// offramp_heap_block
/* A local array of variable size. */
struct offramp_heap_block {
  void *memory = nullptr;
  __device__ char *take(i64 bytes, u64 align) {
    free(memory);
    memory = malloc(bytes + align);
    if (!memory)
      __assertfail("the device's heap has room for a local array", __FILE__, __LINE__, "", 1);
    return (char *)memory + (-(u64)memory & (align - 1));
  }
  __device__ ~offramp_heap_block() {
    free(memory);
  }
};

/// offramp_c_malloc
HELPER char *offramp_c_malloc(u64 bytes) {
  return (char *)malloc(bytes);
}

/// offramp_c_calloc
HELPER char *offramp_c_calloc(u64 count, u64 size) {
  char *memory = __umul64hi(count, size) ? nullptr : (char *)malloc(count * size);
  if (memory)
    memset(memory, 0, count * size);
  return memory;
}

/// offramp_c_free_generic
HELPER void offramp_c_free_generic(char *memory) {
  free(memory);
}

/// offramp_word_u32
typedef unsigned int offramp_word_u32;

/// offramp_word_u64
typedef unsigned long long offramp_word_u64;

/// offramp_atomic_load_$T_$M
HELPER $T offramp_atomic_load_$T_$M($T *at) {
  return *(volatile $T *)at;
}

/// offramp_atomic_store_$T_$M
HELPER void offramp_atomic_store_$T_$M($T *at, $T value) {
  *(volatile $T *)at = value;
}

/// offramp_atomic_swap_if_$W_$M
HELPER $W offramp_atomic_swap_if_$W_$M($W *at, $W expected, $W value) {
  return atomicCAS((offramp_word_$W *)at, expected, value);
}

/// offramp_atomic_exchange_$W_$M
HELPER $W offramp_atomic_exchange_$W_$M($W *at, $W value) {
  return atomicExch((offramp_word_$W *)at, value);
}

/// offramp_atomic_add_$W_$M
HELPER $W offramp_atomic_add_$W_$M($W *at, $W value) {
  return atomicAdd((offramp_word_$W *)at, value);
}

/// offramp_atomic_and_$W_$M
HELPER $W offramp_atomic_and_$W_$M($W *at, $W value) {
  return atomicAnd((offramp_word_$W *)at, value);
}

/// offramp_atomic_or_$W_$M
HELPER $W offramp_atomic_or_$W_$M($W *at, $W value) {
  return atomicOr((offramp_word_$W *)at, value);
}

/// offramp_atomic_xor_$W_$M
HELPER $W offramp_atomic_xor_$W_$M($W *at, $W value) {
  return atomicXor((offramp_word_$W *)at, value);
}

/// offramp_atomic_add_f32_global
HELPER f32 offramp_atomic_add_f32_global(f32 *at, f32 value) {
  if (offramp_hides_subnormals(value))
    return atomicAdd(at, value);
  return offramp_retry_add_f32_global(at, value);
}

/// offramp_atomic_add_f32_local
HELPER f32 offramp_atomic_add_f32_local(f32 *at, f32 value) {
  return atomicAdd(at, value);
}

/// offramp_atomic_add_f64_$M
HELPER f64 offramp_atomic_add_f64_$M(f64 *at, f64 value) {
#if __CUDA_ARCH__ >= 600
  return atomicAdd(at, value);
#else
  return offramp_retry_add_f64_$M(at, value);
#endif
}

/// offramp_atomic_load_$T_any
HELPER $T offramp_atomic_load_$T_any($T *at) {
  return offramp_atomic_load_$T_global(at);
}

/// offramp_atomic_store_$T_any
HELPER void offramp_atomic_store_$T_any($T *at, $T value) {
  offramp_atomic_store_$T_global(at, value);
}

/// offramp_atomic_swap_if_$T_any
HELPER $T offramp_atomic_swap_if_$T_any($T *at, $T expected, $T value) {
  return __isLocal(at) ? offramp_atomic_swap_if_$T_private(at, expected, value)
                       : offramp_atomic_swap_if_$T_global(at, expected, value);
}

/// offramp_atomic_$O_$T_any
HELPER $T offramp_atomic_$O_$T_any($T *at, $T value) {
  return __isLocal(at) ? offramp_atomic_$O_$T_private(at, value)
                       : offramp_atomic_$O_$T_global(at, value);
}
