/* What the files that make flat forms share.  They work on a copy of the construct, and consume it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_FLAT_PARTS_H
#define OFFRAMP_GCC_FLAT_PARTS_H

#include "gcc/leo/steps.h"
#include "gcc/prepare/annotation.h"
#include "gcc/trees/statements.h"
#include "gcc/trees/syntax.h"
#include "ir/team.h"

namespace offramp {

/* The threads that run the code in hand. */
struct team {
  enum form { CALLERS, ONE, NUMBERED }; /* CALLERS: its construct is in another function */
  explicit team(form kind, tree thread = NULL_TREE, tree size = NULL_TREE)
      : kind(kind), thread(thread), size(size) {
  }

  const form kind;
  tree thread, size;      /* if NUMBERED */
  tree asked = NULL_TREE; /* if ONE, and no result shows that: its `num_threads`, or zero */
  bool is_in_single = false;
  const unsigned first_uid = allocate_decl_uid();
  std::vector<tree> pending_clauses; /* of a combined construct, for its innermost part */
  bool shares_next_loop = false;     /* that part is a `simd` under a `for` */
  gimple *finished_store = nullptr;  /* the second half of an atomic that is flat already */
  std::vector<gbind *> iterations;   /* the bodies of its whole `for` loops */

  /* Whatever was declared after the team began is in the copy of its body. */
  bool owns(tree decl) const {
    return VAR_P(decl) && !is_global_var(decl) && DECL_UID(decl) > first_uid;
  }
};

/* flat-team.cc */
/* What replaces STATEMENT, if that is OpenMP's; or null. */
gimple *flatten(team &threads, gimple *statement);
gimple_seq flatten_all(team &threads, gimple_seq body);
/* Whether STATEMENT is a construct, or a call, whose meaning depends on the team. */
bool depends_on_team(const gimple *statement);
gimple *flat_form_of(gimple *construct);
gcall *team_call(location_t at, const char *name);
bool is_team_call(const gimple *statement, const char *name);
gcall *refusal(location_t at, const char *reason);
/* BODY, which the threads run one at a time. */
gbind *exclusively(location_t at, gimple_seq body);
void add_barrier(team &threads, steps &out);

/* flat-private.cc: the copies that a construct's clauses ask for. */
class private_copies {
public:
  struct copy {
    tree clause, original, own; /* objects, not references to them */
  };
  /* An array that a whole loop reduces in place; the body reaches it through POINTER. */
  struct array {
    tree clause, variable, pointer, offset, count; /* in bytes, and in numbers */
  };
  std::vector<copy> reductions, last_values;
  std::vector<array> arrays;

  /* Takes the team's pending clauses too.  Starts the copies in OUT, and makes CONSTRUCT use them.
   */
  private_copies(team &threads, steps &out, gimple *construct, tree clauses);
  /* Combines the reductions, IN_TURNS if other threads do so too, and ends the copies' lives. */
  void finish(steps &out, bool in_turns) const;
  /* BODY, an iteration, with its own variable-length arrays. */
  gimple_seq with_scratch(location_t at, gimple_seq body) const;
  /* Whether some variable is both `firstprivate` and `lastprivate`. */
  bool copies_both_ways() const;

private:
  std::vector<copy> all;
  std::map<tree, tree> replacements;
  std::map<tree, tree, by_uid> scratch; /* those arrays, by their pointers */

  tree make_copy(steps &out, tree variable);
  void add(steps &out, tree clause);
  bool add_array(steps &out, tree clause);
  bool has(tree variable, omp_clause_code code) const;
};
loop_reduction reduction_facts(const private_copies::copy &reduction);
loop_reduction reduction_facts(const private_copies::array &reduction);
/* Gives each iteration its own instance of the team's variables that one loop alone mentions. */
void localise_in_iterations(const team &threads, gimple_seq body);

/* flat-loop.cc */
gimple *flatten_loop(team &threads, gomp_for *construct);
/* `for (*COUNTER = 0; *COUNTER < COUNT; ++*COUNTER) BODY`, as a loop of that ROLE. */
void add_team_loop(steps &out, unsigned role, tree counter, tree count, gimple_seq body);

/* flat-shares.cc: what each thread of a `parallel` CONSTRUCT adds to shared data by itself. */
enum class contribution { nothing, something, a_count };
contribution contribution_of_threads(gimple *construct);

/* flat-phases.cc */
using place_map = std::map<tree, tree, by_uid>;
/* Makes BODY, which is flat, use PLACES in memory for their variables. */
void move_to_places(gimple_seq *body, const place_map &places);
/* The loops that run BODY, which is flat, for each of the numbered THREADS. */
void add_phases(const team &threads, steps &out, gimple_seq body);

} // namespace offramp
#endif
