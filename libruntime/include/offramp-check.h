/* What the checked form of a region calls, for OFFRAMP_COMPARE.  Not for users' programs.
   SPDX-License-Identifier: MIT

   That form is the region as written, run serially on its translated record.  It touches no memory
   but its own: every other access is a call, which the runtime serves from copies.  A routine's
   checked form takes, in place of a record, a slot for its result and one for each argument.

   A region's `shape` describes its record, so that addresses can be given the user's names:

     shape  = "f" N | "i" N | "u" N    a floating, signed or unsigned value of N bytes
            | "?" N                    N bytes of anything
            | "*" shape                a pointer
            | "&" shape                a pointer to the variable itself
            | "[" N "]" shape          an array; N is 0 if its length is not known
            | "[@" OFFSET "]" shape    one whose length is the word there in the record
            | "{" N { "," member } "}" a struct of N bytes
     member = OFFSET ":" NAME "=" shape */
#ifndef OFFRAMP_CHECK_H
#define OFFRAMP_CHECK_H

#include "offramp-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Comes before a routine's name in that of its checked form. */
#define OFFRAMP_CHECKED_PREFIX "offramp_checked_"

enum { OFFRAMP_CHECK_SLOT_BYTES = 16 };

/* An access is described by its FILE, and by a word HOW that has these, its size and its line. */
enum offramp_check_flag {
  OFFRAMP_CHECK_FLOAT = 1 << 0,
  OFFRAMP_CHECK_SIGNED = 1 << 1,
  OFFRAMP_CHECK_POINTER = 1 << 2,
  OFFRAMP_CHECK_SINGLE = 1 << 3,   /* its value may have passed through a float */
  OFFRAMP_CHECK_ATOMIC = 1 << 4,   /* or part of a reduction */
  OFFRAMP_CHECK_ORDERED = 1 << 5,  /* an atomic that is no mere sum, so that order can show */
  OFFRAMP_CHECK_PUT_BACK = 1 << 6, /* a load whose value is only stored there again */
  OFFRAMP_CHECK_VOLATILE = 1 << 7,
};
enum { OFFRAMP_CHECK_BYTES_SHIFT = 8, OFFRAMP_CHECK_LINE_SHIFT = 16 };

/* Loads leave their value here, and stores take it from here. */
struct offramp_check_frame {
  char value[OFFRAMP_CHECK_SLOT_BYTES];
  int64_t iterations; /* of all loops so far */
};
struct offramp_check_frame *offramp_check_frame(struct offramp_run *run);

void offramp_check_load(struct offramp_run *run, const char *file, int64_t how, char *address);
void offramp_check_store(struct offramp_run *run, const char *file, int64_t how, char *address);
void offramp_check_copy(struct offramp_run *run, const char *file, int64_t how, char *to,
                        char *from, int64_t bytes);
void offramp_check_fill(struct offramp_run *run, const char *file, int64_t how, char *to,
                        int64_t byte, int64_t bytes);

/* Memory of the code's own, which a pointer may lead back to. */
void offramp_check_private(struct offramp_run *run, char *address, int64_t bytes);
void *offramp_check_calloc(struct offramp_run *run, int64_t count, int64_t bytes);
void offramp_check_free(struct offramp_run *run, void *address);

/* Around a loop whose iterations the program says are independent, and at the start of each. */
void offramp_check_loop(struct offramp_run *run, int64_t line);
void offramp_check_iteration(struct offramp_run *run);
void offramp_check_loop_end(struct offramp_run *run);

/* Calls the checked form of another unit's routine. */
void offramp_check_call(struct offramp_run *run, const char *name, void *slots);
/* The device's run may rightly give other results. */
void offramp_check_unrepeatable(struct offramp_run *run, const char *why);
/* Does not return. */
void offramp_check_give_up(struct offramp_run *run, const char *why);

#ifdef __cplusplus
}
#endif
#endif
