/* The text form of the kernel IR, and its verifier.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_TEXT_H
#define OFFRAMP_IR_TEXT_H

#include "ir/ir.h"
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

void ir_print_unit(FILE *out, const struct ir_unit *unit);
void ir_print_function(FILE *out, const struct ir_function *function);
void ir_print_expr(FILE *out, const struct ir_expr *expr);

/* How deep statements, and expressions, may be nested in a text. */
enum { IR_MAX_DEPTH = 10000 };

/* Null, with a message that names the line in *ERROR, if TEXT is not a unit. */
struct ir_unit *ir_read_unit(const char *text, size_t length, const char **error);

/* Null if FUNCTION is well formed; otherwise what is wrong. */
const char *ir_verify(struct ir_function *function);

/* `offramp-kernelc --sequel` may answer while its CUDA images are still empty.  It then writes one
   byte to this descriptor, and later a unit that holds those images and any further remarks. */
enum { KERNELC_SEQUEL = 3 };

#ifdef __cplusplus
}
#endif
#endif
