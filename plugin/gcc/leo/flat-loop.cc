/* Turns `omp for` and `omp simd` into annotated loops for a flat form.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/flat-parts.h"

#include "omp-general.h"

#include "gcc/outline/openmp.h"

namespace offramp {
namespace {

/* Runs BODY while CONDITION holds, as a loop with the annotation of that number. */
void add_annotated(steps &out, int annotation, tree condition, const std::function<void()> &body) {
  tree token = create_tmp_var(integer_type_node, "token");
  out.assign(token, integer_zero_node);
  out.add_while(condition, [&] {
    out.assign(token, build_loop_marker(annotation, -1, token));
    body();
  });
}

tree plus(tree value, tree amount) {
  tree type = TREE_TYPE(value);
  return POINTER_TYPE_P(type) ? fold_build_pointer_plus(value, amount)
                              : fold_build2(PLUS_EXPR, type, value, fold_convert(type, amount));
}

tree in_words(tree_code code, tree a, tree b) {
  return fold_build2(code, word_type(), fold_convert(word_type(), a), fold_convert(word_type(), b));
}

/* Where GCC counts in a variable of its own, CLAUSE gives the user's one its last step. */
tree last_step(tree clause) {
  gimple *step = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE
                     ? OMP_CLAUSE_LASTPRIVATE_GIMPLE_SEQ(clause)
                     : nullptr;
  return step && is_gimple_assign(step) &&
                 (!step->next || (!step->next->next && gimple_assign_single_p(step->next))) &&
                 gimple_assign_rhs_code(step) == PLUS_EXPR &&
                 CONSTANT_CLASS_P(gimple_assign_rhs2(step))
             ? gimple_assign_rhs2(step)
             : NULL_TREE;
}

/* One loop of a nest, with its bounds evaluated. */
struct level {
  tree counter, first, last, step; /* the step is a word, and negative to count down */
  tree_code test;

  level(steps &out, gomp_for *nest, size_t depth)
      : counter(gimple_omp_for_index(nest, depth)), test(gimple_omp_for_cond(nest, depth)) {
    tree type = TREE_TYPE(counter), increment = gimple_omp_for_incr(nest, depth);
    first = out.save(plain_bound(type, gimple_omp_for_initial(nest, depth)));
    last = out.save(plain_bound(type, gimple_omp_for_final(nest, depth)));
    tree amount = TREE_OPERAND(increment, 1);
    step = fold_convert(word_type(), fold_convert(signed_type_for(TREE_TYPE(amount)), amount));
    if (TREE_CODE(increment) == MINUS_EXPR)
      step = fold_build1(NEGATE_EXPR, word_type(), step);
    step = out.save(step);
    if (test == NE_EXPR)
      test = tree_int_cst_sgn(step) < 0 ? GT_EXPR : LT_EXPR;
  }

  /* One that only counts to TRIPS. */
  explicit level(tree trips)
      : counter(create_tmp_var(word_type())), first(word(0)), last(trips), step(word(1)),
        test(LT_EXPR) {
  }

  bool rises() const {
    return test == LT_EXPR || test == LE_EXPR;
  }

  /* Keeps the iterations [FROM, TO). */
  void narrow(steps &out, tree from, tree to) {
    last = out.save(value_after(to));
    first = out.save(value_after(from));
    test = rises() ? LT_EXPR : GT_EXPR;
  }

  /* Whether analysis can count it as it is written, with no fear that the counter wraps. */
  bool is_plain() const {
    tree type = TREE_TYPE(counter);
    return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) >= TYPE_PRECISION(integer_type_node) &&
           (!TYPE_UNSIGNED(type) || (test == LT_EXPR && integer_onep(step)));
  }

  tree trips() const {
    tree span = rises() ? in_words(MINUS_EXPR, last, first) : in_words(MINUS_EXPR, first, last);
    if (test == LT_EXPR || test == GT_EXPR)
      span = in_words(MINUS_EXPR, span, word(1));
    tree stride = rises() ? step : fold_build1(NEGATE_EXPR, word_type(), step);
    return fold_build3(COND_EXPR, word_type(), comparison(test, first, last),
                       in_words(PLUS_EXPR, in_words(TRUNC_DIV_EXPR, span, stride), word(1)),
                       word(0));
  }

  tree value_after(tree count) const {
    return plus(first, in_words(MULT_EXPR, count, step));
  }
};

