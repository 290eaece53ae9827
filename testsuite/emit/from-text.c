/* Small kernels in IR text: what each target refuses or needs, and the instructions on CUDA.
   SPDX-License-Identifier: GPL-3.0-or-later
   { dg-do unit } */
#include "check.h"
#include "ir/text.h"
#include "kernelc/emit/emit.h"
#include <string.h>

static const char frame[] = "unit \"t.c\"\n"
                            "symbol @k function\n"
                            "symbol @self function\n"
                            "symbol @elsewhere function\n"
                            "symbol @printf library\n"
                            "symbol @malloc library\n"
                            "symbol @fopen library\n"
                            "function @k kernel target=%s max_lanes=128 {\n"
                            "var %%0 ptr\nvar %%1 ptr\nvar %%2 i32\nvar %%3 ptr\nvar %%4 ptr\n"
                            "var %%5 ptr space=scratchpad\nvar %%6 f32\nvar %%7 f64\n"
                            "var %%8 f80\nvar %%9 i128\nvar %%10 i64\n"
                            "signature [%%0 %%1 %%2]\n"
                            "%%3 = alloc i64:64 align=16\n"
                            "%%5 = alloc i64:2048 align=16\n"
                            "%s\n"
                            "}\n"
                            "function @self routine {\n"
                            "signature []\n"
                            "call @self []\n"
                            "}\n"
                            "end\n";

static struct ir_unit *unit_with(const char *target, const char *body) {
  const char *text = ir_format(frame, target, body), *error = NULL;
  struct ir_unit *unit = ir_read_unit(text, strlen(text), &error);
  if (!unit)
    fprintf(stderr, "%s\n%s\n", body, error);
  CHECK(unit);
  return unit;
}

/* A null PHRASE means that the target can run it.  Returns the kernel's needs. */
static unsigned expect(const char *target, const char *body, const char *phrase) {
  struct ir_unit *unit = unit_with(target, body);
  struct ir_location at;
  const char *reason = emit_refusal(unit, unit->functions.items[0], &at);
  bool right = phrase ? reason && strstr(reason, phrase) : !reason;
  if (!right)
    fprintf(stderr, "%s on %s: %s\n", body, target, reason ? reason : "accepted");
  CHECK(right);
  return unit->functions.items[0]->needs;
}

static void check_refusals(void) {
  static const char *const cases[][3] = {
      /* The body, then the refusals on CUDA and on OpenCL. */
      {"%8 = load %0 align=16", "long double", "long double"},
      {"%9 = load %0 align=16", NULL, "128-bit"},
      {"%4 = set %0\n%4 = set %3", NULL, "more than one kind"},
      {"store select.ptr(eq.bool(%2, i32:0), %0, %3) %2 align=4", NULL, "more than one kind"},
      {"%4 = set ptr:0\n%4 = set %3\n%4 = set convert.ptr(convert.u64(%4))", NULL, NULL},
      {"store %0 %3 align=8", NULL, "address of a local"},
      {"store %5 %3 align=8\n%4 = load %5 align=8\nstore %4 %2 align=4", NULL, NULL},
      {"store %5 %3 align=8\ncopy %0 %5 i64:8 align=8 from_align=8", NULL, "address of a local"},
      {"store %0 convert.u64(%3) align=8", NULL, "address of a local"},
      {"store %0 sub.u64(convert.u64(%3), convert.u64(%5)) align=8", NULL, NULL},
      {"store \"a\\x00\" u8:0 align=1", NULL, "writes to a constant"},
      {"%4 = alloc convert.i64(%2) align=8", NULL, "not a constant"},
      {"%4 = set @self", "address of the function", "address of the function"},
      {"call @self []", NULL, "recursive"},
      {"call @elsewhere [%3]", NULL, "another file"},
      {"%4 = call @malloc [u64:8]", NULL, "'malloc'"},
      {"%4 = call @fopen [%0 %1]", "'fopen'", "'fopen'"},
      {"call @printf [%0]", "not a string literal", "not a string literal"},
      {"call @printf [\"%s\\x00\" %0]", NULL, "not a literal"},
      {"call @printf [\"%*d\\x00\" %2 %2]", NULL, "width"},
      {"call @printf [\"%n\\x00\" %0]", "%n", "%n"},
      {"call @printf [\"%d\\x00\"]", "too few", "too few"},
      {"call @printf [\"%\\x00\"]", "does not have", "does not have"},
      {"atomic add i32 %0 align=1 value=%2", "packed", "packed"},
  };
  for (size_t i = 0; i < COUNT(cases); i++) {
    expect("cuda", cases[i][0], cases[i][1]);
    expect("opencl", cases[i][0], cases[i][2]);
  }
}

