/* Decides how each outer variable reaches a compute region.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/outer.h"

#include "gcc/lower/scope.h"
#include "gcc/outline/access.h"
#include "gcc/outline/liveness.h"
#include "gcc/outline/region-context.h"
#include "gcc/outline/survey.h"
#include "gcc/remarks/remarks.h"
#include "gcc/remarks/shape.h"
#include "gcc/trees/front-end.h"

namespace offramp {

/* A closure of more bytes than this is mapped whole, since kernels take few parameters. */
static const int64_t max_closure_bytes = 1024;

/* What the compiler or a library owns is no data of the user's.  Nor need a table of constants be
   passed, and GCC can fold what it reads there.  Lifting finds these as it does a callee's. */
static bool stays_global(tree variable) {
  if (!is_global_var(variable))
    return false;
  return DECL_ARTIFICIAL(variable) ||
         (DECL_EXTERNAL(variable) && DECL_IN_SYSTEM_HEADER(variable) &&
          !has_constant_value(variable)) ||
         (has_constant_value(variable) && !is_scalar(TREE_TYPE(variable)) &&
          !is_reference(variable));
}

static tree pass_bits(launch &region, tree object, const char *name) {
  tree variable = named_variable(object);
  bool on_device =
      variable && visible_attribute(region.mark, variable) == data_attribute::deviceptr;
  if (!is_data_pointer(TREE_TYPE(object)))
    return region.pass_value(object, name);
  bool is_restrict =
      TYPE_RESTRICT(TREE_TYPE(object)) && variable && !has_derived_pointers(variable);
  return on_device ? region.pass_device_pointer(object, name, is_restrict)
                   : region.pass_pointer(object, name, is_restrict);
}

tree pass_scalar(launch &region, code &scope, tree object, const char *name) {
  return stand_in(scope, TREE_TYPE(object), name, pass_bits(region, object, name));
}

/* Whether a TYPE, captured by a lambda, is made of scalars that can be passed one by one. */
static bool can_scatter(tree type) {
  if (TREE_CODE(type) != RECORD_TYPE)
    return is_scalar(type) || TREE_CODE(type) == REFERENCE_TYPE;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (TREE_CODE(field) == FIELD_DECL &&
        (DECL_BIT_FIELD_TYPE(field) || !can_scatter(TREE_TYPE(field))))
      return false;
  return int_size_in_bytes(type) <= max_closure_bytes;
}

static tree member(tree object, tree field) {
  return build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE);
}

static variable_set counters_in(tree body) {
  variable_set counters = context.counters;
  visit(body, [&](tree node) {
    if (TREE_CODE(node) == FOR_STMT)
      for (tree counter : counters_of(node))
        if (tree variable = named_variable(counter))
          counters.insert(variable);
    return true;
  });
  return counters;
}

bool openmp_names(tree node, tree variable) {
  if (TREE_CODE(node) == OMP_CLAUSE)
    return omp_clause_num_ops[OMP_CLAUSE_CODE(node)] && OMP_CLAUSE_OPERAND(node, 0) == variable;
  return TREE_CODE(node) >= OMP_FOR && TREE_CODE(node) <= OACC_LOOP &&
         changed_in(OMP_FOR_INIT(node)).count(variable);
}

/* GCC would pass the stride of a variable-length array as one more opaque number.  Written out, it
   is a product of extents, which may be constants.  Those of `const` variables are not saved. */
static void spell_out_stride(tree element, const variable_set &declared,
                             const std::function<tree(tree)> &passed_size) {
  tree bytes = TYPE_SIZE_UNIT(TREE_TYPE(element));
  const auto is_inner = [&](tree part) {
    return TREE_CODE(part) == SAVE_EXPR ? !is_outer_size(part)
                                        : DECL_P(part) && declared.count(part);
  };
  if (!bytes || !named_size(bytes) || CONSTANT_CLASS_P(bytes) || contains(bytes, is_inner))
    return;
  rewrite(&bytes, [&](tree part) {
    return is_outer_size(part) || is_variable(part) ? passed_size(part) : NULL_TREE;
  });
  TREE_OPERAND(element, 3) =
      size_binop(EXACT_DIV_EXPR, bytes, size_int(TYPE_ALIGN_UNIT(TREE_TYPE(element))));
}

