/* Building the offramp_directive that a construct hands to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_RECORD_H
#define OFFRAMP_GCC_RECORD_H

#include "gcc/section.h"

namespace offramp {

/* What the clauses in sight say of a variable: those of a directive, else those of the lexically
   enclosing `data` constructs from the inside out, else a `declare`. */
enum class data_attribute {
  none,
  mapped,        /* the variable itself or a part of it; for a reference, what it refers to */
  target_mapped, /* it is a pointer, and what it points to is mapped */
  deviceptr,
};
data_attribute visible_attribute(const marker &mark, tree variable);
/* The `default` clause in sight (DIR_CLAUSE_DEFAULT_NONE or _PRESENT), or null. */
const dir_clause *visible_default(const marker &mark);

class directive_record {
public:
  /* Adds to OUT the evaluation of MARK's if, self, async, wait and DIR_CLAUSE_MAP clauses. */
  directive_record(code &out, const marker &mark);

  /* The number of the map whose `base` is the address of the lvalue OBJECT (`v`, or `*r` for a
     reference).  If the directive has none, one is added, as an enclosing clause or else the
     default asks: copy, or present for an aggregate under default(present). */
  int map_object(tree object, const char *name);
  /* Likewise for the map whose `base` is the value of POINTER; the default has no extent.  */
  int map_target(tree pointer, const char *name);
  /* Appends DATA, with FLAGS added to its own, and returns its number. */
  int add_map(const section &data, unsigned flags);
  /* Whether no clause in sight gave map NUMBER its extent. */
  bool is_implicit(int number) const;

  /* Adds to OUT the stores that fill the record, and returns its address.  No map may follow. */
  tree finish();
  /* After `finish`: the `base` field of map NUMBER, as an lvalue. */
  tree base_of(int number) const;

  const std::vector<section> &sections() const {
    return maps;
  }

private:
  code &out;
  const marker &mark;
  std::vector<section> maps;
  tree condition, async, waits, wait_count, wait_device, map_array;

  void evaluate_condition();
  void evaluate_async();
  void evaluate_waits();
  void evaluate_maps(const dir_clause *clause);
  int find_or_add(tree object, const char *name, bool target);
};

} // namespace offramp
#endif
