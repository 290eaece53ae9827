/* What the accesses and calls of code as written mean, so that checking it raises no false alarm.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_INTENT_H
#define OFFRAMP_ANALYSE_INTENT_H

#include "kernelc/analyse/access.h"

struct intent {
  struct ir_set own;      /* pointers that surely lead to the function's own allocations */
  struct ir_set reduced;  /* those that may lead to a reduction in memory */
  struct ir_set put_back; /* loaded values that are only stored again where they came from */
};

/* FUNCTION is indexed. */
struct intent intent_of(const struct ir_function *function);
bool is_own_memory(const struct intent *intent, const struct ir_expr *address);
bool is_reduced(const struct intent *intent, const struct ir_memory *memory);

/* Whether two iterations of LOOP that meet in memory are the program's mistake. */
bool is_promised_independent(struct ir_stmt *loop);

/* Whether LOOP is OpenMP's, and its threads are numbered or take turns. */
bool shows_threads(const struct ir_stmt *loop);

enum effect {
  EFFECT_NONE,    /* on anything but its result and the function's own memory */
  EFFECT_VARIES,  /* none either, but another call may give another result */
  EFFECT_REFUSAL, /* IR_CALL_REFUSAL */
  EFFECT_OUTPUT,  /* and no result that is used */
  EFFECT_HEAP,    /* malloc, calloc or free */
  EFFECT_LOCK,    /* starts or ends a wide atomic */
  EFFECT_UNKNOWN,
};
enum effect call_effect(const struct intent *intent, const struct ir_stmt *library_call);

#endif
