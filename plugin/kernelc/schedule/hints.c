/* What the rewrites that follow hints have in common.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/hints.h"

#include <string.h>

const struct ir_argument *hinted_argument(const struct ir_region *region,
                                          const struct ir_hint *hint) {
  IR_EACH (argument, region->arguments)
    if (hint->name && argument->var->name && strcmp(argument->var->name, hint->name) == 0)
      return argument;
  return NULL;
}

void note_outcome(const struct driver *driver, struct ir_hint *hint, const char *place,
                  const char *reason) {
  struct ir_outcome *outcome = &hint->outcomes[driver->target->id];
  if (!outcome->place && (place || !outcome->reason))
    *outcome = (struct ir_outcome){place, reason};
}

struct ir_expr *unchanged_if(struct guard *guard, const struct access *load) {
  struct ir_expr *test = ir_int(IR_BOOL, 1);
  struct ir_set tested = {0};
  IR_EACH (write, accesses_in(guard->scope->stmt->body)) {
    if (load->memory->read_only || !write->writes || !may_alias(guard->region, load, write) ||
        (write->base && ir_set_has(tested, write->base)))
      continue;
    struct ir_expr *apart = bases_apart_if(guard, load->base, write->base);
    if (!apart)
      return NULL;
    ir_set_add(&tested, write->base);
    test = also(test, apart);
  }
  return load->memory->is_volatile ? NULL : test;
}
