/* Building the offramp_offload that a LEO directive hands to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_MOVES_H
#define OFFRAMP_GCC_MOVES_H

#include "gcc/leo/instances.h"
#include "gcc/lower/record.h"

#include "offramp-offload-abi.h"

namespace offramp {

/* Why a DIR_CLAUSE_MOVE cannot list VARIABLE, given its type; or null. */
const char *move_problem(const marker &mark, const dir_clause *clause,
                         const dir_variable *variable);
/* Reports a `status` CLAUSE whose variable is no _Offload_status, and returns whether it is one. */
bool check_status(const marker &mark, const dir_clause *clause);

class offload_record {
public:
  /* Adds MARK's data clauses to RECORD, and their evaluation to OUT.  A scalar that is only sent
     gets no map if TRAVELS_ALONE says that its value is all that matters. */
  offload_record(code &out, const marker &mark, directive_record &record,
                 const std::function<bool(tree)> &travels_alone);

  /* Adds a map for the whole of VARIABLE, a home's, that no clause asked for. */
  void add_implicit(tree variable, const char *name, unsigned map_flags, unsigned term_flags);
  /* Says that the region reaches VARIABLE's instance by its address. */
  void note_in_memory(tree variable, const char *name, bool is_changed);
  void count_value(tree variable);

  /* Adds to OUT the stores that fill both records, and returns the address of this one. */
  tree finish();

private:
  /* The fields of an offramp_terms. */
  struct terms {
    tree variable = NULL_TREE; /* a home's */
    unsigned flags = 0;
    tree references = word(0); /* the flags that are known only when the program runs */
    tree align = word(0), room = word(0), room_bytes = word(0);
  };
  struct reference {
    section data;
    tree variable;
  };

  code &out;
  const marker &mark;
  directive_record &record;
  std::vector<terms> all_terms; /* one for each map */
  variable_set values;

  void evaluate_clause(const dir_clause *clause, const std::function<bool(tree)> &travels_alone);
  reference evaluate_reference(const dir_clause *clause, const dir_variable *variable, tree length);
  void add_move(const dir_clause *clause, const dir_variable *variable, tree length, terms own);
  void set_room(terms &own, const section &data, const dir_clause *clause);
  void add(const section &data, unsigned map_flags, const terms &own);
  tree store_terms();
};

} // namespace offramp
#endif
