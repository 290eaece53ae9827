/* Lowers LEO's directives, and decides how each outer variable reaches a region.
   SPDX-License-Identifier: GPL-3.0-or-later

   A scalar or a pointer goes by value wherever that cannot be told from using its instance.  Any
   other automatic variable goes by the address of its instance.  Any other static one stays as it
   is, and device code finds its instance as a callee does. */
#include "gcc/leo/offload.h"

#include "gcc/generate/isolate.h"
#include "gcc/leo/moves.h"
#include "gcc/leo/offload-openmp.h"
#include "gcc/outline/access.h"
#include "gcc/outline/liveness.h"
#include "gcc/outline/outer.h"
#include "gcc/outline/region-context.h"
#include "gcc/outline/survey.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

/* What the clauses say of a variable itself, and not of its members. */
struct mention {
  bool is_named, is_sent, is_followed;
};

mention mention_of(const marker &mark, tree variable) {
  mention found = {};
  IR_EACH (clause, mark.directive->clauses)
    IR_EACH (listed, clause->variables) {
      const dir_variable *item = device_side(clause, listed);
      tree object = base_object(mark, item);
      bool is_pointer = is_data_pointer(TREE_TYPE(variable)) && !is_this_pointer(variable);
      bool is_through = is_pointer && home_of(object).pointer == variable &&
                        !(is_followed(TREE_TYPE(object), clause));
      if (!is_through && object != variable && !same_object(object, instance_object(variable)))
        continue;
      found.is_named = true;
      found.is_followed |= is_through || is_followed(TREE_TYPE(object), clause);
      found.is_sent |= (clause->map_flags & OFFRAMP_MAP_TO) && !clause->terms.into;
    }
  return found;
}

/* Whether BODY may read VARIABLE, a static one, after a call that could have changed it. */
bool is_read_after_call(tree body, tree variable) {
  bool has_called = false;
  for (tree statement : statements_of(body)) {
    bool is_read = count_mentions(statement, variable) != 0;
    tree call = modified_by(statement) ? unconverted(TREE_OPERAND(statement, 1)) : statement;
    bool calls_first = calls_user_code(statement);
    if (TREE_CODE(call) == CALL_EXPR &&
        count_mentions(call, variable) == count_mentions(statement, variable)) {
      calls_first = false;
      for_each_child(call, [&](tree *part) { calls_first |= calls_user_code(*part); });
    }
    if (is_read && (has_called || calls_first))
      return true;
    has_called |= calls_user_code(statement);
  }
  return has_called && contains(body, [](tree node) { return TREE_CODE(node) == GOTO_EXPR; });
}

/* Whether BODY may change VARIABLE, a static one, through a pointer that a clause has led to it. */
bool may_store_into(tree body, tree variable) {
  for (const access &each : accesses_in(body))
    if (each.indirect && each.how != use::read &&
        TYPE_MAIN_VARIANT(TREE_TYPE(each.reference)) == TYPE_MAIN_VARIANT(TREE_TYPE(variable)))
      return true;
  return false;
}

bool changes_own_object(tree body, tree self) {
  for (const access &each : accesses_in(body))
    if (each.variable == self &&
        (!each.indirect || (each.how != use::read && home_of(each.reference).variable == self)))
      return true;
  return false;
}

class offload_region {
public:
  offload_region(code &out, const marker &mark, tree body)
      : mark(mark), body(body), changed(changed_in(body)), needed(live_before(body)),
        region(out, mark),
        moves(out, mark, region.record, [&](tree variable) { return travels_alone(variable); }),
        entry(mark.at), exit(mark.at) {
  }

  void close() {
    const variable_set declared = declared_in_region(body);
    for (tree variable : variables_in(body))
      if (!declared.count(variable))
        replace(variable);
    pass_sizes(region, &body, declared);
    mend_clauses(body);
    entry.add(body);
    entry.add(exit.finish());
    region.finish(entry.finish(), moves.finish());
  }

private:
  const marker &mark;
  tree body;
  const variable_set changed, needed;
  launch region;
  offload_record moves;
  code entry, exit;

  /* Whether nothing outside the region could tell that it worked on a copy of the scalar. */
  bool may_be_copied(tree variable) const {
    if (TREE_THIS_VOLATILE(object_of(variable)) || TYPE_ATOMIC(TREE_TYPE(object_of(variable))))
      return false;
    if (is_global_var(variable) && !is_reference(variable))
      return !changed.count(variable) && !is_read_after_call(body, variable) &&
             !may_store_into(body, variable);
    return !changed.count(variable) || (is_plain_local(variable) && !is_kept(variable) &&
                                        !is_live_after(mark.directive, variable));
  }

  bool travels_alone(tree variable) const {
    return !is_global_var(variable) && !is_kept(variable) && may_be_copied(variable);
  }

