/* The data clauses that are in sight of a directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/scope.h"

#include "gcc/lower/data-clause.h"
#include "gcc/plugin.h"

namespace offramp {
namespace {

const data_scope *open_scope;
std::map<tree, data_attribute> declared;

data_attribute attribute_in(const marker &mark, const dir_clause *clause, tree variable) {
  data_attribute found = data_attribute::none;
  IR_EACH (item, clause->variables) {
    if (named_variable(base_object(mark, item)) != variable)
      continue;
    if (clause->kind == DIR_CLAUSE_DEVICEPTR)
      return data_attribute::deviceptr;
    found = std::max(found, names_target(mark, clause, item) ? data_attribute::target_mapped
                                                             : data_attribute::mapped);
  }
  return found;
}

data_attribute attribute_in(const marker &mark, tree variable) {
  data_attribute found = data_attribute::none;
  IR_EACH (clause, mark.directive->clauses)
    if (clause->kind == DIR_CLAUSE_MAP || clause->kind == DIR_CLAUSE_DEVICEPTR)
      found = std::max(found, attribute_in(mark, clause, variable));
  return found;
}

const dir_clause *default_in(const marker &mark) {
  const dir_clause *none = dir_find(mark.directive, DIR_CLAUSE_DEFAULT_NONE);
  return none ? none : dir_find(mark.directive, DIR_CLAUSE_DEFAULT_PRESENT);
}

} // namespace

data_scope::data_scope(const marker &mark, std::vector<section> sections)
    : mark(mark), sections(std::move(sections)), outer(open_scope) {
  open_scope = this;
}

data_scope::~data_scope() {
  open_scope = outer;
}

data_attribute visible_attribute(const marker &mark, tree variable) {
  data_attribute found = attribute_in(mark, variable);
  for (const data_scope *scope = open_scope; scope && found == data_attribute::none;
       scope = scope->outer) {
    const std::vector<tree> &pointers = scope->device_pointers;
    bool is_listed = std::find(pointers.begin(), pointers.end(), variable) != pointers.end();
    found = is_listed ? data_attribute::deviceptr : attribute_in(scope->mark, variable);
  }
  if (found == data_attribute::none && is_declared_on_device(variable))
    return declared[variable];
  return found;
}

const dir_clause *visible_default(const marker &mark) {
  const dir_clause *found = default_in(mark);
  for (const data_scope *scope = open_scope; scope && !found; scope = scope->outer)
    found = default_in(scope->mark);
  return found;
}

std::vector<marker> enclosing_constructs() {
  std::vector<marker> marks;
  for (const data_scope *scope = open_scope; scope; scope = scope->outer)
    marks.push_back(scope->mark);
  return marks;
}

const section *enclosing_section(tree variable, bool is_target, bool *is_evaluated) {
  for (const data_scope *scope = open_scope; scope; scope = scope->outer)
    for (const section &data : scope->sections)
      if (covers(data, variable, is_target)) {
        *is_evaluated = !dir_find(scope->mark.directive, DIR_CLAUSE_IF);
        return &data;
      }
  return nullptr;
}

void declare_attribute(tree variable, data_attribute attribute) {
  declared[keep_alive(variable)] = attribute;
}

bool is_declared_on_device(tree variable) {
  return declared.count(variable) != 0;
}

} // namespace offramp
