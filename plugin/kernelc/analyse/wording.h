/* Values and accesses in the words of the user's source, for remarks.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_WORDING_H
#define OFFRAMP_ANALYSE_WORDING_H

#include "kernelc/analyse/access.h"

/* How the source spells ACCESS, as in `a[i - 1]`; or else its name. */
const char *access_text(const struct ir_unit *unit, const struct access *access);

/* The array that it subscripts, as `s->data` for `s->data[i].x`, or `m` for `m(i, j)`; or null.
 *SUBSCRIPTS, if that is not null, gets the rest. */
const char *subscripted_text(const struct ir_unit *unit, const struct access *access,
                             const char **subscripts);
/* What the user calls the memory that ACCESS touches. */
const char *access_title(const struct ir_unit *unit, const struct access *access);

/* Whether a data clause in the function around REGION names ARRAY. */
bool is_in_a_clause(const struct ir_unit *unit, const struct ir_region *region, const char *array);

/* EXPR, which is in the form of ir_shape, as a polynomial whose factors are names. */
const struct poly *shape_poly(struct ir_expr *expr);
/* POLY with such a name for each factor but the counters of SCOPE; null if one has none. */
const struct poly *named_poly(const struct ir_unit *unit, const struct ir_region *region,
                              struct scope *scope, const struct poly *poly);
/* C for a polynomial of names; "?" for null, which is what too large a sum or product becomes. */
const char *poly_text(const struct poly *named);

/* LIST, which may be null, with ITEM after a comma unless it is there already. */
const char *listed(const char *list, const char *item);

#endif