  void replace(tree variable) {
    tree object = object_of(variable), type = TREE_TYPE(object);
    const char *name = name_of(variable);
    const mention said = mention_of(mark, variable);
    if (is_this_pointer(variable))
      return substitute(&body, variable, pass_self(variable, said));
    if (is_scalar(type) && !POINTER_TYPE_P(TREE_TYPE(variable)) && has_constant_value(variable))
      return substitute(&body, object, stand_in(entry, type, name, DECL_INITIAL(variable)));
    if (is_global_var(variable) && !said.is_followed && !is_reference(variable) &&
        !may_be_on_device(variable))
      return;
    if (!said.is_named && !needed.count(variable) && is_scalar(type) && travels_alone(variable))
      return substitute(&body, object,
                        stand_in(entry, type, name, build_zero_cst(TYPE_MAIN_VARIANT(type))));
    if (!said.is_named)
      add_implicit(variable, name);

    bool has_host_value = said.is_sent || !said.is_named;
    if (!has_host_value)
      suppress_warnings(variable); /* The host need never have set it. */
    if (said.is_followed && may_be_copied(variable)) {
      bool is_restrict = TYPE_RESTRICT(type) && !has_derived_pointers(variable);
      substitute(&body, object,
                 stand_in(entry, type, name, region.pass_pointer(object, name, is_restrict)));
    } else if (is_scalar(type) && !said.is_followed && has_host_value && may_be_copied(variable)) {
      suppress_warnings(variable); /* The region may well set it before every use. */
      substitute(&body, object, stand_in(entry, type, name, region.pass_value(object, name)));
    } else {
      moves.note_in_memory(variable, name, changed.count(variable));
      if (!is_global_var(variable) || is_reference(variable))
        substitute(&body, object, in_memory(variable, name));
    }
  }

  void add_implicit(tree variable, const char *name) {
    tree type = TREE_TYPE(object_of(variable));
    if (is_followed(type, nullptr)) {
      if (needed.count(variable) && !is_listed_as_private(body, variable))
        error_at(mark.at,
                 "pointer variable %qs in this offload region must be specified in an "
                 "in/out/inout/nocopy clause",
                 name);
      return;
    }
    if (!COMPLETE_TYPE_P(type))
      return error_at(mark.at, "%qs has an unknown size; name a part of it, or use %<nocopy%>",
                      name);
    if (TREE_ADDRESSABLE(type))
      warning_at(mark.at, 0, "%qs is not bitwise copyable, but is copied bit by bit", name);
    if (is_scalar(type) && travels_alone(variable))
      return moves.count_value(variable);
    /* Writing back what has not changed could undo what the host does meanwhile. */
    bool may_change = changed.count(variable) || is_global_var(variable);
    moves.add_implicit(variable, name, OFFRAMP_MAP_TO | (may_change ? OFFRAMP_MAP_FROM : 0), 0);
  }

  tree pass_self(tree self, const mention &said) {
    bool is_changed = changes_own_object(body, self);
    if (!said.is_named)
      moves.add_implicit(self, "this", OFFRAMP_MAP_TO | (is_changed ? OFFRAMP_MAP_FROM : 0), 0);
    moves.note_in_memory(self, "this", is_changed);
    return stand_in(entry, TREE_TYPE(self), "this", region.pass_this(self));
  }

  /* OpenMP can privatise only a variable, and a scalar is faster as one. */
  bool needs_local(tree variable) const {
    if (is_privatised(body, variable))
      return true;
    tree object = object_of(variable);
    const std::vector<access> all = accesses_in(body);
    return is_scalar(TREE_TYPE(object)) && !TREE_THIS_VOLATILE(object) &&
           !TYPE_ATOMIC(TREE_TYPE(object)) && !is_reference(variable) &&
           std::none_of(all.begin(), all.end(), [&](const access &each) {
             return each.variable == variable && each.how == use::address && !each.indirect;
           });
  }

  tree in_memory(tree variable, const char *name) {
    tree object = object_of(variable), type = TREE_TYPE(object);
    tree instance = refer_to(entry, type, region.pass_object(object, name), name);
    if (!needs_local(variable))
      return instance;
    tree copy = stand_in(entry, type, name);
    if (int_size_in_bytes(type) < 0)
      entry.add(build1_loc(mark.at, DECL_EXPR, void_type_node, copy));
    copy_object(entry, copy, instance);
    if (changed.count(variable) && !TYPE_READONLY(type))
      copy_object(exit, instance, copy);
    return copy;
  }
};

} // namespace

tree lower_offload(const marker &mark) {
  code out(mark.at);
  if (mark.body) {
    context = {};
    tree body = mark.body;
    localise_members(&body);
    lower_directives(&body);
    offload_region(out, mark, body).close();
    context = {};
    return out.finish();
  }
  directive_record record(out, mark);
  offload_record moves(out, mark, record, [](tree variable) {
    return !is_global_var(variable) && !is_kept(variable);
  });
  out.add(call_runtime(mark.at, "offramp_offload", void_type_node,
                       {null_pointer_node, null_pointer_node, moves.finish()}));
  return out.finish();
}

} // namespace offramp
