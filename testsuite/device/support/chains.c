/* Directives that follow each other, in the way that the argument names.  It ends with _exit, so
   every wait that the stand-in driver lists after "start" is one of theirs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { N = 1 << 16, STEPS = 10 };
static int data[N], few[4];
static int sum, steps = STEPS;
static volatile int seen;
static _Atomic int progress;
static int *elsewhere;
static jmp_buf escape;

#define STEP(clauses)                                                                              \
  _Pragma(#clauses) for (int i = 0; i < N; i++) {                                                  \
    data[i] += few[0];                                                                             \
  }
#define PLAIN_STEP STEP(acc parallel loop present(data, few))

/* A function that runs BODY in each step.  It has one region at least. */
#define REPEAT(name, body)                                                                         \
  static void name(void) {                                                                         \
    for (int step = 0; step < steps; step++) {                                                     \
      body                                                                                         \
    }                                                                                              \
  }

__attribute__((noipa)) static void opaque(void) {
}

static void leave(void) {
  fputs("leaving\n", stderr);
  longjmp(escape, 1);
}

static void host_loop(void) {
  for (int step = 0; step < steps; step++) {
    PLAIN_STEP
    for (int i = 0; i < N; i += 1 + step)
      sum = sum * 3 + data[i];
  }
}

static void two_regions(void) {
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop present(data) /* FIRST */
    for (int i = 0; i < N; i++)
      data[i] += step;
#pragma acc parallel loop present(data) /* SECOND */
    for (int i = 0; i < N; i++)
      data[i] *= 3;
  }
}

static void reduces(void) {
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop present(data) reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += data[i];
  }
}

static void prints(void) {
  for (int step = 0; step < steps; step++) {
#pragma acc serial
    printf("%d\n", step);
  }
}

// clang-format off
REPEAT(plain, PLAIN_STEP sum += step;)
REPEAT(calls, PLAIN_STEP opaque();)
REPEAT(calls_once, PLAIN_STEP if (step == 4) opaque();)
REPEAT(jumps, PLAIN_STEP if (step == 4) leave();)
REPEAT(volatiles, PLAIN_STEP seen = step;)
REPEAT(atomics, PLAIN_STEP progress++;)
REPEAT(pointers, PLAIN_STEP *elsewhere += step; elsewhere = &few[step % 2];)
REPEAT(assembly, PLAIN_STEP __asm__ volatile("");)
REPEAT(small_uploads, few[0] = step; _Pragma("acc update device(few)") PLAIN_STEP)
REPEAT(large_uploads, _Pragma("acc update device(data)") PLAIN_STEP)
REPEAT(downloads, PLAIN_STEP _Pragma("acc update self(few)"))
REPEAT(then_async, PLAIN_STEP STEP(acc parallel loop present(data, few) async))
REPEAT(then_host, PLAIN_STEP STEP(acc parallel loop if(step < 0)))
// clang-format on

#define CASE(name)                                                                                 \
  { #name, name }
static const struct {
  const char *name;
  void (*run)(void);
} cases[] = {CASE(plain),         CASE(two_regions), CASE(calls),      CASE(calls_once),
             CASE(jumps),         CASE(volatiles),   CASE(atomics),    CASE(pointers),
             CASE(assembly),      CASE(host_loop),   CASE(reduces),    CASE(prints),
             CASE(small_uploads), CASE(downloads),   CASE(then_async), CASE(then_host),
             CASE(large_uploads), {NULL, NULL}};

int main(int argc, char **argv) {
  static int at;
  while (argc == 2 && cases[at].name && strcmp(cases[at].name, argv[1]) != 0)
    at++;
  if (!cases[at].name)
    return 2;
  elsewhere = &sum;
#pragma acc enter data copyin(data, few)
  fputs("start\n", stderr);
  if (!setjmp(escape))
    cases[at].run();
  _exit(0);
}
