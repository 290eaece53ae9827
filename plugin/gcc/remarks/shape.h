/* The sizes of the user's arrays, as kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SHAPE_H
#define OFFRAMP_GCC_SHAPE_H

#include "gcc/compat.h"

#include "ir/ir.h"

namespace offramp {

/* SIZE, a part of a variable-length type, in the form of ir_shape; null if it has none.  It is an
   IR_INT if it comes from constants alone, as in `const int n = 8; int a[n];`. */
ir_expr *named_size(tree size);

/* The shape of the lvalue OBJECT or, if IS_TARGET, of the array that this pointer points into. */
ir_shape shape_of(tree object, bool is_target);

} // namespace offramp
#endif
