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

const char *dir_level_name(unsigned levels) {
  if (levels & IR_GANG)
    return "gang";
  if (levels & IR_WORKER)
    return "worker";
  return levels & IR_VECTOR ? "vector" : "seq";
}

bool dir_is_compute(const struct directive *directive) {
  return directive->construct <= DIR_OFFLOAD;
}

bool dir_is_offload(const struct directive *directive) {
  return directive->construct == DIR_OFFLOAD || directive->construct == DIR_TRANSFER;
}

bool dir_has_statement(const struct directive *directive) {
  return directive->construct <= DIR_HOST_DATA;
}

bool dir_acts_on_devices(const struct directive *directive) {
  return directive->construct >= DIR_INIT && directive->construct <= DIR_SET;
}

static void restate_as_hint(const struct directive *directive, struct dir_clause *clause) {
  switch (clause->kind) {
  case DIR_CLAUSE_MAP:
  case DIR_CLAUSE_USE_DEVICE:
  case DIR_CLAUSE_DEVICEPTR:
  case DIR_CLAUSE_LINK:
    /* Other files, or the runtime library, may still have made a copy on the device. */
    if (directive->construct == DIR_UPDATE || directive->construct == DIR_HOST_DATA) {
      clause->map_flags |= OFFRAMP_MAP_IF_PRESENT;
      return;
    }
    if (clause->kind != DIR_CLAUSE_MAP ||
        (clause->map_flags & ~(OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM)))
      clause->map_flags = OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM;
    clause->hint = IR_HINT_BLOCKS;
    break;
  case DIR_CLAUSE_TILE:
    clause->hint = IR_HINT_TILE;
    break;
  case DIR_CLAUSE_NUM_GANGS:
  case DIR_CLAUSE_DEFAULT_PRESENT:
    clause->hint = IR_HINT_OTHER;
    break;
  default:
    return;
  }
  clause->kind = DIR_CLAUSE_HINT;
}

void dir_work_in_place(struct directive *directive) {
  directive->in_place = true;
  IR_EACH (clause, directive->clauses)
    restate_as_hint(directive, clause);
}
