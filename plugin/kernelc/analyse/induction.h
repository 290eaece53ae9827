/* Variables that move by a fixed amount in each iteration, and the number of iterations.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_INDUCTION_H
#define OFFRAMP_ANALYSE_INDUCTION_H

#include "kernelc/analyse/normalise.h"

/* The value that BASE had when the iteration began, plus OFFSET, in the bits of BASE's type. */
struct linear {
  struct ir_var *base;
  struct ir_expr *offset; /* an invariant i64 */
  bool is_exact;          /* every addition was one that may not overflow */
  bool is_converted, is_widened;
};

struct induction {
  struct ir_var *var;
  struct ir_expr *step;  /* an invariant i64 */
  struct ir_expr *start; /* a constant, or else a copy from before the loop */
  bool is_exact;
};
typedef IR_VEC(struct induction *) inductions;

/* A loop goes on while `VALUE op BOUND`. */
struct exit_test {
  enum ir_op op;
  struct linear value;
  enum ir_type type;
  struct ir_expr *bound;
  bool is_only_exit;
  bool is_promised; /* a directive says that the iterations can be counted */
};

/* What a FOR has to count in place of a LOOP. */
struct counting {
  struct ir_expr *lower, *upper;
  /* 1 or -1 if the counter is the tested value, or that value's complement; else 0. */
  int direction;
  bool never_wraps; /* in the body, the tested variable stays within its own type */
  bool is_short;    /* the tested variable moves by less than 2^31 in all */
};

/* What count_loops knows as it goes through a function. */
struct induction_pass {
  struct ir_function *function;
  IR_VEC(struct ir_expr *) constants; /* by id: what each variable is known to hold here */
  IR_VEC(struct linear) values;       /* by id, for the loop in hand */
  struct ir_set settled;
  bool changed;
};

/* The loop in hand. */
struct counted {
  struct induction_pass *pass;
  struct ir_stmt *loop;
  struct ir_set assigned;
  inductions inductions;
  /* Of a LOOP: the place of its exit test in its body, and what that says. */
  size_t test_at;
  struct exit_test test;
  struct counting counting;
};

/* Whether C's loop can become a FOR, or is one with induction variables.  Fills C from its
   `inductions` on, and appends to BEFORE the copies of their first values. */
bool is_counted(struct counted *c, struct ir_builder *before);

/* Whether TEST, of the variable TESTED, ends the loop after a number of iterations that is known
   when it starts.  If so, fills *COUNTING. */
bool count_iterations(struct exit_test test, const struct induction *tested,
                      struct counting *counting);

/* A + B for two i64 values, which may wrap. */
struct ir_expr *wrapping_sum(struct ir_expr *a, struct ir_expr *b);
/* VALUE, an integer or a pointer, plus the i64 OFFSET; it may wrap. */
struct ir_expr *advanced(struct ir_expr *value, struct ir_expr *offset);

#endif
