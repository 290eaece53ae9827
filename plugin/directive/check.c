/* Checks a directive's clauses against each other, and applies `device_type`.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/parser.h"

#include <string.h>

typedef IR_VEC(struct dir_clause *) clause_list;

/* The clauses that follow one `device_type`, or that precede them all. */
struct group {
  const struct dir_clause *header;
  unsigned devices;
  clause_list clauses;
};
typedef IR_VEC(struct group *) group_list;

static bool is_level(enum dir_clause_kind kind) {
  return kind == DIR_CLAUSE_GANG || kind == DIR_CLAUSE_WORKER || kind == DIR_CLAUSE_VECTOR;
}

static bool is_promise(enum dir_clause_kind kind) {
  return kind == DIR_CLAUSE_SEQ || kind == DIR_CLAUSE_INDEPENDENT || kind == DIR_CLAUSE_AUTO;
}

static bool is_default(enum dir_clause_kind kind) {
  return kind == DIR_CLAUSE_DEFAULT_NONE || kind == DIR_CLAUSE_DEFAULT_PRESENT;
}

static bool is_queue(enum dir_clause_kind kind) {
  return kind == DIR_CLAUSE_ASYNC || kind == DIR_CLAUSE_WAIT;
}

static bool may_repeat(const struct dir_clause *clause) {
  return clause->variables.count > 0 || clause->kind == DIR_CLAUSE_WAIT ||
         clause->kind == DIR_CLAUSE_HINT;
}

static bool may_depend_on_device(enum dir_clause_kind kind) {
  return is_queue(kind) || is_level(kind) || is_promise(kind) || kind == DIR_CLAUSE_NUM_GANGS ||
         kind == DIR_CLAUSE_NUM_WORKERS || kind == DIR_CLAUSE_VECTOR_LENGTH ||
         kind == DIR_CLAUSE_COLLAPSE || kind == DIR_CLAUSE_TILE || kind == DIR_CLAUSE_BIND;
}

/* Whether a directive can have only one of A and B. */
static bool exclude(const struct directive *directive, enum dir_clause_kind a,
                    enum dir_clause_kind b) {
  if (a == b || (is_promise(a) && is_promise(b)) || (is_default(a) && is_default(b)))
    return true;
  if (is_level(a) && is_level(b))
    return directive->construct == DIR_ROUTINE;
  if (is_level(a) || is_level(b))
    return a == DIR_CLAUSE_SEQ || b == DIR_CLAUSE_SEQ;
  /* `atomic update capture` is an old spelling of `atomic capture`. */
  return directive->construct == DIR_ATOMIC && (a != DIR_CLAUSE_UPDATE || b != DIR_CLAUSE_CAPTURE);
}

static void add_to_group(struct dir_parser *parser, struct group *group,
                         struct dir_clause *clause) {
  if (group->header && !may_depend_on_device(clause->kind))
    dir_error(parser, clause->at, "'%s' must come before 'device_type'", clause->name);
  if (!may_repeat(clause))
    IR_EACH (earlier, group->clauses) {
      if (!exclude(parser->result.directive, earlier->kind, clause->kind))
        continue;
      if (earlier->kind == clause->kind || is_default(clause->kind))
        dir_error(parser, clause->at, "more than one '%s' clause", clause->name);
      else
        dir_error(parser, clause->at, "'%s' conflicts with '%s'", clause->name, earlier->name);
    }
  IR_PUSH(group->clauses, clause);
}

static group_list make_groups(struct dir_parser *parser) {
  const struct directive *directive = parser->result.directive;
  group_list groups = {0};
  IR_PUSH(groups, IR_NEW(struct group));
  IR_EACH (clause, directive->clauses) {
    if (dir_failed(parser))
      break;
    if (clause->kind == DIR_CLAUSE_DEVICE_TYPE && !dir_acts_on_devices(directive)) {
      IR_PUSH(groups, IR_NEW(struct group));
      groups.items[groups.count - 1]->header = clause;
    } else {
      add_to_group(parser, groups.items[groups.count - 1], clause);
    }
  }
  return groups;
}

