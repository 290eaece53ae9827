/* Questions about a Directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/directive.h"

const struct dir_clause *dir_find(const struct directive *directive, enum dir_clause_kind kind) {
  IR_EACH (clause, directive->clauses)
    if (clause->kind == kind)
      return clause;
  return NULL;
}

unsigned dir_levels(const struct directive *directive) {
  return (dir_find(directive, DIR_CLAUSE_GANG) ? IR_GANG : 0) |
         (dir_find(directive, DIR_CLAUSE_WORKER) ? IR_WORKER : 0) |
         (dir_find(directive, DIR_CLAUSE_VECTOR) ? IR_VECTOR : 0);
}

bool dir_is_compute(const struct directive *directive) {
  return directive->construct <= DIR_SERIAL;
}

bool dir_has_statement(const struct directive *directive) {
  return directive->construct <= DIR_HOST_DATA;
}

bool dir_acts_on_devices(const struct directive *directive) {
  return directive->construct >= DIR_INIT && directive->construct <= DIR_SET;
}
