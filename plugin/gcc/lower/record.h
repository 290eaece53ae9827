/* Building the offramp_directive that a construct hands to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_RECORD_H
#define OFFRAMP_GCC_RECORD_H

#include "gcc/lower/scope.h"

namespace offramp {

/* The ABI's records are arrays of words. */
#define WORD_INDEX(record, field) (offsetof(struct record, field) / sizeof(int64_t))
#define WORD_COUNT(record) (sizeof(struct record) / sizeof(int64_t))
/* A new array of OUT with VALUES, of which the null ones are not set; or null if there are none. */
tree store_words(code &out, const std::vector<tree> &values, const char *name);

/* Adds to OUT the evaluation of MARK's `if` and `self` clauses: zero for "not on the device". */
tree evaluate_condition(code &out, const marker &mark);
/* Likewise for the value in its clause of that KIND, if it has one. */
tree optional_operand(code &out, const marker &mark, dir_clause_kind kind, tree otherwise);
/* The acc_device_t of each DIR_DEVICE_* in DEVICES. */
std::vector<int> device_types(unsigned devices);

/* Whether a data construct around this point always maps what POINTER points to. */
bool is_target_enclosed(tree pointer);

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
  /* Adds the section that SOURCE, which may be another directive, gives for VARIABLE, as a reserve.
   */
  void add_reserve(const marker &source, const dir_variable *variable);
  /* Lets the region find the data behind the pointers in map NUMBER, unless a clause names some. */
  bool follow_members(int number);
  /* Keeps the pointer VARIABLE from being attached to its sections. */
  void leave_detached(tree variable);
  /* Whether no clause in sight gave map NUMBER its extent. */
  bool is_implicit(int number) const;

  /* Adds to OUT the stores that fill the record, and returns its address.  No map may follow. */
  tree finish();
  /* Adds to OUT the evaluations that FILL adds, for when the directive's condition holds. */
  void evaluate(const std::function<void()> &fill);
  /* After `finish`: the `base` field of map NUMBER, as an lvalue. */
  tree base_of(int number) const;

  const std::vector<section> &sections() const {
    return maps;
  }

  tree site; /* the address of its offramp_site */

private:
  code &out;
  const marker &mark;
  std::vector<section> maps;
  tree condition, map_array = NULL_TREE;
  tree async = word(OFFRAMP_ASYNC_SYNC);
  std::vector<tree> waits;
  tree waits_for_all = boolean_false_node, wait_device = word(OFFRAMP_NO_VALUE);

  void evaluate_queues();
  void evaluate_maps(const dir_clause *clause);
  int find(tree variable, bool is_target) const;
  unsigned default_flags(tree type) const;
};

} // namespace offramp
#endif
