/* Private copies of rows that are reached through a table of pointers.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PRIVATE_ROWS_H
#define OFFRAMP_GCC_PRIVATE_ROWS_H

#include "gcc/outline/private.h"

namespace offramp {

/* Whether DATA, which VARIABLE names, is `a[l:n][k:m]` with a pointer in each `a[i]`. */
bool is_table_of_rows(const section &data, const marker &mark, const dir_variable *variable);
/* As make_private, for such a section. */
void make_private_rows(code &before, code &scope, tree *body, const marker &mark,
                       const dir_variable *variable);

} // namespace offramp
#endif
