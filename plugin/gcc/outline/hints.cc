/* Gathers the hints that a compute region has from its own directive and from others.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/hints.h"

#include "gcc/outline/access.h"
#include "gcc/outline/loop-nest.h"
#include "gcc/outline/region-context.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/places.h"

namespace offramp {
namespace {

const char *counter_name(tree loop) {
  for (tree counter : counters_of(loop))
    if (is_variable(counter) && DECL_NAME(counter))
      return name_of(counter);
  return "";
}

/* From the outside in. */
std::vector<tree> loops_in(tree body) {
  std::vector<tree> loops;
  visit(body, [&](tree node) {
    if (TREE_CODE(node) == FOR_STMT)
      loops.push_back(node);
    return true;
  });
  return loops;
}

/* The loops that CLAUSE is about: those with its counter, or else the one DEPTH inside MARK's. */
std::vector<tree> loops_meant(const marker &mark, const dir_clause *clause, size_t depth) {
  std::vector<tree> all = loops_in(mark.body), meant;
  for (size_t i = 0; i < all.size(); i++)
    if (clause->counter ? strcmp(counter_name(all[i]), clause->counter) == 0 : i == depth)
      meant.push_back(all[i]);
  if (meant.empty() && clause->counter)
    warning_at(clause->at, OPT_Wpragmas, "%qs names %qs, which no loop here counts with",
               clause->name, clause->counter);
  return meant;
}

tree element_type(tree type) {
  while (TREE_CODE(type) == ARRAY_TYPE || is_data_pointer(type))
    type = TREE_TYPE(type);
  return type;
}

/* VARIABLE is an array or a pointer. */
bool writes_element(tree body, tree variable) {
  bool is_pointer = POINTER_TYPE_P(strip_array_types(TREE_TYPE(object_of(variable))));
  for (const access &each : accesses_in(body))
    if (each.variable == variable && each.how == use::write && each.indirect == is_pointer)
      return true;
  return false;
}

class hint_taker {
public:
  explicit hint_taker(launch &region)
      : region(region), changed(changed_in(region.mark.body)),
        declared(declared_in(region.mark.body)), sources(enclosing_constructs()),
        around(sources.size()) {
    sources.push_back(region.mark);
    for (const marker &inner : markers_in(region.mark.body))
      sources.push_back(inner);
  }

  void take() {
    for_each_clause([&](const marker &mark, const dir_clause *clause) {
      if (clause->kind == DIR_CLAUSE_HINT)
        take_hint(mark, clause);
      else if (clause->kind == DIR_CLAUSE_PRIVATE && context.in_place)
        take_privates(mark, clause);
    });
    for_each_clause([&](const marker &mark, const dir_clause *clause) {
      bool moves_blocks = clause->hint == IR_HINT_BLOCKS || (clause->map_flags & OFFRAMP_MAP_TO);
      if (clause->kind == DIR_CLAUSE_HINT && moves_blocks && context.in_place)
        IR_EACH (variable, clause->variables)
          check_for_scratch(mark, clause, variable);
    });
  }

private:
  launch &region;
  const variable_set changed, declared;
  std::vector<marker> sources;
  const size_t around;  /* so many of them enclose the region */
  variable_set settled; /* a write to these needs no more thought */

  void for_each_clause(const std::function<void(const marker &, const dir_clause *)> &visitor) {
    for (const marker &mark : sources)
      IR_EACH (clause, mark.directive->clauses)
        visitor(mark, clause);
  }

  bool is_known_at_start(tree value) const {
    return !value || !contains(value, [&](tree part) {
      return modified_by(part) ||
             (is_variable(part) &&
              ((changed.count(part) && is_scalar(TREE_TYPE(object_of(part)))) ||
               declared.count(part)));
    });
  }

  bool is_known_at_start(const marker &mark, const dir_variable *variable) const {
    tree base = named_variable(base_object(mark, variable));
    bool is_known = base ? !declared.count(base) : is_known_at_start(mark.operand(variable->base));
    IR_EACH (subscript, variable->subscripts)
      is_known &= is_known_at_start(mark.operand(subscript->lower)) &&
                  is_known_at_start(mark.operand(subscript->length));
    return is_known;
  }

