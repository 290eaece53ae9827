/* Passes on to a directive the meanings that those around it and inside it have.
   SPDX-License-Identifier: GPL-3.0-or-later

   The instances of a template share their Directives, but they share their nesting too. */
#include "gcc/lower/inherit.h"

#include "gcc/lower/marker.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/syntax.h"

namespace offramp {
namespace {

directive *changeable(const marker &mark) {
  return const_cast<directive *>(mark.directive);
}

bool has_run_time_tile(const marker &mark) {
  const dir_clause *tile = dir_find(mark.directive, DIR_CLAUSE_TILE);
  return tile && std::any_of(tile->values.items, tile->values.items + tile->values.count,
                             [&](dir_operand size) {
                               return size && !error_operand_p(mark.operand(size)) &&
                                      !integer_constant(mark.operand(size));
                             });
}

/* MARK is in device code, where OpenACC has no `data`. */
bool asks_for_one_memory(const marker &mark) {
  return mark.directive->in_place || mark.directive->construct == DIR_DATA ||
         has_run_time_tile(mark);
}

void work_in_place(const std::vector<marker> &marks) {
  for (const marker &mark : marks)
    if (dir_has_statement(mark.directive))
      dir_work_in_place(changeable(mark));
}

void settle_device_code(tree statement) {
  const std::vector<marker> marks = markers_in(statement);
  if (std::any_of(marks.begin(), marks.end(), asks_for_one_memory))
    work_in_place(marks);
}

void settle_data(tree statement, const marker &data) {
  const std::vector<marker> inner = markers_in(data.body);
  for (const marker &mark : inner) {
    if (data.directive->in_place && dir_is_compute(mark.directive))
      dir_work_in_place(changeable(mark));
    if (data.directive->ranges_end_at_last && mark.directive->construct == DIR_UPDATE)
      changeable(mark)->ranges_end_at_last = true;
  }
  /* A loop outside every compute construct shows that this function is device code. */
  if (!holds_compute_construct(data.body) &&
      std::any_of(inner.begin(), inner.end(),
                  [](const marker &mark) { return mark.directive->has_loop; }))
    settle_device_code(statement);
}

} // namespace

void inherit_meanings(tree body) {
  visit(body, [](tree node) {
    marker mark;
    if (!directive_of(node) || !read_marker(node, &mark))
      return true;
    if (mark.directive->construct == DIR_DATA)
      settle_data(node, mark);
    if (!dir_is_compute(mark.directive) && !mark.directive->has_loop)
      return true;
    settle_device_code(node);
    return false;
  });
}

} // namespace offramp