class loop_flattening {
public:
  loop_flattening(team &threads, gomp_for *nest, bool is_shared)
      : threads(threads), nest(nest), is_shared(is_shared), out(gimple_location(nest)),
        copies(threads, out, nest, gimple_omp_for_clauses(nest)) {
  }

  gbind *flatten() {
    out.add(flatten_all(threads, gimple_omp_for_pre_body(nest)));
    /* No thread may start from the value that the last one leaves. */
    if (takes_share() && copies.copies_both_ways())
      add_barrier(threads, out);
    add_level(boolean_true_node);
    copies.finish(out, takes_share());
    return out.finish();
  }

private:
  team &threads;
  gomp_for *nest;
  const bool is_shared;
  steps out;
  const private_copies copies;
  std::vector<level> levels;
  std::vector<private_copies::array> arrays = copies.arrays; /* as the level in hand sees them */

  bool takes_share() const {
    return is_shared && threads.kind == team::NUMBERED;
  }

  int annotate() const {
    loop_annotation loop = {out.at, IR_LOOP_AUTO, 0, {}};
    if (is_shared && !takes_share())
      loop.levels = IR_TEAM_WORKSHARE;
    for (const private_copies::copy &reduction : copies.reductions)
      loop.reductions.push_back(reduction_facts(reduction));
    for (const private_copies::array &reduction : arrays)
      loop.reductions.push_back(reduction_facts(reduction));
    return add_loop_annotation(loop);
  }

  /* Where the share of thread number THREAD starts.  The first ones take what is over, as in the
     runtimes of GCC and Intel. */
  tree share_start(tree trips, tree thread) {
    tree each = in_words(TRUNC_DIV_EXPR, trips, threads.size);
    tree over = in_words(TRUNC_MOD_EXPR, trips, threads.size);
    return out.save(
        in_words(PLUS_EXPR, in_words(MULT_EXPR, each, thread), in_words(MIN_EXPR, over, thread)));
  }

  /* IS_LAST tells whether the loops around this one are in their last iteration. */
  void add_level(tree is_last) {
    if (levels.size() == gimple_omp_for_collapse(nest))
      return add_iteration(is_last);
    const level loop(out, nest, levels.size());
    const bool is_cut = takes_share() && levels.empty();
    levels.push_back(loop);
    tree trips = out.save(loop.trips());
    level run = loop.is_plain() ? loop : level(trips);
    if (is_cut)
      run.narrow(out, share_start(trips, threads.thread),
                 share_start(trips, plus(threads.thread, integer_one_node)));
    out.assign(run.counter, run.first);
    const int annotation = annotate();
    add_annotated(out, annotation, comparison(run.test, run.counter, run.last), [&] {
      mark_reductions(annotation);
      if (run.counter != loop.counter)
        out.assign(loop.counter, loop.value_after(run.counter));
      tree final_value = loop.value_after(in_words(MINUS_EXPR, trips, word(1)));
      add_level(fold_build2(TRUTH_AND_EXPR, boolean_type_node, is_last,
                            comparison(EQ_EXPR, loop.counter, final_value)));
      out.assign(run.counter, plus(run.counter, run.step));
    });
  }

  void mark_reductions(int annotation) {
    for (size_t k = 0; k < copies.reductions.size(); k++) {
      tree own = copies.reductions[k].own;
      out.assign(own, build_loop_marker(annotation, (int)k, own));
    }
    int number = (int)copies.reductions.size();
    for (private_copies::array &array : arrays) {
      tree start = plus(array.pointer, array.offset);
      start = out.save(build_loop_marker(annotation, number++, start, array.count));
      array.pointer = out.save(plus(start, fold_build1(NEGATE_EXPR, word_type(), array.offset)));
    }
  }

  const level *level_counted_by(tree variable) const {
    for (const level &loop : levels)
      if (loop.counter == variable)
        return &loop;
    return nullptr;
  }

  gimple_seq through_pointers(gimple_seq body) const {
    place_map places;
    for (const private_copies::array &array : arrays)
      places[array.variable] = POINTER_TYPE_P(TREE_TYPE(array.variable))
                                   ? array.pointer
                                   : build_simple_mem_ref(array.pointer);
    if (!places.empty())
      move_to_places(&body, places);
    return body;
  }

