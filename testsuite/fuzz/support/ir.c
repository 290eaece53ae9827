/* For libFuzzer: any text is refused at a line, or gives a unit that can be verified and that
   reads back as it was printed.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/text.h"
#include "memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static char *printed(const struct ir_unit *unit) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  ir_print_unit(out, unit);
  fclose(out);
  return text;
}

static bool is_well_formed(const struct ir_unit *unit) {
  IR_EACH (function, unit->functions)
    if (ir_verify(function))
      return false;
  return true;
}

static void check_round_trip(const struct ir_unit *unit) {
  const char *error = NULL;
  char *first = printed(unit);
  const struct ir_unit *again = ir_read_unit(first, strlen(first), &error);
  if (!again)
    fprintf(stderr, "%s in:\n%s", error, first);
  assert(again);
  char *second = printed(again);
  assert(!strcmp(first, second));
  free(first);
  free(second);
}

int LLVMFuzzerTestOneInput(const char *text, size_t length) {
  const char *error = NULL;
  const struct ir_unit *unit = ir_read_unit(text, length, &error);
  assert(unit || !strncmp(error, "line ", strlen("line ")));
  if (unit && is_well_formed(unit))
    check_round_trip(unit);
  free_tracked();
  return 0;
}
