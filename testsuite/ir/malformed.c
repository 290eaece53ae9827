/* Wrong text gets a message from the reader or the verifier, never a crash.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-do unit } */
#include "support/random-ir.h"

static const char *fault_in(const char *text, size_t length) {
  const char *fault = NULL;
  struct ir_unit *unit = ir_read_unit(text, length, &fault);
  if (!unit)
    return CHECK(strncmp(fault, "line ", 5) == 0), fault;
  IR_EACH (function, unit->functions)
    if ((fault = ir_verify(function)))
      break;
  return fault;
}

/* BODY starts on line 8.  A null MESSAGE means that it is right. */
static void expect(const char *body, const char *message) {
  const char *text = ir_format("unit _\nsymbol @f function\nsymbol @g variable\n"
                               "function @f host {\nvar %%0 i32\nvar %%1 ptr\nvar %%2 f32\n"
                               "%s\n}\nend\n",
                               body);
  const char *fault = fault_in(text, strlen(text));
  if (message ? !fault || !strstr(fault, message) : fault != NULL) {
    fprintf(stderr, "%.200s\ngives: %s\nnot: %s\n", body, fault ? fault : "no fault",
            message ? message : "no fault");
    exit(EXIT_FAILURE);
  }
}

static const char *nested(const char *open, const char *core, const char *close, size_t depth) {
  char *text = ir_alloc(depth * (strlen(open) + strlen(close)) + strlen(core) + 1), *end = text;
  for (size_t i = 0; i <= 2 * depth; i++)
    end = stpcpy(end, i < depth ? open : i == depth ? core : close);
  return text;
}

static void check_reader(void) {
  expect("\t%0 = set add.i32( %n.0 , i32:-1 ) # a comment\r\n", NULL);
  expect("jump", "line 8: unknown statement 'jump'");
  expect("\n%7 = set i32:0", "line 9: the variable %7 is not declared");
  expect("%0 = set i8:128", "does not fit i8");
  expect("%0 = set i32:99999999999999999999", "not a number that fits");
  expect("%2 = set f32:1x", "not a number");
  expect("%0 = set add.i32(%0)", "expected ','");
  expect("%1 = set @h", "'h' is not declared");
  expect("%1 = set \"abc", "no closing quote");
  expect("%1 = set \"\\x4\"", "two lower-case hexadecimal digits");
  expect("trap colour=red", "'trap' has no field 'colour'");
  expect("block {\nbreak L2\n}", "no statement L2");
  expect("}\nfunction @f host {", "defined twice");
  expect(nested("block {\n", "", "}\n", IR_MAX_DEPTH), NULL);
  expect(nested("block {\n", "", "}\n", 100 * IR_MAX_DEPTH), "nested more than");
  expect(ir_format("%%0 = set %s", nested("neg.i32(", "%0", ")", IR_MAX_DEPTH)), NULL);
  expect(ir_format("%%0 = set %s", nested("neg.i32(", "%0", ")", 100 * IR_MAX_DEPTH)),
         "nested more than");
}

static void check_verifier(void) {
  expect("%0 = set %2 at=5:1", "'set' of line 5: the value is f32, not i32");
  expect("%0 = set _", "an operand is missing");
  expect("set i32:1", "a variable is missing");
  expect("%0 = trap", "no result");
  expect("%0 = set add.i32(%0, i64:1)", "add.i32 cannot take (i32, i64");
  expect("%2 = set rem.f32(%2, %2)", "rem.f32 cannot take");
  expect("%1 = set offset.ptr(%1, %0)", "offset.ptr cannot take");
  expect("%1 = set convert.ptr(%2)", "convert.ptr cannot take");
  expect("%1 = set bitcast.ptr(%2)", "bitcast.ptr cannot take");
  expect("%0 = set lane.i32()", "outside device code");
  expect("barrier", "outside device code");
  expect("%0 = load %0 align=4", "the address is i32");
  expect("%0 = load %1 align=3", "power of two");
  expect("%1 = alloc _ align=8", "an operand is missing");
  expect("atomic and f32 %1 align=4 value=%2", "does not suit");
  expect("atomic compare_exchange i32 %1 align=4 value=%0", "an operand is missing");
  expect("call @g []", "not a function");
  expect("return value=%0", "the value is i32, not void");
  expect("if %0 {\n}", "the condition is i32");
  expect("if bool:1 {\nbreak L1\n}", "wrong kind of statement");
  expect("block {\ncontinue L1\n}", "wrong kind of statement");
  expect("%2 = for %2 %2 %2 {\n}", "neither i32 nor i64");
  expect("%0 = for i32:0 i32:9 i32:0 {\n}", "not positive");
  expect("%0 = for i32:0 i32:9 i32:1 {\n%0 = set %0\n}", "assigns the counter");
  expect("%0 = for i32:0 convert.i32(%2) i32:1 {\n%2 = set %2\n}", "changes its upper bound");
  expect("loop {\nreduction add f32 %0\n}", "reduction's variable");
}

/* Each text has an allocation of its own size, so that a sanitizer sees a read past it. */
static void check_damage(void) {
  for (int round = 0; round < 40; round++) {
    size_t length;
    char *text = text_of(random_unit_of_ir(), &length);
    for (int attempt = 0; attempt < 25; attempt++) {
      size_t cut = 1 + random_below((int)length - 2);
      char *start = memcpy(malloc(cut), text, cut), *whole = memcpy(malloc(length), text, length);
      CHECK(fault_in(start, cut));
      whole[cut] = random_below(2) ? text[random_below((int)length)] : random_bytes(1, 0)[0];
      fault_in(whole, length);
      free(start);
      free(whole);
    }
    free(text);
  }
}

int main(void) {
  check_reader();
  check_verifier();
  check_damage();
}