  void add_iteration(tree is_last) {
    steps body(out.at);
    gimple_seq work = through_pointers(flatten_all(threads, gimple_omp_body(nest)));
    body.add(copies.with_scratch(out.at, work));
    if (!copies.last_values.empty())
      body.add_if(is_last, [&] {
        for (const private_copies::copy &last : copies.last_values)
          add_last_value(body, last);
      });
    gbind *iteration = body.finish();
    if (is_shared && !takes_share())
      threads.iterations.push_back(iteration);
    out.add(iteration);
  }

  void add_last_value(steps &body, const private_copies::copy &last) const {
    if (const level *loop = level_counted_by(last.own))
      body.assign(last.original, plus(loop->counter, loop->step));
    else if (tree step = last_step(last.clause))
      body.assign(last.original, plus(last.own, step));
    else
      body.add(lang_hooks.decls.omp_clause_assign_op(last.clause, last.original, last.own));
  }
};

bool is_counter(gomp_for *nest, tree variable) {
  for (size_t depth = 0; depth < gimple_omp_for_collapse(nest); depth++)
    if (gimple_omp_for_index(nest, depth) == variable)
      return true;
  return false;
}

/* Why a flat form cannot stand for NEST, or null. */
const char *obstacle(const team &threads, gomp_for *nest) {
  const int kind = gimple_omp_for_kind(nest);
  if (kind != GF_OMP_FOR_KIND_FOR && kind != GF_OMP_FOR_KIND_SIMD)
    return "it has an OpenMP loop other than 'for' and 'simd'";
  for (tree clause = gimple_omp_for_clauses(nest); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    const omp_clause_code code = OMP_CLAUSE_CODE(clause);
    if (code == OMP_CLAUSE_ORDERED)
      return "it has an 'ordered' loop";
    if (code == OMP_CLAUSE_LINEAR && !is_counter(nest, OMP_CLAUSE_DECL(clause)))
      return "it has a 'linear' clause";
    if (code == OMP_CLAUSE_LASTPRIVATE &&
        (OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(clause) || OMP_CLAUSE_LASTPRIVATE_GIMPLE_SEQ(clause)) &&
        !is_counter(nest, OMP_CLAUSE_DECL(clause)) && !last_step(clause))
      return "it has a conditional 'lastprivate' clause, or one for an iterator";
    if (code == OMP_CLAUSE_SCHEDULE && threads.kind == team::NUMBERED &&
        OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(clause) &&
        (OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK) == OMP_CLAUSE_SCHEDULE_STATIC)
      return "its threads keep data of their own across a static schedule with a chunk size";
  }
  return nullptr;
}

} // namespace

gimple *flatten_loop(team &threads, gomp_for *construct) {
  steps out(gimple_location(construct));
  if (const char *reason = obstacle(threads, construct)) {
    threads.pending_clauses.clear();
    return refusal(out.at, reason);
  }
  const bool is_for = gimple_omp_for_kind(construct) == GF_OMP_FOR_KIND_FOR;
  tree clauses = gimple_omp_for_clauses(construct);
  const bool waits = is_for && !omp_find_clause(clauses, OMP_CLAUSE_NOWAIT);
  if (gimple_omp_for_combined_p(construct)) {
    out.add(gimple_omp_for_pre_body(construct));
    threads.pending_clauses.push_back(clauses);
    threads.shares_next_loop = true;
    out.add(flatten_all(threads, gimple_omp_body(construct)));
  } else {
    const bool is_shared = is_for || threads.shares_next_loop;
    threads.shares_next_loop = false;
    out.add(loop_flattening(threads, construct, is_shared).flatten());
  }
  if (waits || (is_for && threads.kind == team::CALLERS))
    add_barrier(threads, out);
  return out.finish();
}

void add_team_loop(steps &out, unsigned role, tree counter, tree count, gimple_seq body) {
  out.assign(counter, integer_zero_node);
  const int annotation = add_loop_annotation({out.at, IR_LOOP_AUTO, role, {}});
  add_annotated(out, annotation, comparison(LT_EXPR, counter, count), [&] {
    out.add(body);
    out.assign(counter, plus(counter, integer_one_node));
  });
}

} // namespace offramp
