/* Building GIMPLE for a function that has no control-flow graph yet.
   SPDX-License-Identifier: GPL-3.0-or-later

   The caller has pushed a gimplify context, which declares the temporaries. */
#ifndef OFFRAMP_GCC_STEPS_H
#define OFFRAMP_GCC_STEPS_H

#include "gcc/trees/code.h"

// clang-format off
#include "gimple.h"
#include "gimple-iterator.h"
// clang-format on

namespace offramp {

class steps {
public:
  explicit steps(location_t at) : at(at) {
  }
  void add(gimple *statement); /* and those that are linked after it; may be null */
  void add(tree generic);      /* may be null */
  /* Converts VALUE to the type of TARGET. */
  void assign(tree target, tree value);
  /* A new variable that holds VALUE, or VALUE if it is a constant. */
  tree save(tree value);
  void add_if(tree condition, const std::function<void()> &then,
              const std::function<void()> &otherwise = nullptr);
  void add_while(tree condition, const std::function<void()> &body);
  gbind *finish();

  const location_t at;

private:
  gimple_seq statements = nullptr;

  void branch(tree condition, tree if_true, tree if_false);
};

tree comparison(tree_code code, tree a, tree b); /* B is converted to A's type */

/* Visits the statements of SEQUENCE, and those inside each for which VISITOR returns true. */
void visit_statements(gimple_seq sequence, const std::function<bool(gimple *)> &visitor);
/* Whether the body of STATEMENT, if that is an OpenMP construct, has one that passes TEST. */
bool holds(gimple *statement, const std::function<bool(gimple *)> &test);
/* Replaces each statement for which REPLACE returns one, and looks inside the others. */
void rewrite_statements(gimple_seq *sequence, const std::function<gimple *(gimple *)> &replace);
/* Visits every declaration that SEQUENCE mentions, labels too, and may replace it. */
void for_each_mention(gimple_seq sequence, const std::function<void(tree *, gimple *)> &visitor);

} // namespace offramp
#endif