static void check_needs(void) {
  CHECK_EQUAL(expect("opencl", "%6 = load %0 align=4\natomic add f32 %1 align=4 value=%6", NULL),
              0);
  CHECK_EQUAL(expect("opencl", "%7 = load %0 align=8", NULL), OFFRAMP_NEEDS_DOUBLE);
  CHECK_EQUAL(expect("opencl", "%10 = atomic load i64 %5 align=8", NULL), OFFRAMP_NEEDS_ATOMIC64);
  CHECK_EQUAL(expect("opencl", "%4 = load %0 align=8", NULL), OFFRAMP_NEEDS_STORED_POINTERS);
  CHECK_EQUAL(expect("opencl", "%10 = load %0 align=8\n%4 = set convert.ptr(%10)", NULL),
              OFFRAMP_NEEDS_STORED_POINTERS);
  CHECK_EQUAL(expect("opencl", "call @printf [\"a\\x00\"]", NULL), OFFRAMP_NEEDS_PRINTF);
  CHECK_EQUAL(expect("pipeline", "trap", NULL), OFFRAMP_NEEDS_FAILURE);
}

static const char *ptx_of(const char *body) {
  struct ir_unit *unit = unit_with("cuda", body);
  emit_images(unit, &(struct emit_options){.gpu = "sm_90", .keep = "kernel"});
  IR_EACH (remark, unit->remarks)
    fprintf(stderr, "%s\n", remark->text);
  CHECK_EQUAL(unit->images.count, 2);
  return unit->images.items[1]->bytes;
}

static int occurrences(const char *text, const char *word) {
  int count = 0;
  for (; (text = strstr(text, word)); text++)
    count++;
  return count;
}

static void check_instructions(void) {
  const char *ptx = ptx_of("copy %3 %0 i64:32 align=16 from_align=16 from_read_only\n"
                           "fill offset.ptr(%3, i64:32) u8:0 i64:32 align=16\n"
                           "%10 = for i64:0 i64:8 i64:1 unroll=8 {\n"
                           "%6 = load offset.ptr(%3, mul.i64(%10, i64:4)) align=4\n"
                           "%6 = set shuffle_xor.f32(%6, i32:1)\n"
                           "store offset.ptr(%3, add.i64(mul.i64(%10, i64:4), i64:32)) %6 align=4\n"
                           "}\n"
                           "%4 = set offset.ptr(%5, mul.i64(convert.i64(lane.i32()), i64:16))\n"
                           "copy %4 offset.ptr(%3, i64:48) i64:16 align=16 from_align=16\n"
                           "barrier\n"
                           "%7 = load %1 align=8\n"
                           "%7 = set shuffle_xor.f64(%7, i32:2)\n"
                           "store offset.ptr(%1, i64:64) bitcast.i64(%7) align=8\n"
                           "copy %1 %5 i64:16 align=16 from_align=16");
  CHECK_EQUAL(occurrences(ptx, "ld.global.nc.v4"), 2);
  CHECK_EQUAL(occurrences(ptx, "st.shared.v4"), 1);
  CHECK_EQUAL(occurrences(ptx, "ld.shared.v4"), 1);
  CHECK_EQUAL(occurrences(ptx, "st.global.v4"), 1);
  CHECK_EQUAL(occurrences(ptx, ".local"), 0);
  CHECK(strstr(ptx, ".maxntid 128"));

  ptx = ptx_of("%4 = load %0 align=8\n%7 = load %4 align=8 read_only\nstore %0 %7 align=8\n"
               "%3 = alloc convert.i64(%2) align=8\ncall @self []");
  CHECK_EQUAL(occurrences(ptx, "ld.global.nc.f64"), 1);
  CHECK(strstr(ptx, OFFRAMP_DEEP_STACK_MARK));
}

int main(void) {
  check_refusals();
  check_needs();
  if (emit_has_target(OFFRAMP_TARGET_CUDA, &(struct emit_options){0}))
    check_instructions();
  return 0;
}
