/* Each operator in each integer type, and the conversions, give the host's bits. */
#include "check.h"

enum { N = 256, RESULTS = 24 };

#define INTEGER_RESULTS(T, U, out, a, b)                                                           \
  do {                                                                                             \
    T divisor = b == 0 || b == (T)-1 ? 3 : b;                                                      \
    int count = (U)b % (8 * sizeof(T));                                                            \
    out[0] = (T)((U)a + (U)b);                                                                     \
    out[1] = (T)((U)a - (U)b);                                                                     \
    out[2] = (T)(1u * (U)a * (U)b);                                                                \
    out[3] = (T)(a / divisor);                                                                     \
    out[4] = (T)(a % divisor);                                                                     \
    out[5] = (T)(0 - (U)a);                                                                        \
    out[6] = a < b ? a : b;                                                                        \
    out[7] = a > b ? a : b;                                                                        \
    out[8] = (T)((a & b) + (U)(a | 5));                                                            \
    out[9] = (T)(a ^ ~b);                                                                          \
    out[10] = (T)((U)a << count);                                                                  \
    out[11] = (T)(a >> count);                                                                     \
    out[12] = (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * !a + 16 * (a && b);                      \
    out[13] = __builtin_popcountl((U)a) + 100 * __builtin_popcount(b);                             \
    out[14] = __builtin_clzl((U)a | 1ul) + 100 * __builtin_clz(b | 1);                             \
    out[15] = __builtin_ctzl(a | 1ul << 63) + 100 * __builtin_ctz(b | 1u << 31);                   \
    out[16] = __builtin_bswap64(a) ^ __builtin_bswap32(b) ^ __builtin_bswap16(a);                  \
    out[17] = (long)((float)a / 4);                                                                \
    out[18] = (long)((double)a / 4);                                                               \
    out[19] = (_Bool)a;                                                                            \
    out[20] = (signed char)a * (long)(unsigned short)b;                                            \
    out[21] = labs((long)(a / 2));                                                                 \
    out[22] = (T)((U)a << count | (U)a >> (-count & (8 * sizeof(T) - 1)));                         \
    out[23] = a == (T)INT64_MIN || a == (T)INT32_MIN || a == (T)UINT64_MAX;                        \
  } while (0)

static uint64_t awkward_bits(long i) {
  static const uint64_t edges[] = {0, 1, -1, 127, 128, 65535, 32768, 1u << 31, 1ul << 63, -2};
  return i % 3 ? edges[random_below(COUNT(edges))] : (uint64_t)random_bits() << 32 | random_bits();
}

#define TEST(T, U)                                                                                 \
  do {                                                                                             \
    static T a[N], b[N];                                                                           \
    static long got[N][RESULTS], want[RESULTS];                                                    \
    FILL(i, N, a, (T)awkward_bits(i));                                                             \
    FILL(i, N, b, (T)awkward_bits(i));                                                             \
    _Pragma("acc parallel loop copyin(a, b) copyout(got)") for (int i = 0; i < N; i++)             \
        INTEGER_RESULTS(T, U, got[i], a[i], b[i]);                                                 \
    for (int i = 0; i < N; i++) {                                                                  \
      INTEGER_RESULTS(T, U, want, a[i], b[i]);                                                     \
      CHECK_ARRAYS(got[i], want, RESULTS);                                                         \
    }                                                                                              \
  } while (0)

int main(void) {
  TEST(int8_t, uint8_t);
  TEST(uint8_t, uint8_t);
  TEST(int16_t, uint16_t);
  TEST(uint16_t, uint16_t);
  TEST(int32_t, uint32_t);
  TEST(uint32_t, uint32_t);
  TEST(int64_t, uint64_t);
  TEST(uint64_t, uint64_t);
  return 0;
}
