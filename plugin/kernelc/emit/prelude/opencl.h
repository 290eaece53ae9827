/* The device prelude's parts for OpenCL 1.2; ../prelude.h gives the form of this file.
   SPDX-License-Identifier: MIT

   The runtime defines OFFRAMP_NO_FP64 and OFFRAMP_NO_ATOMIC64 for a device that lacks those, and
   OFFRAMP_NVIDIA as the major compute capability of a device that takes inline PTX. */

/// basics
#if defined INTELFPGA_CL || defined ALTERA_CL
#define OFFRAMP_FPGA
#define SINGLE_WORK_ITEM __attribute__((max_global_work_dim(0)))
#else
#define SINGLE_WORK_ITEM
#endif
#ifndef OFFRAMP_NO_ATOMIC64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
/* Memory is read in whatever type suits the access. */
#define MAY_ALIAS __attribute__((may_alias))
typedef char i8;
typedef short MAY_ALIAS i16;
typedef int MAY_ALIAS i32;
typedef long MAY_ALIAS i64;
typedef uchar u8;
typedef ushort MAY_ALIAS u16;
typedef uint MAY_ALIAS u32;
typedef ulong MAY_ALIAS u64;
typedef float MAY_ALIAS f32;
typedef uint4 MAY_ALIAS b128;
#ifndef OFFRAMP_NO_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double MAY_ALIAS f64;
#endif
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define HELPER static inline
#define ROUTINE static
#define CONSTANT constant
#define IMPORTED
#define EXPORTED
#define IN_global __global
#define IN_local __local
#define IN_private __private
#define IN_constant __constant

/// offramp_barrier
#define offramp_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/// offramp_fence
HELPER void offramp_fence(void) {
#if OFFRAMP_NVIDIA
  /* There, mem_fence orders accesses for the work-group alone. */
  __asm__ volatile("membar.gl;" ::: "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/// offramp_fail
/* FAILURE is an offramp_failure.  The message fits. */
HELPER void offramp_fail(global u32 *failure, constant char *message) {
  if (!atomic_xchg(failure, 1))
    for (global char *to = (global char *)(failure + 1); *message;)
      *to++ = *message++;
}

/// offramp_splat
HELPER b128 offramp_splat(u32 word) {
  return (uint4)(word);
}

/// offramp_popcount_$W
HELPER i32 offramp_popcount_$W($W a) {
  return popcount(a);
}

/// offramp_leading_zeros_$W
HELPER i32 offramp_leading_zeros_$W($W a) {
  return clz(a);
}

/// offramp_atomic_load_$W_$M
HELPER $W offramp_atomic_load_$W_$M(IN_$M $W *at) {
#if OFFRAMP_NVIDIA
  return *(volatile IN_$M $W *)at;
#else
  return offramp_atomic_add_$W_$M(at, 0);
#endif
}

/// offramp_atomic_swap_if_u32_$M
HELPER u32 offramp_atomic_swap_if_u32_$M(IN_$M u32 *at, u32 expected, u32 value) {
  return atomic_cmpxchg(at, expected, value);
}

/// offramp_atomic_swap_if_u64_$M
HELPER u64 offramp_atomic_swap_if_u64_$M(IN_$M u64 *at, u64 expected, u64 value) {
  return atom_cmpxchg(at, expected, value);
}

/// offramp_atomic_exchange_u32_$M
HELPER u32 offramp_atomic_exchange_u32_$M(IN_$M u32 *at, u32 value) {
  return atomic_xchg(at, value);
}

/// offramp_atomic_exchange_u64_$M
HELPER u64 offramp_atomic_exchange_u64_$M(IN_$M u64 *at, u64 value) {
  return atom_xchg(at, value);
}

/// offramp_atomic_$O_u32_$M
HELPER u32 offramp_atomic_$O_u32_$M(IN_$M u32 *at, u32 value) {
  return atomic_$O(at, value);
}

/// offramp_atomic_add_u64_$M
HELPER u64 offramp_atomic_add_u64_$M(IN_$M u64 *at, u64 value) {
  return atom_add(at, value);
}

/// offramp_atomic_add_f32_global
HELPER f32 offramp_atomic_add_f32_global(global f32 *at, f32 value) {
#if OFFRAMP_NVIDIA
  if (offramp_hides_subnormals(value)) {
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;"
                     : "=f"(old)
                     : "l"(at), "f"(value)
                     : "memory");
    return old;
  }
#endif
  return offramp_retry_add_f32_global(at, value);
}

/// offramp_atomic_add_f64_global
HELPER f64 offramp_atomic_add_f64_global(global f64 *at, f64 value) {
#if OFFRAMP_NVIDIA >= 6
  double old;
  __asm__ volatile("atom.global.add.f64 %0, [%1], %2;"
                   : "=d"(old)
                   : "l"(at), "d"(value)
                   : "memory");
  return old;
#else
  return offramp_retry_add_f64_global(at, value);
#endif
}
