/* The names of declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_NAMES_H
#define OFFRAMP_GCC_NAMES_H

#include "gcc/compat.h"

namespace offramp {

bool starts_with(const std::string &text, const char *prefix);

/* In these two DECL may be null, the error mark, or without a name. */
bool is_named(tree decl, const char *name);
bool name_starts_with(tree decl, const char *prefix);

/* A copy, since GCC frees the identifiers that no tree uses any more. */
const char *name_of(tree decl, const char *otherwise = "");
const char *linker_name(tree decl);

} // namespace offramp
#endif
