/* The grammar of OpenACC 3.3 for C and C++, with the looser forms that nvc accepts.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/grammar.h"

#include <string.h>
#include <strings.h>

/* ---- Arguments ---- */

void dir_read_variables(struct dir_parser *parser, const struct clause_rule *rule,
                        struct dir_clause *clause, struct dir_span span) {
  /* `readonly` is a promise that analysis finds out for itself. */
  if (rule->label && dir_take_label(parser, &span, rule->label) && strcmp(rule->label, "zero") == 0)
    clause->map_flags |= OFFRAMP_MAP_ZERO;
  if (dir_is_word(parser, span.first) && dir_is(parser, span.first + 1, ":"))
    dir_error(parser, dir_place(parser, span.first), "'%s' is not a modifier of '%s'",
              dir_text(parser, span.first), clause->name);
  if (parser->result.directive->in_place && clause->kind == DIR_CLAUSE_MAP)
    dir_block_list(parser, clause, span);
  else
    dir_variable_list(parser, clause, span);
}

static void read_reduction(struct dir_parser *parser, const struct clause_rule *rule,
                           struct dir_clause *clause, struct dir_span span) {
  static const struct {
    const char *text;
    enum ir_reduction_op op;
  } operators[] = {
      {"+", IR_REDUCE_ADD},   {"*", IR_REDUCE_MUL},          {"max", IR_REDUCE_MAX},
      {"min", IR_REDUCE_MIN}, {"&", IR_REDUCE_AND},          {"|", IR_REDUCE_OR},
      {"^", IR_REDUCE_XOR},   {"&&", IR_REDUCE_LOGICAL_AND}, {"||", IR_REDUCE_LOGICAL_OR},
      {"-", IR_REDUCE_ADD},
  };
  for (size_t i = 0; i < DIR_COUNT(operators); i++)
    if (dir_take(parser, &span, operators[i].text)) {
      clause->reduction = operators[i].op;
      if (!dir_take(parser, &span, ":"))
        dir_expected(parser, span.first, "':'");
      dir_read_variables(parser, rule, clause, span);
      return;
    }
  dir_expected(parser, span.first, "one of the operators + * max min & | ^ && ||");
}

static void read_condition(struct dir_parser *parser, const struct clause_rule *rule,
                           struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  IR_PUSH(clause->values, dir_expression(parser, DIR_FORM_CONDITION, span));
}

void dir_read_value(struct dir_parser *parser, const struct clause_rule *rule,
                    struct dir_clause *clause, struct dir_span span) {
  if (rule->label && dir_take_label(parser, &span, rule->label))
    clause->force = clause->kind == DIR_CLAUSE_COLLAPSE;
  IR_PUSH(clause->values, dir_expression(parser, DIR_FORM_VALUE, span));
}

/* An expression, or `*` to leave the choice to the compiler. */
static dir_operand read_size(struct dir_parser *parser, struct dir_span span) {
  if (span.end == span.first + 1 && dir_is(parser, span.first, "*"))
    return 0;
  return dir_expression(parser, DIR_FORM_VALUE, span);
}

static dir_spans split_at_most(struct dir_parser *parser, const struct dir_clause *clause,
                               struct dir_span span, size_t limit) {
  dir_spans parts = dir_split(parser, span);
  if (parts.count > limit)
    dir_error(parser, dir_place(parser, parts.items[limit].first),
              "'%s' takes at most %zu arguments", clause->name, limit);
  return parts;
}

static void read_num_gangs(struct dir_parser *parser, const struct clause_rule *rule,
                           struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = split_at_most(parser, clause, span, DIR_GANG_DIMENSIONS);
  for (size_t i = 0; i < parts.count; i++)
    dir_read_value(parser, rule, clause, parts.items[i]);
}

void dir_read_tile(struct dir_parser *parser, const struct clause_rule *rule,
                   struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  dir_spans parts = split_at_most(parser, clause, span, DIR_MAX_LOOPS);
  for (size_t i = 0; i < parts.count; i++)
    IR_PUSH(clause->values, read_size(parser, parts.items[i]));
}

static void read_gang(struct dir_parser *parser, const struct clause_rule *rule,
                      struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  bool has_static = false;
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_span part = parts.items[i];
    const char *repeated = NULL;
    if (dir_take_label(parser, &part, "static")) {
      repeated = has_static ? "static" : NULL;
      has_static = true;
      clause->chunk = read_size(parser, part);
    } else if (dir_take_label(parser, &part, "dim")) {
      repeated = clause->dimension ? "dim" : NULL;
      clause->dimension = dir_expression(parser, DIR_FORM_VALUE, part);
    } else {
      repeated = clause->values.count ? "num" : NULL;
      dir_read_value(parser, rule, clause, part);
    }
    if (repeated)
      dir_error(parser, dir_place(parser, parts.items[i].first),
                "'gang' has more than one '%s' argument", repeated);
  }
}

