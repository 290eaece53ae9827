/* What later stages rely on in a directive that the parser accepted.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_TEST_ACCEPTED_H
#define OFFRAMP_TEST_ACCEPTED_H

#include "directive/parse.h"

#include <assert.h>
#include <string.h>

static void check_operand(const struct dir_result *result, dir_operand operand) {
  assert(operand <= result->operands.count);
}

static void check_balanced(const struct dir_source *source, struct dir_span span) {
  assert(span.first < span.end && span.end <= source->count);
  int depth = 0;
  for (size_t i = span.first; i < span.end; i++) {
    depth +=
        !!strchr("([{", source->tokens[i].text[0]) - !!strchr(")]}", source->tokens[i].text[0]);
    assert(depth >= 0);
  }
  assert(depth == 0);
}

static void check_accepted(const struct dir_source *source, const struct dir_result *result) {
  for (size_t i = 0; i < result->operands.count; i++)
    check_balanced(source, result->operands.items[i].tokens);
  IR_EACH (clause, result->directive->clauses) {
    assert(clause->devices != 0);
    assert(clause->kind > DIR_CLAUSE_LINK || clause->variables.count > 0);
    for (size_t i = 0; i < clause->values.count; i++) {
      assert(clause->values.items[i] || clause->kind == DIR_CLAUSE_TILE ||
             clause->hint == IR_HINT_TILE);
      check_operand(result, clause->values.items[i]);
    }
    IR_EACH (variable, clause->variables) {
      assert(variable->base && variable->text[0]);
      check_operand(result, variable->base);
      IR_EACH (subscript, variable->subscripts) {
        assert(!subscript->is_index || subscript->lower);
        check_operand(result, subscript->lower);
        check_operand(result, subscript->length);
      }
    }
  }
}

#endif
