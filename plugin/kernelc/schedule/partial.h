/* The partial results that a lane or a thread holds for a loop's scalar reductions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_PARTIAL_H
#define OFFRAMP_SCHEDULE_PARTIAL_H

#include "kernelc/schedule/arithmetic.h"

struct ir_expr *reduction_identity(const struct ir_reduction *reduction);
struct ir_expr *reduce(const struct ir_reduction *reduction, struct ir_expr *a, struct ir_expr *b);

struct partial {
  const struct ir_reduction *reduction;
  /* The result so far, and for a last value the iteration that wrote it, or -1.  Other results
     grow in the reduced variable itself, so that the loop's body needs no change. */
  struct ir_var *parts[2];
  unsigned part_count;
  struct ir_var *original; /* the variable's value before the loop */
};
typedef IR_VEC(struct partial *) partial_list;

partial_list partials_for(struct ir_function *function, ir_reductions reductions);
void partials_save(struct ir_builder *b, partial_list partials);  /* keeps the original values */
void partials_clear(struct ir_builder *b, partial_list partials); /* to the identities */
/* Combines another lane's or thread's PARTS into PARTIAL. */
void partial_absorb(struct ir_builder *b, const struct partial *partial,
                    struct ir_expr *const parts[2]);
/* Leaves each reduced variable with its original value combined with the partial result. */
void partials_finish(struct ir_builder *b, partial_list partials);

/* Memory for the partial results of CAPACITY owners, a column for each part. */
struct ledger {
  struct ir_expr *memory, *capacity;
  bool is_volatile;
};
struct ir_expr *ledger_bytes(partial_list partials, struct ir_expr *capacity);
void ledger_write(struct ir_builder *b, struct ledger ledger, partial_list partials,
                  struct ir_expr *owner);
void ledger_absorb(struct ir_builder *b, struct ledger ledger, partial_list partials,
                   struct ir_expr *owner);

/* Makes BODY, iteration number INDEX of a loop, record the last values that it writes. */
void track_last_values(struct ir_builder *b, partial_list partials, ir_list body,
                       struct ir_expr *index);
bool has_last_value(ir_reductions reductions);

#endif