static void read_routine_gang(struct dir_parser *parser, const struct clause_rule *rule,
                              struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  if (!dir_take_label(parser, &span, "dim"))
    dir_expected(parser, span.first, "'dim:'");
  clause->dimension = dir_expression(parser, DIR_FORM_VALUE, span);
}

static void read_wait(struct dir_parser *parser, const struct clause_rule *rule,
                      struct dir_clause *clause, struct dir_span span) {
  if (dir_take_label(parser, &span, "devnum")) {
    size_t colon = dir_find_separator(parser, span, ":");
    clause->device_number =
        dir_expression(parser, DIR_FORM_VALUE, (struct dir_span){span.first, colon});
    span.first = colon;
    if (!dir_take(parser, &span, ":"))
      return;
  }
  dir_take_label(parser, &span, "queues");
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count; i++)
    dir_read_value(parser, rule, clause, parts.items[i]);
}

static void read_default(struct dir_parser *parser, const struct clause_rule *rule,
                         struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  if (dir_take(parser, &span, "present"))
    clause->kind = DIR_CLAUSE_DEFAULT_PRESENT;
  else if (!dir_take(parser, &span, "none"))
    dir_expected(parser, span.first, "'none' or 'present'");
  if (!dir_is_empty(span))
    dir_expected(parser, span.first, "')'");
}

static void read_bind(struct dir_parser *parser, const struct clause_rule *rule,
                      struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  const char *text = dir_text(parser, span.first);
  clause->symbol_is_string = span.end == span.first + 1 && text[0] == '"' &&
                             parser->source->tokens[span.first].kind == DIR_TOKEN_STRING;
  clause->symbol = clause->symbol_is_string ? ir_format("%.*s", (int)strlen(text) - 2, text + 1)
                                            : dir_qualified_name(parser, span);
}

static const struct {
  const char *name;
  unsigned devices;
} device_names[] = {
    {"*", DIR_DEVICE_ALL},
    {"default", DIR_DEVICE_ALL},
    {"host", DIR_DEVICE_HOST},
    {"multicore", DIR_DEVICE_MULTICORE},
    {"emulator", DIR_DEVICE_EMULATOR},
    {"nvidia", DIR_DEVICE_NVIDIA},
    {"opencl", DIR_DEVICE_OPENCL},
    {"radeon", DIR_DEVICE_OPENCL},
};

/* Clauses may be meant for another compiler's device, but no directive can act on one. */
static unsigned devices_named(struct dir_parser *parser, size_t index, bool must_be_known) {
  static const char prefix[] = "acc_device_";
  struct dir_guess guess = {.wrong = dir_text(parser, index)};
  if (strncmp(guess.wrong, prefix, strlen(prefix)) == 0)
    guess.wrong += strlen(prefix);
  for (size_t i = 0; i < DIR_COUNT(device_names); i++) {
    if (strcasecmp(guess.wrong, device_names[i].name) == 0)
      return device_names[i].devices;
    dir_consider(&guess, device_names[i].name);
  }
  if (must_be_known || guess.best)
    dir_error(parser, dir_place(parser, index), "unknown device type '%s'%s",
              dir_text(parser, index), dir_suggestion(&guess));
  return 0;
}

static void read_device_types(struct dir_parser *parser, const struct clause_rule *rule,
                              struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  const struct directive *directive = parser->result.directive;
  dir_spans parts = dir_split(parser, span);
  clause->devices = 0;
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_span part = parts.items[i];
    if (dir_is_empty(part) || !(dir_is_word(parser, part.first) || dir_is(parser, part.first, "*")))
      dir_expected(parser, part.first, "a device type");
    else if (part.end > part.first + 1)
      dir_expected(parser, part.first + 1, "',' or ')'");
    else if (i > 0 && directive->construct == DIR_SET)
      dir_error(parser, dir_place(parser, part.first), "'set' takes one device type");
    clause->devices |= devices_named(parser, part.first, dir_acts_on_devices(directive));
  }
}

/* ---- Tables ---- */

/* With the two spellings of OpenACC 1.0 and 2.0. */
#define MAP_OR_PRESENT(name, ...)                                                                  \
  MAP(name, __VA_ARGS__), MAP("p" name, __VA_ARGS__), MAP("present_or_" name, __VA_ARGS__)

