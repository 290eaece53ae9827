/* A sweep in which the iterations of a row share some loads, and those of a column the others.
   SPDX-License-Identifier: GPL-3.0-or-later

   A matrix product is the best known; nothing here depends on the types, the operators or the
   layouts. */
#ifndef OFFRAMP_SCHEDULE_REUSE_H
#define OFFRAMP_SCHEDULE_REUSE_H

#include "kernelc/schedule/sweep.h"

enum { MOST_OPERANDS = 8 };

enum direction { ROWS, COLUMNS };

struct operand {
  const struct access *load;
  enum ir_type type;
  enum direction follows; /* its address ignores the other direction */
  const struct poly *offset;
  struct ir_expr *across, *along; /* bytes for a step in its direction, and in the inner loop */
};
typedef IR_VEC(struct operand *) operand_list;

struct reuse {
  const struct sweep *sweep;
  unsigned axes[2]; /* of the band, by direction; any others only number separate problems */
  operand_list operands;
  ir_list step;          /* the inner loop's body, less the operands' loads */
  int64_t carried_bytes; /* by one iteration through that loop */
  struct ir_expr *exact; /* the driver's test that the offsets do not wrap */
};

struct reuse *reuse_in(const struct driver *driver, const struct band *band);

/* OPERAND's address at POINT in the inner loop's first iteration. */
struct ir_expr *operand_address(const struct reuse *reuse, const struct operand *operand,
                                struct point point);
/* Loads OPERAND from ADDRESS, as the program would have. */
struct ir_expr *load_operand(struct ir_builder *b, const struct operand *operand,
                             struct ir_expr *address);
/* Emits one step of the iteration that RENAMING is for.  TURN counts the inner loop's iterations,
   and VALUES are the operands'. */
void emit_step(struct ir_builder *b, const struct reuse *reuse, struct ir_renaming *renaming,
               struct ir_expr *turn, struct ir_expr *const *values);

#endif