void pass_sizes(launch &region, tree *body, const variable_set &declared) {
  std::map<tree, tree> passed_sizes;
  const auto passed_size = [&](tree size) {
    tree &passed = passed_sizes[size];
    return passed ? passed : passed = region.pass_size(size);
  };
  visit(*body, [&](tree node) {
    if (TREE_CODE(node) == ARRAY_REF && !TREE_OPERAND(node, 3))
      spell_out_stride(node, declared, passed_size);
    return true;
  });
  rewrite(body, [&](tree node) { return is_outer_size(node) ? passed_size(node) : NULL_TREE; });
}

namespace {

class closing {
public:
  closing(launch &region, tree body)
      : region(region), mark(region.mark), body(body), entry(mark.at), exit(mark.at),
        changed(changed_in(body)), needed(live_before(body)), counters(counters_in(body)),
        calls(calls_user_code(body)) {
  }

  tree close() {
    variable_set declared = declared_in(body);
    for (tree variable : variables_in(body))
      if (!declared.count(variable) && !region.is_carrier(variable))
        replace(variable);
    pass_sizes(region, &body, declared);
    if (!firstprivates.empty())
      remark(IR_REMARK_INFO, mark.at, "Generating implicit firstprivate(%s)", &firstprivates[1]);
    if (!privates.empty())
      remark(IR_REMARK_INFO, mark.at, "Generating implicit private(%s)", &privates[1]);
    entry.add(body);
    entry.add(exit.finish());
    return entry.finish();
  }

private:
  launch &region;
  const marker &mark;
  tree body;
  code entry, exit;
  const variable_set changed, needed, counters;
  const bool calls;
  std::string firstprivates, privates; /* each name follows a comma */

  void replace(tree variable) {
    data_attribute attribute = visible_attribute(mark, variable);
    if (attribute == data_attribute::none && stays_global(variable))
      return;
    tree object = object_of(variable), inside = replacement(variable, object, attribute);
    if (is_variable(inside) ||
        !contains(body, [&](tree node) { return openmp_names(node, variable); }))
      return substitute(&body, object, inside);
    error_at(mark.at, "an OpenMP directive inside %qs cannot name %qE, which is in device memory",
             mark.directive->name, DECL_NAME(variable));
    body = build_empty_stmt(mark.at);
  }

  tree replacement(tree variable, tree object, data_attribute attribute) {
    const char *name = name_of(variable);
    tree type = TREE_TYPE(object);
    if (is_scalar(type) && !POINTER_TYPE_P(TREE_TYPE(variable)) && has_constant_value(variable))
      return stand_in(entry, type, name, DECL_INITIAL(variable));
    if (is_this_pointer(variable))
      return stand_in(entry, type, name, region.pass_this(variable));
    if (attribute == data_attribute::none)
      check_default(variable);
    if (is_scalar(type) && !TYPE_ATOMIC(type))
      return scalar(variable, object, name, attribute);
    if (attribute == data_attribute::none)
      return aggregate(object, name);
    return in_memory(object, name);
  }

  void check_default(tree variable) const {
    const dir_clause *clause = visible_default(mark);
    if (!clause || clause->kind != DIR_CLAUSE_DEFAULT_NONE || context.reduced.count(variable) ||
        context.counters.count(variable) || context.hinted.count(variable) || !DECL_NAME(variable))
      return;
    tree first = NULL_TREE;
    visit(body, [&](tree node) {
      if (!count_mentions(node, variable))
        return false;
      if (EXPR_HAS_LOCATION(node) && (!first || count_mentions(first, node)))
        first = node;
      return true;
    });
    error_at(first ? EXPR_LOCATION(first) : mark.at, "%qE is in no data clause",
             DECL_NAME(variable));
    inform(clause->at, "%<default(none)%> asks for one");
  }

  tree in_memory(tree object, const char *name) {
    tree type = TREE_TYPE(object);
    tree address = COMPLETE_TYPE_P(type) ? region.pass_object(object, name)
                                         : region.pass_pointer(address_of(object), name, false);
    note_reduction(object, address);
    return refer_to(entry, type, address, name);
  }

  void note_reduction(tree object, tree address) {
    for (const reduction &each : context.open_reductions)
      if (each.is_scalar && same_object(each.data.object, object))
        region.add_reduction(address, each.facts.op, TYPE_MAIN_VARIANT(TREE_TYPE(object)));
  }

