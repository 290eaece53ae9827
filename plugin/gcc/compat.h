/* GCC's headers in the order that they need, and every difference between GCC 11 and 16.
   SPDX-License-Identifier: GPL-3.0-or-later

   Include this first.  A stage includes the GIMPLE headers that it alone needs after it. */
#ifndef OFFRAMP_GCC_COMPAT_H
#define OFFRAMP_GCC_COMPAT_H

/* GCC poisons names that the standard headers use, so it has to include them itself. */
#define INCLUDE_ALGORITHM
#define INCLUDE_FUNCTIONAL
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

// clang-format off
/* GCC has an `enum ir_type` too. */
#define ir_type gcc_ir_type
#include "gcc-plugin.h"
#include "cfghooks.h"
#undef ir_type
#include "bversion.h"
#include "tree.h"
#ifdef OFFRAMP_INCLUDE_CP_TREE
#include "cp/cp-tree.h"
#endif
#include "c-family/c-common.h"
#include "c-family/c-pragma.h"
#include "stringpool.h"
#include "attribs.h"
#include "diagnostic.h"
#include "fold-const.h"
#include "langhooks.h"
#include "stor-layout.h"
#include "tree-iterator.h"
#include "tree-pass.h"
// clang-format on

/* GCC 16 has an option, and so a macro, of this name. */
#undef move_pointer

#define OFFRAMP_GCC_MAJOR (BUILDING_GCC_VERSION / 1000)

namespace offramp {

/* Keeps GCC from warning about NODE, a declaration or an expression. */
inline void suppress_warnings(tree node) {
#if OFFRAMP_GCC_MAJOR < 12
  TREE_NO_WARNING(node) = 1;
#else
  suppress_warning(node);
#endif
}

/* GCC 11 runs a `_Pragma` while it expands a macro's argument, before the parser has seen what the
   macro puts in front of that. */
inline bool may_be_read_early(location_t directive) {
  return OFFRAMP_GCC_MAJOR < 12 && from_macro_expansion_at(directive);
}

} // namespace offramp
#endif
