/* Laying out the ABI's records as constants of the unit.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_TABLE_H
#define OFFRAMP_GCC_TABLE_H

#include "gcc/trees/code.h"

namespace offramp {

/* An array of the ABI's records, whose fields start as zero. */
template <typename record> class table {
public:
  void add_record() {
    words.resize(words.size() + sizeof(record) / sizeof(int64_t), null_pointer_node);
  }
  /* Sets the word at OFFSET in the last record. */
  void set(size_t offset, tree value) {
    words[words.size() - (sizeof(record) - offset) / sizeof(int64_t)] = as_address(value);
  }
  void set(size_t offset, int64_t value) {
    set(offset, word(value));
  }
  void set(size_t offset, const char *text) {
    set(offset, text ? string_pointer(text) : null_pointer_node);
  }
  int64_t count() const {
    return words.size() * sizeof(int64_t) / sizeof(record);
  }
  tree value() const {
    vec<constructor_elt, va_gc> *fields = nullptr;
    for (size_t i = 0; i < words.size(); i++)
      CONSTRUCTOR_APPEND_ELT(fields, size_int(i), words[i]);
    tree array = build_constructor(build_array_type_nelts(ptr_type_node, words.size()), fields);
    TREE_CONSTANT(array) = TREE_STATIC(array) = 1;
    return array;
  }
  tree address(const char *name) const {
    return words.empty() ? null_pointer_node : address_of(static_constant(name, value()));
  }

private:
  std::vector<tree> words;
};

#define SET(table, type, field, value) (table).set(offsetof(type, field), value)
#define SET_EACH(table, type, field, index, value)                                                 \
  (table).set(offsetof(type, field) + (index) * sizeof(int64_t), value)

} // namespace offramp
#endif
