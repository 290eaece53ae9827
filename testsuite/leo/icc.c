/* What icc understood with no header, in the places where programs put it. */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
/* { dg-also-on emulator } */
/* { dg-option-sets -O0 "-O2 -g3 -save-temps=obj" "-O2 -flto" } */
#include "check.h"

#if !defined(__INTEL_OFFLOAD) || defined(__MIC__) || defined(__declspec) || defined(_mm_malloc)
#error "wrong macros"
#endif

#define ON_CARD target(mic : 0)
#define SAME(text) text

__declspec(target(MIC) align(4096)) float first[2048], second[2048];
__declspec(target(mic), align(64)) static char letter = 'a';
static __attribute__((ON_CARD, unused)) int count = 3;
SAME(__attribute__((target(mic)))) static int one(void) {
  return 1;
}
__declspec(align(32)) struct wide { char c; };
__attribute__((target("sse2"))) static int for_gcc(void) {
  return 2;
}

static float *__attribute__((target(mic))) scratch(int n) {
  return (float *)_mm_malloc(n * sizeof(float), 256);
}

int main(void) {
  __declspec(target(mic), align(sizeof(double))) int n = 100, aligned = 0, target = 1, mic = 2;
  float *p = scratch(n);
#pragma offload ON_CARD out(p : length(n)) nocopy(first, second, letter, count)
  {
    float *q = scratch(n);
    __assume_aligned(q, 64);
    __assume(n > 0);
    kmp_set_defaults("KMP_AFFINITY=compact");
    aligned = ((uintptr_t)second & 4095) + ((uintptr_t)&letter & 63) + ((uintptr_t)q & 255) == 0;
#pragma ivdep
#pragma vector aligned
#pragma loop_count min(4)
    for (int i = 0; i < n; i++)
      q[i] = first[i] + (float)(letter - 'a' + count + one());
#pragma simd vectorlengthfor(float)
#pragma unroll(4)
#pragma noprefetch
    for (int i = 0; i < n; i++) {
      _mm_prefetch((const char *)&q[i + 1], _MM_HINT_T1);
      p[i] = q[i];
    }
    _mm_free(q);
  }
  CHECK(aligned);
  CHECK_EACH(i, n, p, 4);
  _mm_free(p);
  CHECK_EQUAL(_InterlockedIncrement((void *)&target), mic);
  CHECK_EQUAL(sizeof(struct wide) + for_gcc(), 34);
  CHECK(_Offload_number_of_devices() > 0);
  return 0;
}
