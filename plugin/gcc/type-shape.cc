/* Describes types to the runtime, which names data by them: see offramp-check.h.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/type-shape.h"

#include "gcc/front-end.h"
#include "gcc/shape.h"

namespace offramp {
namespace {

/* Types may refer to themselves, and classes have no end of members. */
enum { DEEPEST_STRUCT = 2, MOST_MEMBERS = 96 };

/* 0 unless it is a constant.  In C, an array that a `const int` sizes has a variable length. */
int64_t length_of(tree array) {
  tree length = array_length(array);
  const ir_expr *value = length ? named_size(length) : nullptr;
  return value && value->kind == IR_INT ? std::max<int64_t>(value->integer, 0) : 0;
}

/* Rows whose length is not known count as their elements. */
tree flattened(tree type) {
  for (tree rest = type; TREE_CODE(rest) == ARRAY_TYPE; rest = TREE_TYPE(rest))
    if (length_of(rest) == 0)
      type = TREE_TYPE(rest);
  return type;
}

class describer {
public:
  std::string shape_of(tree type, int depth) {
    const std::string bytes = std::to_string(std::max<int64_t>(int_size_in_bytes(type), 0));
    if (SCALAR_FLOAT_TYPE_P(type))
      return "f" + bytes;
    if (INTEGRAL_TYPE_P(type))
      return (TYPE_UNSIGNED(type) ? "u" : "i") + bytes;
    if (POINTER_TYPE_P(type)) {
      const bool is_struct = RECORD_OR_UNION_TYPE_P(strip_array_types(TREE_TYPE(type)));
      return "*" + shape_of(flattened(TREE_TYPE(type)), depth + is_struct);
    }
    if (TREE_CODE(type) == ARRAY_TYPE)
      return array(type, depth);
    if (TREE_CODE(type) == COMPLEX_TYPE) {
      const std::string part = shape_of(TREE_TYPE(type), depth);
      return "{" + bytes + shape_member(0, "real", part) +
             shape_member(int_size_in_bytes(TREE_TYPE(type)), "imag", part) + "}";
    }
    if (TREE_CODE(type) == RECORD_TYPE && depth <= DEEPEST_STRUCT)
      return "{" + bytes + members(type, depth) + "}";
    return "?" + bytes;
  }

private:
  int member_count = 0;

  std::string array(tree type, int depth) {
    tree element = flattened(TREE_TYPE(type));
    return "[" + std::to_string(element == TREE_TYPE(type) ? length_of(type) : 0) + "]" +
           shape_of(element, depth);
  }

  std::string members(tree type, int depth) {
    std::string text;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE(field) &&
          tree_fits_shwi_p(byte_position(field)) && member_count++ < MOST_MEMBERS)
        text += shape_member(int_byte_position(field),
                             DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "",
                             shape_of(TREE_TYPE(field), depth));
    return text;
  }
};

} // namespace

const char *pointer_shape(tree type, bool is_variable) {
  const std::string target = describer().shape_of(is_variable ? type : flattened(type), 0);
  return xstrdup(((is_variable ? "&" : "*") + target).c_str());
}

std::string shape_member(int64_t offset, const char *name, const std::string &shape) {
  return "," + std::to_string(offset) + ":" + std::string(name, strcspn(name, "[=")) + "=" + shape;
}

} // namespace offramp
