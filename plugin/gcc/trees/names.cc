/* The names of declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/names.h"

#include "ir/support.h"

namespace offramp {

static bool has_name(tree decl) {
  return decl && DECL_P(decl) && DECL_NAME(decl);
}

bool starts_with(const std::string &text, const char *prefix) {
  return text.rfind(prefix, 0) == 0;
}

bool is_named(tree decl, const char *name) {
  return has_name(decl) && id_equal(DECL_NAME(decl), name);
}

bool name_starts_with(tree decl, const char *prefix) {
  return has_name(decl) && starts_with(IDENTIFIER_POINTER(DECL_NAME(decl)), prefix);
}

const char *name_of(tree decl, const char *otherwise) {
  tree name = DECL_NAME(decl);
  return name ? ir_copy_bytes(IDENTIFIER_POINTER(name), IDENTIFIER_LENGTH(name)) : otherwise;
}

/* GCC puts a star before a name that came from `asm`. */
const char *linker_name(tree decl) {
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
  return name + (name[0] == '*');
}

} // namespace offramp