/* `device_type(*)` stands for the devices that no other group names. */
static void assign_devices(struct dir_parser *parser, group_list groups) {
  unsigned named = 0;
  struct group *others = NULL;
  IR_EACH (group, groups) {
    if (!group->header)
      continue;
    bool is_star = group->header->devices == DIR_DEVICE_ALL;
    if (is_star ? others != NULL : (named & group->header->devices) != 0)
      dir_error(parser, group->header->at, "an earlier 'device_type' names the same device");
    if (is_star)
      others = group;
    else
      named |= group->devices = group->header->devices;
  }
  if (others)
    others->devices = DIR_DEVICE_ALL & ~named;
}

/* The devices whose own clauses take the place of CLAUSE. */
static unsigned overriding_devices(const struct directive *directive, group_list groups,
                                   const struct dir_clause *clause) {
  unsigned devices = 0;
  IR_EACH (group, groups)
    if (group->devices)
      IR_EACH (other, group->clauses)
        if (exclude(directive, other->kind, clause->kind))
          devices |= group->devices;
  return devices;
}

static void select_clauses(struct directive *directive, group_list groups) {
  directive->clauses.count = 0;
  IR_EACH (group, groups)
    IR_EACH (clause, group->clauses) {
      if (group->header)
        clause->devices = group->devices;
      else if (may_depend_on_device(clause->kind))
        clause->devices &= ~overriding_devices(directive, groups, clause);
      unsigned wanted = may_depend_on_device(clause->kind) && !is_queue(clause->kind)
                            ? DIR_DEVICE_NVIDIA
                            : DIR_DEVICE_ALL;
      if (clause->devices & wanted)
        IR_PUSH(directive->clauses, clause);
    }
}

static bool makes_private_copies(const struct dir_clause *clause) {
  return clause->kind == DIR_CLAUSE_PRIVATE || clause->kind == DIR_CLAUSE_FIRSTPRIVATE ||
         clause->kind == DIR_CLAUSE_REDUCTION;
}

/* Whether A and B would start one variable's copies in different ways.  On a combined construct
   `firstprivate` belongs to the region and the other two to the loop. */
static bool disagree(const struct directive *directive, const struct dir_clause *a,
                     const struct dir_clause *b) {
  if (a->kind == b->kind)
    return a->reduction != b->reduction;
  return !directive->has_loop ||
         (a->kind != DIR_CLAUSE_FIRSTPRIVATE && b->kind != DIR_CLAUSE_FIRSTPRIVATE);
}

static void check_disjoint(struct dir_parser *parser, const struct dir_clause *earlier,
                           const struct dir_clause *later) {
  IR_EACH (variable, later->variables)
    IR_EACH (other, earlier->variables)
      if (strcmp(variable->text, other->text) == 0)
        dir_error(parser, variable->at, "'%s' is already in a '%s' clause", variable->text,
                  earlier->name);
}

static void check_private_copies(struct dir_parser *parser) {
  const struct directive *directive = parser->result.directive;
  clause_list seen = {0};
  IR_EACH (clause, directive->clauses) {
    if (!makes_private_copies(clause))
      continue;
    IR_EACH (earlier, seen)
      if (disagree(directive, earlier, clause))
        check_disjoint(parser, earlier, clause);
    IR_PUSH(seen, clause);
  }
}

/* The clauses of which DIRECTIVE needs one and has none, or null. */
static const char *missing_clauses(const struct directive *directive) {
  bool maps = dir_find(directive, DIR_CLAUSE_MAP);
  switch (directive->construct) {
  case DIR_ENTER_DATA:
    return maps ? NULL : "'copyin', 'create' or 'attach'";
  case DIR_EXIT_DATA:
    return maps ? NULL : "'copyout', 'delete' or 'detach'";
  case DIR_UPDATE:
    return maps ? NULL : "'self', 'host' or 'device'";
  case DIR_HOST_DATA:
    return dir_find(directive, DIR_CLAUSE_USE_DEVICE) ? NULL : "'use_device'";
  case DIR_DECLARE:
    return directive->clauses.count ? NULL : "data";
  case DIR_SET:
    return directive->clauses.count > (dir_find(directive, DIR_CLAUSE_IF) ? 1 : 0)
               ? NULL
               : "'default_async', 'device_num' or 'device_type'";
  default:
    return NULL;
  }
}

void dir_check(struct dir_parser *parser) {
  struct directive *directive = parser->result.directive;
  const char *missing = missing_clauses(directive);
  if (missing)
    dir_error(parser, directive->at, "'%s' needs a %s clause", directive->name, missing);
  check_private_copies(parser);
  group_list groups = make_groups(parser);
  assign_devices(parser, groups);
  select_clauses(directive, groups);
}
