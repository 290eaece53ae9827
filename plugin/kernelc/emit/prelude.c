/* Picks from the device prelude what generated code uses.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/prelude.h"

#include <string.h>

/* Each is the bytes of a file, and a zero. */
static const char cuda_source[] = {
#include "kernelc/emit/prelude/cuda.inc"
};
static const char opencl_source[] = {
#include "kernelc/emit/prelude/opencl.inc"
};
static const char atomic_source[] = {
#include "kernelc/emit/prelude/atomic.inc"
};
static const char library_source[] = {
#include "kernelc/emit/prelude/library.inc"
};
static const char operators_source[] = {
#include "kernelc/emit/prelude/operators.inc"
};

static const char part_mark[] = "\n/// ", name_prefix[] = "offramp_";

#define TYPES "bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 ptr b128 "
#define WRITABLE_SPACES "generic any global local private "
#define SPACES "generic any global local private constant "

/* What each placeholder may stand for.  $U is the unsigned type of the same size as $T or $F. */
enum { PLACEHOLDERS = 'Z' + 1 };
static const char *const choices[PLACEHOLDERS] = {
    ['T'] = TYPES,           ['V'] = TYPES,           ['F'] = "f32 f64 ",
    ['N'] = "u8 u16 ",       ['W'] = "u32 u64 ",      ['L'] = "i128 u128 ",
    ['S'] = WRITABLE_SPACES, ['P'] = WRITABLE_SPACES, ['R'] = SPACES,
    ['Q'] = SPACES,          ['M'] = "global local ", ['O'] = "add and or xor exchange ",
};

struct bindings {
  const char *values[PLACEHOLDERS];
};

/* PATTERN ends at its line's end. */
static bool matches(const char *pattern, const char *name, struct bindings *bindings) {
  while (*pattern != '\n' && *pattern != '$')
    if (*pattern++ != *name++)
      return false;
  if (*pattern == '\n')
    return !*name;
  unsigned char letter = pattern[1];
  for (const char *choice = choices[letter]; *choice; choice = strchr(choice, ' ') + 1) {
    size_t length = strcspn(choice, " ");
    if (!strncmp(name, choice, length) && matches(pattern + 2, name + length, bindings)) {
      bindings->values[letter] = ir_format("%.*s", (int)length, choice);
      return true;
    }
  }
  return false;
}

static const char *filled_in(const char *start, struct bindings *bindings) {
  const char *type = bindings->values['T'] ? bindings->values['T'] : bindings->values['F'];
  if (type)
    bindings->values['U'] = ir_format("u%s", type + 1);
  emit_text text = {0};
  for (const char *c = start; *c && strncmp(c, part_mark, strlen(part_mark)) != 0; c++)
    if (*c == '$')
      text_add(&text, bindings->values[(unsigned char)*++c]);
    else
      text_add_bytes(&text, c, 1);
  return text_string(&text);
}

static const char *find_in(const char *source, const char *name) {
  for (const char *part = source; (part = strstr(part, part_mark));) {
    part += strlen(part_mark);
    struct bindings bindings = {0};
    if (matches(part, name, &bindings))
      return filled_in(strchr(part, '\n') + 1, &bindings);
  }
  return NULL;
}

static const char *find_part(const struct program *program, const char *name) {
  const char *const sources[] = {is_cuda(program) ? cuda_source : opencl_source, operators_source,
                                 atomic_source, library_source};
  const char *text = NULL;
  for (size_t i = 0; !text && i < sizeof sources / sizeof *sources; i++)
    text = find_in(sources[i], name);
  return text;
}

bool prelude_defines(const struct program *program, const char *name) {
  return find_part(program, name) != NULL;
}

struct selection {
  const struct program *program;
  emit_names names;
  IR_VEC(unsigned) needs; /* of each name */
  emit_text text;
};

static unsigned select_parts(struct selection *selection, const char *code);

/* Returns what the part asks of a device. */
static unsigned select_part(struct selection *selection, const char *name) {
  size_t index = name_index(&selection->names, name);
  if (index < selection->needs.count)
    return selection->needs.items[index];
  IR_PUSH(selection->needs, 0);
  const char *text = find_part(selection->program, name);
  if (!text)
    return 0;
  unsigned needs = select_parts(selection, text) |
                   (strstr(name, "f64") ? OFFRAMP_NEEDS_DOUBLE : 0) |
                   (strstr(text, "atom_") ? OFFRAMP_NEEDS_ATOMIC64 : 0);
  text = guarded(selection->program, needs, text, "");
  if (!is_cuda(selection->program)) /* the sources of several units may be joined */
    text = ir_format("#ifndef has_%s\n#define has_%s\n%s#endif\n", name, name, text);
  text_add(&selection->text, ir_format("%s\n", text));
  selection->needs.items[index] = needs;
  return needs;
}

static unsigned select_parts(struct selection *selection, const char *code) {
  unsigned needs = 0;
  for (const char *name = code; (name = strstr(name, name_prefix));) {
    const char *end = name;
    while (is_identifier_character(*end))
      end++;
    needs |= select_part(selection, ir_format("%.*s", (int)(end - name), name));
    name = end;
  }
  return needs;
}

const char *prelude_for(const struct program *program, const char *code) {
  struct selection selection = {.program = program};
  select_part(&selection, "basics");
  select_parts(&selection, code);
  return text_string(&selection.text);
}
