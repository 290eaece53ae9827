/* Integer operations that have no operator of their own in the kernel IR give the serial answer. */
/* { dg-oracle } */
#include "check.h"
#include <stdbool.h>

enum { N = 200, K = 14 };
static unsigned long in[N], out[N][K];

static void rotates_and_bit_counts(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    unsigned long x = in[i];
    unsigned y = x >> 20, n = i % 32;
    unsigned char z = x >> 9;
    out[i][0] = y << n | y >> (-n & 31);
    out[i][1] = x >> 7 | x << 57;
    out[i][2] = (unsigned char)(z << 3 | z >> 5);
    out[i][3] = __builtin_popcount(y) + 100 * __builtin_popcountl(x);
    out[i][4] = __builtin_clz(y | 1) + 100 * __builtin_clzll(x >> n | 1);
    out[i][5] = __builtin_ctz(y << n | 1U << 31) + 100 * __builtin_ctzl(x << n | 1UL << 63);
    out[i][6] = __builtin_ffs(i ? y << n : 0) + 100 * __builtin_ffsl(x << n);
    out[i][7] = __builtin_parity(y) + 2 * __builtin_parityll(x);
    out[i][8] = __builtin_bswap16(y);
    out[i][9] = __builtin_bswap32(y);
    out[i][10] = __builtin_bswap64(x);
    out[i][11] = abs((int)y / 2) + labs((long)x / 4);
    out[i][12] = abs((signed char)z);
    out[i][13] = __builtin_expect(y & 1, 0) ? (long)x >> n : (int)y >> n;
  }
  SHOW_ALL(unsigned long, out);
}

static void checked_arithmetic(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int a = in[i] >> 8, b = (int)(in[i] >> 30) >> i % 32, r;
    unsigned u;
    signed char c;
    out[i][0] = __builtin_add_overflow(a, b, &r), out[i][1] = r;
    out[i][2] = __builtin_sub_overflow(a, b, &u), out[i][3] = u;
    out[i][4] = __builtin_mul_overflow(a >> 12, b, &r), out[i][5] = r;
    out[i][6] = __builtin_mul_overflow((unsigned)a >> i % 29, (unsigned)b, &u), out[i][7] = u;
    out[i][8] = __builtin_mul_overflow((unsigned)a, (unsigned)b, &r), out[i][9] = r;
    out[i][10] = __builtin_add_overflow(a >> 24, b >> 24, &c), out[i][11] = c;
  }
  SHOW_ALL(unsigned long, out);
}

enum colour { RED, GREEN = 5, BLUE = -7 };

static void bools_and_pointers(const unsigned long *start) {
#pragma acc parallel loop copyin(start[0:N])
  for (int i = 0; i < N; i++) {
    bool p = start[i] & 256, q = start[i] & 512;
    const unsigned long *a = start + i, *b = start + start[i] % N;
    enum colour colour = p ? GREEN : q ? BLUE : RED;
    out[i][0] = p < q;
    out[i][1] = p >= q;
    out[i][2] = p ^ !q;
    out[i][3] = p + q;
    out[i][4] = -p;
    out[i][5] = (bool)(start[i] % 3 - 1.0);
    out[i][6] = a - b;
    out[i][7] = *(a < b ? a : b);
    out[i][8] = ((uintptr_t)a & 7) + *(const unsigned long *)((uintptr_t)b & ~(uintptr_t)7);
    out[i][9] = colour * 3;
    out[i][10] = i ? a[-1] : 0;
    out[i][11] = start[N - 1 - i];
    out[i][12] = (short)start[i] / (signed char)(start[i] >> 16 | 1);
    out[i][13] = (unsigned long)(float)(start[i] >> 1);
  }
  SHOW_ALL(unsigned long, out);
}

static void atomics(void) {
  unsigned long sum = 0, bits = 0;
  unsigned short narrow = 0;
  int largest = 0, turns = 0;
#pragma acc parallel loop copy(sum, bits, narrow, largest, turns)
  for (int i = 0; i < N; i++) {
    __atomic_sub_fetch(&sum, in[i], __ATOMIC_SEQ_CST);
    __sync_fetch_and_xor(&bits, in[i]);
    __atomic_fetch_add(&narrow, 1000, __ATOMIC_RELAXED);
    int seen = __atomic_load_n(&largest, __ATOMIC_ACQUIRE), own = in[i] % 1000;
    while (seen < own && !__atomic_compare_exchange_n(&largest, &seen, own, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED))
      continue;
    do
      seen = __atomic_load_n(&turns, __ATOMIC_RELAXED);
    while (!__sync_bool_compare_and_swap(&turns, seen, seen + 2));
    out[i][0] = __sync_add_and_fetch(&out[i][1], 5);
    out[i][2] = __atomic_exchange_n(&out[i][3], i, __ATOMIC_ACQ_REL);
  }
  SHOW(sum), SHOW(bits), SHOW(narrow), SHOW(largest), SHOW(turns);
  SHOW_ALL(unsigned long, out);
}

int main(void) {
  FILL(i, N, in, random_bits() * 0x9e3779b97f4a7c15UL);
  rotates_and_bit_counts();
  checked_arithmetic();
  bools_and_pointers(in);
  atomics();
}
