/* Device code that only `__MIC__` would enable is an error, unless it has an alternative. */
/* { dg-languages c c++ } */
static void vanishes(float *p) {
#ifdef __MIC__ /* { dg-error "the code under '__MIC__' has no '#else'" } */
  p[0] = 1;    /* #else */
#endif
#ifndef NEVER
#if defined(__MIC__) /* { dg-error "under '__MIC__'" } */
  p[1] = 1;
#endif
#endif
  (void)p;
}

static void portable(float *p) {
#ifdef __MIC__
  _mm512_store_ps(p, _mm512_setzero_ps());
#else
  p[0] = 0;
#endif
#if defined(__MIC__)
  p[1] = '}';
#endif
#ifndef __MIC__
  p[1] = 2;
#endif
#ifdef __MIC__
#pragma vector aligned
#endif
#ifdef NEVER
#ifdef __MIC__
  p[2] = 3;
#endif
#endif
}

void host_only(float *p) {
#ifdef __MIC__
  p[0] = 1;
#endif
#pragma offload target(mic) in(p)
  {
    vanishes(p);
    portable(p);
  }
#ifdef __MIC__
  p[0] = 1;
#endif
#pragma offload target(mic) \
    inout(p)
  {
#if defined __KNC__ || defined(__MIC__) /* { dg-error "under '__KNC__'" } */
    p[0] = 1;
#endif
  }
#pragma offload target(mic) inout(p)
  for (int i = 0; i < 2; i++) {
#if __TARGET_ARCH_MIC /* { dg-error "under '__TARGET_ARCH_MIC'" } */
    p[i] = 1;
#endif
  }
}
