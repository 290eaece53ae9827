/* Making kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_BUILD_H
#define OFFRAMP_IR_BUILD_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Types and operators. */
unsigned ir_type_bytes(enum ir_type type);
const char *ir_type_name(enum ir_type type);
bool ir_is_integer(enum ir_type type); /* not bool, not ptr */
bool ir_is_signed(enum ir_type type);  /* a signed integer */
bool ir_is_float(enum ir_type type);
enum ir_type ir_integer_type(unsigned bytes, bool is_signed);
/* Whether TO is a wider integer type with every value of FROM. */
bool ir_holds_all_of(enum ir_type to, enum ir_type from);
const char *ir_op_name(enum ir_op op);
unsigned ir_op_operands(enum ir_op op);
enum ir_op_class ir_op_class_of(enum ir_op op);

/* Units and functions.  ir_symbol_for returns the symbol of that name if the unit has one. */
struct ir_symbol *ir_symbol_for(struct ir_unit *unit, const char *name, enum ir_symbol_kind kind);
struct ir_symbol *ir_find_symbol(struct ir_unit *unit, const char *name); /* or null */
const char *ir_symbol_title(const struct ir_symbol *symbol);              /* for messages */
struct ir_function *ir_function_of(const struct ir_unit *unit, const struct ir_symbol *symbol);
struct ir_function *ir_add_function(struct ir_unit *unit, const char *name,
                                    enum ir_function_kind kind, struct ir_location at);
struct ir_var *ir_new_var(struct ir_function *function, enum ir_type type, const char *name);
struct ir_var *ir_new_param(struct ir_function *function, enum ir_type type, const char *name);
struct ir_remark *ir_remark(struct ir_unit *unit, enum ir_remark_kind kind, struct ir_location at,
                            const char *user_function, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Expressions.  These fold integer constants and exact identities such as x + 0, x * 1, a
   conversion to the same type and a choice on a constant. */
struct ir_expr *ir_int(enum ir_type type, int64_t value); /* C's conversion of VALUE */
struct ir_expr *ir_float(enum ir_type type, long double value);
struct ir_expr *ir_zero(enum ir_type type);
struct ir_expr *ir_string(const char *bytes, size_t length);
struct ir_expr *ir_text(const char *text); /* a string, with its final zero */
struct ir_expr *ir_ref(struct ir_var *var);
struct ir_expr *ir_address_of(struct ir_symbol *symbol);
struct ir_expr *ir_apply(enum ir_op op, enum ir_type type, struct ir_expr *a, struct ir_expr *b,
                         struct ir_expr *c);
struct ir_expr *ir_apply_unfolded(enum ir_op op, enum ir_type type, struct ir_expr *a,
                                  struct ir_expr *b, struct ir_expr *c);
struct ir_expr *ir_unary(enum ir_op op, struct ir_expr *a);                     /* A's type */
struct ir_expr *ir_binary(enum ir_op op, struct ir_expr *a, struct ir_expr *b); /* or bool */
struct ir_expr *ir_binary_int(enum ir_op op, struct ir_expr *a, int64_t b);     /* B in A's type */
struct ir_expr *ir_convert(enum ir_type type, struct ir_expr *a);
struct ir_expr *ir_select(struct ir_expr *condition, struct ir_expr *a, struct ir_expr *b);
struct ir_expr *ir_offset(struct ir_expr *pointer, struct ir_expr *bytes); /* any integer type */
struct ir_expr *ir_is_nan(struct ir_expr *a);
struct ir_expr *ir_position(enum ir_op op);
struct ir_expr *ir_both(struct ir_expr *a, struct ir_expr *b); /* A, then B; null stands for true */
struct ir_expr *ir_ceil_div(struct ir_expr *a, struct ir_expr *b); /* for A >= 0 and B > 0 */
bool ir_is_int(const struct ir_expr *expr, int64_t value);

/* Appends statements to a list. */
struct ir_builder {
  struct ir_unit *unit;
  struct ir_function *function;
  ir_list *list;
  struct ir_location at;
};

/* The same builder, appending to LIST. */
struct ir_builder ir_inside(const struct ir_builder *b, ir_list *list);
struct ir_stmt *ir_emit(struct ir_builder *b, enum ir_stmt_kind kind); /* a blank statement */
void ir_append(struct ir_builder *b, ir_list statements);
struct ir_stmt *ir_emit_assign(struct ir_builder *b, struct ir_var *dest, struct ir_expr *value);
/* A new variable that holds VALUE; a constant is returned as it is. */
struct ir_expr *ir_let(struct ir_builder *b, const char *name, struct ir_expr *value);
/* Naturally aligned accesses of alias class 0. */
struct ir_expr *ir_emit_load(struct ir_builder *b, enum ir_type type, struct ir_expr *address);
struct ir_stmt *ir_emit_store(struct ir_builder *b, struct ir_expr *address, struct ir_expr *value);
struct ir_expr *ir_emit_alloc(struct ir_builder *b, const char *name, enum ir_space space,
                              struct ir_expr *bytes, unsigned align);
/* Calls the IR_SYMBOL_LIBRARY function NAME; the arguments end with null.  Null for IR_VOID. */
struct ir_expr *ir_emit_library_call(struct ir_builder *b, enum ir_type result, const char *name,
                                     ...) __attribute__((sentinel));
struct ir_stmt *ir_emit_if(struct ir_builder *b, struct ir_expr *condition);
/* A loop over a new counter of LOWER's type; a null STEP is 1. */
struct ir_stmt *ir_emit_for(struct ir_builder *b, const char *name, struct ir_expr *lower,
                            struct ir_expr *upper, struct ir_expr *step);
struct ir_stmt *ir_emit_jump(struct ir_builder *b, enum ir_stmt_kind kind, struct ir_stmt *target);

/* Makes STMT, where it stands, `DEST = VALUE`. */
void ir_become_assign(struct ir_stmt *stmt, struct ir_var *dest, struct ir_expr *value);

/* Moves LIST to B.  For each statement that has no body, at any depth, REWRITE appends what is to
   stand in its place. */
typedef void ir_rewriter(void *data, struct ir_builder *b, struct ir_stmt *stmt);
void ir_append_rewritten(struct ir_builder b, ir_list list, ir_rewriter *rewrite, void *data);

#ifdef __cplusplus
}
#endif
#endif
