/* Contended atomics of every width, on neighbouring elements, and sums of subnormal floats.
   { dg-oclgrind } */
#include "check.h"
#include <string.h>

enum { SLOTS = 7 };

#define UPDATE(T, operator, start, value)                                                          \
  do {                                                                                             \
    T got[SLOTS], want[SLOTS];                                                                     \
    FILL(i, SLOTS, got, start);                                                                    \
    memcpy(want, got, sizeof want);                                                                \
    _Pragma("acc parallel loop copy(got)") for (int i = 0; i < n; i++) {                           \
      _Pragma("acc atomic") got[i % SLOTS] operator(T)(value);                                     \
    }                                                                                              \
    for (int i = 0; i < n; i++)                                                                    \
      want[i % SLOTS] operator(T)(value);                                                          \
    CHECK_ARRAYS(got, want, SLOTS);                                                                \
  } while (0)

/* Each value that is put in comes out once, or is left at the end. */
#define EXCHANGE(T)                                                                                \
  do {                                                                                             \
    T slot[SLOTS] = {0}, old[100];                                                                 \
    long sum = 0;                                                                                  \
    _Pragma("acc parallel loop copy(slot) copyout(old)") for (int i = 0; i < 100; i++) {           \
      _Pragma("acc atomic capture") {                                                              \
        old[i] = slot[i % SLOTS];                                                                  \
        slot[i % SLOTS] = i + 1;                                                                   \
      }                                                                                            \
    }                                                                                              \
    for (int i = 0; i < 100; i++)                                                                  \
      sum += (long)old[i] + (i < SLOTS ? (long)slot[i] : 0);                                       \
    CHECK_EQUAL(sum, 5050);                                                                        \
  } while (0)

#define INTEGER(T)                                                                                 \
  do {                                                                                             \
    UPDATE(T, +=, 1, i * 0x100000001);                                                             \
    UPDATE(T, ^=, 1, i * 0x100000003);                                                             \
    UPDATE(T, *=, 1, 2 * i + 1);                                                                   \
    EXCHANGE(T);                                                                                   \
  } while (0)

int main(void) {
  int n = problem_size(20000, 100);
  INTEGER(uint8_t);
  INTEGER(uint32_t);
  INTEGER(uint64_t);
  UPDATE(int16_t, -=, 0, i % 3);
  UPDATE(uint16_t, |=, 0, 1 << i % 14);
  UPDATE(uint64_t, &=, -1, ~(1ul << i % 63));
  EXCHANGE(int16_t);
  UPDATE(float, +=, 0.5, i % 4 - 1);
  UPDATE(float, +=, 0, 0x1p-149f * (i % 4));
  UPDATE(double, +=, 0.5, i);
  EXCHANGE(float);
  EXCHANGE(double);
  return 0;
}
