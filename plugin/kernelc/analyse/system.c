/* Systems of affine constraints on two executions of a loop's body, solved by isl.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/system.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

/* A count, not a time, so that a verdict is the same on every machine. */
enum { OPERATIONS_PER_SYSTEM = 20000 };

enum execution { FIRST, SECOND, BOTH };

/* Each product of factors is an unknown of its own.  That forgets how products are related, which
   again can only add solutions. */
struct unknown {
  const struct term *product;
  enum execution execution;
};
typedef IR_VEC(struct unknown *) unknown_list;

bool is_own_counter(const struct scope *scope, const struct ir_stmt *loop,
                    const struct ir_expr *factor) {
  const struct ir_stmt *counted = counted_loop(scope, factor);
  return counted && ir_encloses(loop, counted);
}

void system_require(struct system *system, const struct poly *first, const struct poly *second,
                    bool is_equality) {
  if (!first || !second)
    return;
  struct constraint *constraint = IR_NEW(struct constraint);
  *constraint = (struct constraint){first, second, is_equality};
  IR_PUSH(system->constraints, constraint);
}

/* Column 0 holds the constant. */
static int column_of(const struct system *system, unknown_list *unknowns, const struct term *term,
                     enum execution execution) {
  bool shared = true;
  for (unsigned f = 0; f < term->degree; f++)
    shared &= !is_own_counter(system->scope, system->loop, term->factors[f]);
  struct unknown wanted = {term, shared ? BOTH : execution};
  if (!term->degree)
    return 0;
  for (size_t u = 0; u < unknowns->count; u++)
    if (unknowns->items[u]->execution == wanted.execution &&
        term_same_factors(unknowns->items[u]->product, term))
      return (int)u + 1;
  struct unknown *added = IR_NEW(struct unknown);
  *added = wanted;
  IR_PUSH(*unknowns, added);
  return (int)unknowns->count;
}

static unknown_list unknowns_of(const struct system *system) {
  unknown_list unknowns = {0};
  IR_EACH (constraint, system->constraints) {
    IR_EACH (term, constraint->first->terms)
      column_of(system, &unknowns, term, FIRST);
    IR_EACH (term, constraint->second->terms)
      column_of(system, &unknowns, term, SECOND);
  }
  return unknowns;
}

static __isl_give isl_mat *add_to_last_row(__isl_take isl_mat *matrix, int column, int64_t value) {
  int row = isl_mat_rows(matrix) - 1;
  isl_val *sum = isl_val_add(isl_mat_get_element_val(matrix, row, column),
                             isl_val_int_from_si(isl_mat_get_ctx(matrix), value));
  return isl_mat_set_element_val(matrix, row, column, sum);
}

static __isl_give isl_mat *matrix_of(isl_ctx *context, const struct system *system,
                                     unknown_list unknowns, bool equalities) {
  isl_mat *matrix = isl_mat_alloc(context, 0, unknowns.count + 1);
  IR_EACH (constraint, system->constraints) {
    if (constraint->is_equality != equalities)
      continue;
    matrix = isl_mat_add_zero_rows(matrix, 1);
    IR_EACH (term, constraint->first->terms)
      matrix =
          add_to_last_row(matrix, column_of(system, &unknowns, term, FIRST), term->coefficient);
    IR_EACH (term, constraint->second->terms)
      matrix =
          add_to_last_row(matrix, column_of(system, &unknowns, term, SECOND), term->coefficient);
  }
  return matrix;
}

static isl_ctx *shared_context(void) {
  static isl_ctx *context;
  if (!context) {
    context = isl_ctx_alloc();
    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
  }
  return context;
}

bool system_may_be_solved(const struct system *system) {
  isl_ctx *context = shared_context();
  unknown_list unknowns = unknowns_of(system);
  isl_ctx_set_max_operations(context, 0);
  isl_mat *equalities = matrix_of(context, system, unknowns, true);
  isl_mat *inequalities = matrix_of(context, system, unknowns, false);
  isl_ctx_reset_operations(context);
  isl_ctx_set_max_operations(context, OPERATIONS_PER_SYSTEM);
  isl_basic_set *solutions = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, unknowns.count), equalities, inequalities, isl_dim_cst,
      isl_dim_set, isl_dim_param, isl_dim_div);
  isl_bool empty = isl_basic_set_is_empty(solutions);
  isl_basic_set_free(solutions);
  return empty != isl_bool_true;
}
