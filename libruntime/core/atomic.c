/* The atomic operations that GCC has no built-in for.
   SPDX-License-Identifier: MIT */
#include "offramp-abi.h"
#include <pthread.h>
#include <stdbool.h>

#define DEFINE_ATOMIC_ADD(type)                                                                    \
  type offramp_atomic_add_##type(__typeof__(type) *target, type value) {                           \
    type old, sum;                                                                                 \
    __atomic_load(target, &old, __ATOMIC_RELAXED);                                                 \
    do                                                                                             \
      sum = old + value;                                                                           \
    while (                                                                                        \
        !__atomic_compare_exchange(target, &old, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
    return old;                                                                                    \
  }

DEFINE_ATOMIC_ADD(float)
DEFINE_ATOMIC_ADD(double)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void offramp_atomic_lock(void) {
  pthread_mutex_lock(&lock);
}

void offramp_atomic_unlock(void) {
  pthread_mutex_unlock(&lock);
}