  static ir_hint hint_on(const marker &mark, const dir_clause *clause,
                         const dir_variable *variable) {
    tree type = TREE_TYPE(base_object(mark, variable));
    ir_hint hint = {};
    hint.kind = clause->hint;
    hint.clause = clause->name;
    hint.name = ir_format("%.*s", (int)strcspn(variable->text, "["), variable->text);
    hint.at = embedded_place(variable->at);
    hint.size = std::max<int64_t>(int_size_in_bytes(element_type(type)), 0);
    hint.is_scalar = is_scalar(type) && !is_data_pointer(type);
    return hint;
  }

  void add_for_loops(ir_hint hint, const std::vector<tree> &loops) {
    for (tree loop : loops) {
      hint.at = embedded_place(EXPR_LOC_OR_LOC(loop, region.mark.at));
      if (hint.kind == IR_HINT_TILE)
        hint.name = counter_name(loop);
      region.add_hint(hint);
    }
  }

  /* Sizes come innermost first. */
  void take_tiles(const marker &mark, const dir_clause *clause, ir_hint hint) {
    for (size_t i = 0; i < clause->values.count; i++) {
      tree size = mark.operand(clause->values.items[i]);
      size = size ? integer_constant(size) : integer_one_node;
      hint.size = size ? tree_to_shwi(size) : 0;
      add_for_loops(hint, loops_meant(mark, clause, clause->values.count - 1 - i));
    }
  }

  void take_variable(const marker &mark, const dir_clause *clause, const dir_variable *variable) {
    if (tree named = named_variable(base_object(mark, variable))) {
      context.hinted.insert(named);
      if (clause->map_flags & OFFRAMP_MAP_FROM) {
        context.results.insert(named);
        settled.insert(named);
      }
    }
    if (needs_extent(mark, variable) && is_known_at_start(mark, variable))
      region.record.add_reserve(mark, variable);
    if (clause->hint == IR_HINT_UNTILED)
      add_for_loops(hint_on(mark, clause, variable), loops_meant(mark, clause, 0));
    else
      region.add_hint(hint_on(mark, clause, variable));
  }

  void take_hint(const marker &mark, const dir_clause *clause) {
    ir_hint hint = {};
    hint.kind = clause->hint;
    hint.clause = clause->name;
    hint.at = embedded_place(clause->at);
    if (clause->hint == IR_HINT_TILE)
      take_tiles(mark, clause, hint);
    else if (clause->hint == IR_HINT_OTHER)
      region.add_hint(hint);
    IR_EACH (variable, clause->variables)
      take_variable(mark, clause, variable);
  }

  void take_privates(const marker &mark, const dir_clause *clause) {
    IR_EACH (variable, clause->variables) {
      tree object = base_object(mark, variable);
      ir_hint hint = hint_on(mark, clause, variable);
      hint.kind = IR_HINT_PRIVATE;
      hint.is_scalar = is_scalar(TREE_TYPE(object)) && !variable->subscripts.count;
      hint.size = variable->subscripts.count
                      ? 0
                      : std::max<int64_t>(int_size_in_bytes(TREE_TYPE(object)), 0);
      region.add_hint(hint);
      if (named_variable(object))
        settled.insert(named_variable(object));
    }
  }

  /* Each core of a Sunway has its own copy of such a block, so programs use it as scratch. */
  void check_for_scratch(const marker &mark, const dir_clause *clause, const dir_variable *item) {
    tree variable = named_variable(base_object(mark, item));
    if (!variable || settled.count(variable) || declared.count(variable) ||
        hint_on(mark, clause, item).is_scalar)
      return;
    bool is_around = &mark < &sources[around];
    if (!writes_element(is_around ? region.mark.body : mark.body, variable))
      return;
    settled.insert(variable);
    context.shares_scratch = true;
    if ((clause->map_flags & OFFRAMP_MAP_TO) &&
        warning_at(item->at, OPT_Wpragmas, "%qs is in %qs, but the region writes to it", item->text,
                   clause->name))
      inform(item->at, "the writes are kept, and loops run in parallel only where that is proved "
                       "safe; put a result in %<copy%>, and a scratch array in %<local%>");
  }
};

void remove_data_constructs(tree *body) {
  rewrite(body, [](tree node) {
    if (!directive_of(node) || directive_of(node)->construct != DIR_DATA)
      return NULL_TREE;
    remove_data_constructs(marked_body(node));
    return *marked_body(node) ? *marked_body(node) : alloc_stmt_list();
  });
}

} // namespace

void take_hints(launch &region, tree *body) {
  hint_taker(region).take();
  if (context.in_place)
    remove_data_constructs(body);
}

} // namespace offramp