static const struct clause_rule clause_rules[] = {
    MAP_OR_PRESENT("copy", REGION | DECLARE, TO | FROM, NULL),
    MAP_OR_PRESENT("copyin", REGION | DECLARE | ENTER, TO, "readonly"),
    MAP_OR_PRESENT("copyout", REGION | DECLARE | EXIT, FROM, "zero"),
    MAP_OR_PRESENT("create", REGION | DECLARE | ENTER, 0, "zero"),
    MAP("present", REGION | DECLARE, PRESENT, NULL),
    MAP("no_create", REGION, OFFRAMP_MAP_IF_PRESENT, NULL),
    MAP("attach", REGION | ENTER, OFFRAMP_MAP_POINTER_ONLY, NULL),
    MAP("detach", EXIT, OFFRAMP_MAP_POINTER_ONLY, NULL),
    MAP("delete", EXIT, 0, NULL),
    MAP("local", KERNELS | DATA | DECLARE, 0, NULL),
    MAP("device_resident", DECLARE, 0, NULL),
    MAP("self", UPDATE, FROM, NULL),
    MAP("host", UPDATE, FROM, NULL),
    MAP("device", UPDATE, TO, NULL),
    NEEDS("deviceptr", REGION | DECLARE, DEVICEPTR, dir_read_variables, NULL),
    NEEDS("use_device", HOST_DATA, USE_DEVICE, dir_read_variables, NULL),
    NEEDS("link", DECLARE, LINK, dir_read_variables, NULL),
    NEEDS("private", PARALLEL | SERIAL | LOOP, PRIVATE, dir_read_variables, NULL),
    NEEDS("firstprivate", PARALLEL | SERIAL, FIRSTPRIVATE, dir_read_variables, NULL),
    NEEDS("reduction", PARALLEL | SERIAL | LOOP, REDUCTION, read_reduction, NULL),
    NEEDS("default", REGION, DEFAULT_NONE, read_default, NULL),
    NEEDS("if", QUEUED | HOST_DATA | WAIT | DEVICE, IF, read_condition, NULL),
    MAY_HAVE("self", COMPUTE, SELF, read_condition, NULL),
    MAY_HAVE("async", QUEUED | WAIT, ASYNC, dir_read_value, NULL),
    MAY_HAVE("wait", QUEUED, WAIT, read_wait, NULL),
    NEEDS("num_gangs", PARALLEL | KERNELS, NUM_GANGS, read_num_gangs, NULL),
    NEEDS("num_workers", PARALLEL | KERNELS, NUM_WORKERS, dir_read_value, NULL),
    NEEDS("vector_length", PARALLEL | KERNELS, VECTOR_LENGTH, dir_read_value, NULL),
    MAY_HAVE("gang", LOOP, GANG, read_gang, "num"),
    MAY_HAVE("worker", LOOP, WORKER, dir_read_value, "num"),
    MAY_HAVE("vector", LOOP, VECTOR, dir_read_value, "length"),
    NEEDS("collapse", LOOP, COLLAPSE, dir_read_value, "force"),
    NEEDS("tile", LOOP, TILE, dir_read_tile, NULL),
    BARE("seq", LOOP | ROUTINE, SEQ),
    BARE("independent", LOOP, INDEPENDENT),
    BARE("auto", LOOP, AUTO),
    BARE("finalize", EXIT, FINALIZE),
    BARE("if_present", UPDATE | HOST_DATA, IF_PRESENT),
    BARE("read", ATOMIC, READ),
    BARE("write", ATOMIC, WRITE),
    BARE("update", ATOMIC, UPDATE),
    BARE("capture", ATOMIC, CAPTURE),
    MAY_HAVE("gang", ROUTINE, GANG, read_routine_gang, NULL),
    BARE("worker", ROUTINE, WORKER),
    BARE("vector", ROUTINE, VECTOR),
    BARE("nohost", ROUTINE, NOHOST),
    NEEDS("bind", ROUTINE, BIND, read_bind, NULL),
    NEEDS("device_num", DEVICE, DEVICE_NUM, dir_read_value, NULL),
    NEEDS("default_async", SET, DEFAULT_ASYNC, dir_read_value, NULL),
    NEEDS("device_type", REGION | LOOP | UPDATE | ROUTINE | DEVICE, DEVICE_TYPE, read_device_types,
          NULL),
    NEEDS("dtype", REGION | LOOP | UPDATE | ROUTINE | DEVICE, DEVICE_TYPE, read_device_types, NULL),
};

static const struct clause_rule wait_list = MAY_HAVE("wait", 0, WAIT, read_wait, NULL);
static const struct clause_rule cache_list =
    NEEDS("cache", 0, CACHE, dir_read_variables, "readonly");

static const struct directive_rule directive_rules[] = {
    {"parallel", NULL, DIR_PARALLEL, NULL},
    {"kernels", NULL, DIR_KERNELS, NULL},
    {"serial", NULL, DIR_SERIAL, NULL},
    {"loop", NULL, DIR_LOOP, NULL},
    {"atomic", NULL, DIR_ATOMIC, NULL},
    {"data", NULL, DIR_DATA, NULL},
    {"host_data", NULL, DIR_HOST_DATA, NULL},
    {"cache", NULL, DIR_CACHE, &cache_list},
    {"enter", "data", DIR_ENTER_DATA, NULL},
    {"exit", "data", DIR_EXIT_DATA, NULL},
    {"update", NULL, DIR_UPDATE, NULL},
    {"wait", NULL, DIR_WAIT, &wait_list},
    {"init", NULL, DIR_INIT, NULL},
    {"shutdown", NULL, DIR_SHUTDOWN, NULL},
    {"set", NULL, DIR_SET, NULL},
    {"declare", NULL, DIR_DECLARE, NULL},
    {"routine", NULL, DIR_ROUTINE, NULL},
};

const struct grammar dir_openacc = GRAMMAR(directive_rules, clause_rules);
