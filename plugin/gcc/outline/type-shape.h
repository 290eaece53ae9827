/* Describes types to the runtime, which names data by them: see offramp-check.h.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_TYPE_SHAPE_H
#define OFFRAMP_GCC_TYPE_SHAPE_H

#include "gcc/compat.h"

namespace offramp {

/* The shape of a pointer to TYPE, or of one to a variable of that type.  It lasts for ever.  PASS,
   if given, puts a row's variable length in the record, and returns a number for that field. */
const char *pointer_shape(tree type, bool is_variable,
                          const std::function<unsigned(tree)> &pass = nullptr);
/* SHAPE, once those fields have their OFFSETS. */
const char *with_offsets(const char *shape, const std::map<int, unsigned> &offsets);
/* A struct's member.  NAME may have subscripts, which are dropped. */
std::string shape_member(int64_t offset, const char *name, const std::string &shape);

} // namespace offramp
#endif