  tree aggregate(tree object, const char *name) {
    tree type = TREE_TYPE(object);
    if (!is_closure_type(type) || !can_scatter(type))
      return in_memory(object, name);
    tree copy = stand_in(entry, type, name);
    scatter(copy, object, name);
    return copy;
  }

  /* Fills COPY from the captures in ORIGINAL, as if the region named each of them itself. */
  void scatter(tree copy, tree original, const char *name) {
    tree type = TREE_TYPE(original);
    if (TREE_CODE(type) == RECORD_TYPE) {
      for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL)
          continue;
        const char *field_name = name_of(field);
        /* GCC puts two underscores before the name of a capture. */
        field_name += is_closure_type(type) && starts_with(field_name, "__") ? 2 : 0;
        scatter(member(copy, field), member(original, field), field_name);
      }
    } else if (TREE_CODE(type) == REFERENCE_TYPE) {
      tree object = object_of(original);
      entry.assign(copy, address_of(is_data_pointer(TREE_TYPE(object))
                                        ? pass_scalar(region, entry, object, name)
                                        : aggregate(object, name)));
    } else if (!strcmp(name, "this")) {
      entry.assign(copy, region.pass_object(build_fold_indirect_ref(original), name));
    } else {
      entry.assign(copy, pass_bits(region, original, name));
    }
  }

  /* Of the scalars that a region changes in place, only its temporaries are private. */
  bool is_result(tree variable) const {
    if (!context.in_place || !changed.count(variable) || counters.count(variable))
      return false;
    const std::vector<access> all = accesses_in(body);
    return context.results.count(variable) || is_plain_local(variable) || needed.count(variable) ||
           std::none_of(all.begin(), all.end(), [&](const access &each) {
             return each.variable == variable && each.how != use::write;
           });
  }

  /* Whether the device's copy of a scalar that no data clause names is the variable itself. */
  bool is_copied(tree variable, tree object) const {
    if (POINTER_TYPE_P(TREE_TYPE(object)))
      return false;
    if (context.reduced.count(variable) || is_result(variable))
      return true;
    bool is_capture = DECL_HAS_VALUE_EXPR_P(variable);
    return context.construct == DIR_KERNELS || (is_reference(variable) && !is_capture) ||
           (context.construct == DIR_PARALLEL && only_accumulates(body, object));
  }

  /* Whether anything outside the region could tell that it worked on a copy. */
  bool is_observable(tree variable) const {
    return !is_plain_local(variable) || is_named_as_data(variable) ||
           (changed.count(variable) && is_live_after(mark.directive, variable));
  }

  bool can_promote(tree variable, tree object) const {
    if (is_atomic(object) || TREE_THIS_VOLATILE(object))
      return false;
    if (context.reduced.count(variable))
      return TREE_CODE(TREE_TYPE(object)) != COMPLEX_TYPE;
    return is_plain_local(variable) || context.set_in_parallel.count(variable) ||
           (is_result(variable) && !is_global_var(variable) && !is_reference(variable)) ||
           (counters.count(variable) && !calls);
  }

  tree scalar(tree variable, tree object, const char *name, data_attribute attribute) {
    if (attribute == data_attribute::mapped || is_atomic(object) ||
        (is_copied(variable, object) && is_observable(variable))) {
      tree mapped = in_memory(object, name);
      if (!can_promote(variable, object) || region.may_be_absent(variable))
        return mapped;
      tree promoted = stand_in(entry, TREE_TYPE(object), name, mapped);
      if (changed.count(variable))
        exit.assign(mapped, promoted);
      return promoted;
    }
    if (!POINTER_TYPE_P(TREE_TYPE(object)) && context.construct != DIR_KERNELS && *name &&
        !counters.count(variable))
      (needed.count(variable) ? firstprivates : privates) += std::string(",") + name;
    if (!needed.count(variable))
      return stand_in(entry, TREE_TYPE(object), name,
                      build_zero_cst(TYPE_MAIN_VARIANT(TREE_TYPE(object))));
    /* The region may well set it before every use. */
    if (changed.count(variable))
      suppress_warnings(variable);
    return pass_scalar(region, entry, object, name);
  }
};

} // namespace

tree close_over(launch &region, tree body) {
  return closing(region, body).close();
}

} // namespace offramp
