/* Names and strings that mean something to CUDA, OpenCL, PTX or the kernel IR stay plain text.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-option-sets "-O2 -g" } */
/* { dg-oracle } */
#include "check.h"

enum { N = 40 };

struct float4 {
  int x, local;
};

static int blockDim = 3, constant[2] = {5, 7}, 全局 = 11;
#pragma acc declare copyin(blockDim, constant, 全局)

#pragma acc routine seq
int get_global_id(int global) {
  return global + blockDim;
}

#pragma acc routine seq
int barrier(int half) {
  return half * constant[half % 2];
}

#pragma acc routine seq
int make_uint4(int i32) {
  return i32 + 1;
}

#pragma acc routine seq
int größe(int n$) {
  return n$ + 全局;
}

/* What the routine above becomes, if its bytes are merely spelled out. */
#pragma acc routine seq
int gr_xc3_xb6_xc3_x9fe(int n) {
  return -n;
}

#pragma acc routine seq
int renamed(int n) __asm__("with.dots$");
int renamed(int n) {
  return 2 * n;
}

static void kernel(int threadIdx, int *__global__, int warpSize) {
  int scratchpad[N], context = 1, end = 2, _ = 3, t1 = 4, ptr = 0, 合計 = 0, é = 5, É = 6;
  struct float4 uint4 = {8, 9};
#pragma acc parallel loop copy(__global__[0 : N]) copyout(scratchpad) reduction(+ : ptr, 合計)
  for (int blockIdx = 0; blockIdx < N; blockIdx++) {
    int __shared__[2] = {blockIdx, threadIdx}, CLK_LOCAL_MEM_FENCE = é * É;
    scratchpad[blockIdx] = __shared__[blockIdx % 2] + warpSize + context + end + _ + t1;
    __global__[blockIdx] += get_global_id(blockIdx) + barrier(blockIdx) + uint4.local;
    ptr += make_uint4(blockIdx) + renamed(CLK_LOCAL_MEM_FENCE);
    合計 += größe(blockIdx) + gr_xc3_xb6_xc3_x9fe(blockIdx % 3);
  }
  SHOW_ALL(int, scratchpad);
  SHOW(ptr);
  SHOW(合計);
}

/* The words of directives are not reserved either. */
static void 計算(int copy, int gang) {
  int async[N], present = 0, loop = 2, self = 1, acc = 3;
#pragma acc parallel loop gang num_gangs(gang) copyout(async) reduction(+ : present) if (self)
  for (int vector = 0; vector < N; vector++)
    present += async[vector] = vector * copy + loop + acc;
  SHOW_ALL(int, async);
  SHOW(present);
}

static void strings(int at) {
  unsigned hash = 0;
#pragma acc serial copy(hash)
  {
    const char text[] = "\"; } */ ?\?/ \\\n#include <none>\r\0$T /// \xff\xfe"
                        "1 中文 offramp_barrier";
    const char *other = at ? "%s \\x41 @end" : "\\";
    for (int i = at; i < (int)sizeof text; i++)
      hash = hash * 31 + (unsigned char)text[i] + (unsigned char)other[i % 12];
  }
  SHOW(hash);
  fflush(stdout);
#pragma acc serial
  printf("\"quoted\" \\ ?\?) 100%% /* é */ %d\n", at);
}

int main(int argc, char **argv) {
  (void)argv;
  int values[N];
  FILL(i, N, values, (int)i);
  kernel(argc, values, 32);
  SHOW_ALL(int, values);
  計算(argc + 1, 2);
  strings(argc);
}
