/* Describes types to the runtime, which names data by them: see offramp-check.h.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/type-shape.h"

#include "gcc/trees/front-end.h"
#include "gcc/trees/names.h"

namespace offramp {
namespace {

/* Types may refer to themselves, and classes have no end of members. */
enum { DEEPEST_STRUCT = 2, MOST_MEMBERS = 96 };

/* 0 unless it is a constant. */
int64_t length_of(tree array) {
  const int64_t whole = int_size_in_bytes(array), each = int_size_in_bytes(TREE_TYPE(array));
  return whole > 0 && each > 0 ? whole / each : 0;
}

/* A library's own members are left out of names, so that a vector's element reads as `v[3]`. */
const char *shown_name(tree field) {
  return name_starts_with(field, "_") && DECL_IN_SYSTEM_HEADER(field) ? "" : name_of(field);
}

/* An empty base class takes no room. */
bool holds_data(tree field) {
  return TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE(field) &&
         tree_fits_shwi_p(byte_position(field)) &&
         !(RECORD_OR_UNION_TYPE_P(TREE_TYPE(field)) && integer_zerop(DECL_SIZE(field)));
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
      return "*" + shape_of(TREE_TYPE(type), depth + is_struct);
    }
    if (TREE_CODE(type) == ARRAY_TYPE)
      return "[" + std::to_string(length_of(type)) + "]" + shape_of(TREE_TYPE(type), depth);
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

  std::string members(tree type, int depth) {
    std::string text;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (holds_data(field) && member_count++ < MOST_MEMBERS)
        text += shape_member(int_byte_position(field), shown_name(field),
                             shape_of(TREE_TYPE(field), depth));
    return text;
  }
};

} // namespace

const char *pointer_shape(tree type, bool is_variable, const std::function<unsigned(tree)> &pass) {
  std::string text = is_variable ? "&" : "*";
  for (; TREE_CODE(type) == ARRAY_TYPE && int_size_in_bytes(type) < 0; type = TREE_TYPE(type)) {
    tree length = text == "&" || !pass || c_dialect_cxx() ? NULL_TREE : array_length(type);
    text += length ? "[#" + std::to_string(pass(length)) + "]" : "[0]";
  }
  return xstrdup((text + describer().shape_of(type, 0)).c_str());
}

const char *with_offsets(const char *shape, const std::map<int, unsigned> &offsets) {
  std::string text;
  for (const char *mark; (mark = strchr(shape, '#'));) {
    text.append(shape, mark);
    text +=
        "@" + std::to_string(offsets.at((int)strtol(mark + 1, const_cast<char **>(&shape), 10)));
  }
  return xstrdup((text + shape).c_str());
}

std::string shape_member(int64_t offset, const char *name, const std::string &shape) {
  return "," + std::to_string(offset) + ":" + std::string(name, strcspn(name, "[=")) + "=" + shape;
}

} // namespace offramp
