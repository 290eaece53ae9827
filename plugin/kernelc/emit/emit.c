/* Puts together each target's source for a unit, and makes the images.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/emit.h"

#include "ir/build.h"
#include "kernelc/emit/context.h"
#include "kernelc/emit/nvrtc.h"
#include "kernelc/emit/prelude.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool emit_has_target(enum offramp_target target, const struct emit_options *options) {
  if (target != OFFRAMP_TARGET_CUDA)
    return true;
  return options->gpu ? strcmp(options->gpu, "none") != 0 : nvrtc_is_wanted();
}

const char *emit_refusal(struct ir_unit *unit, struct ir_function *kernel, struct ir_location *at) {
  struct program program = {.unit = unit, .target = kernel->target};
  struct instance *instance = kernel_instance(&program, kernel);
  print_instance(instance);
  kernel->needs = instance->needs;
  *at = instance->refusal.at;
  return instance->refusal.reason;
}

static bool is_exported(const struct ir_function *function) {
  return function->kind == IR_FUNCTION_ROUTINE && function->symbol->is_public;
}

static void note_limits(const struct instance *routine) {
  struct ir_symbol *symbol = routine->function->symbol;
  const char *reason = export_refusal(routine);
  if (reason)
    symbol->refusals[routine->program->target] =
        ir_format("it calls '%s' of %s, and %s", ir_symbol_title(symbol),
                  routine->program->unit->file, reason);
  else if (!is_cuda(routine->program))
    symbol->needs |= routine->needs;
}

/* Returns the definitions for other units. */
static const char *print_functions(struct program *program) {
  emit_text exports = {0};
  IR_EACH (function, program->unit->functions)
    if (function->kind == IR_FUNCTION_KERNEL && function->target == program->target) {
      struct instance *kernel = kernel_instance(program, function);
      print_instance(kernel);
      if (kernel->refusal.reason)
        ir_internal_error("%s cannot be printed: %s", kernel->name, kernel->refusal.reason);
      function->needs = kernel->needs;
    } else if (is_exported(function)) {
      struct instance *routine = exported_instance(program, function);
      print_instance(routine);
      text_add(&exports, ir_format("\n%s", export_definition(routine)));
      note_limits(routine);
    }
  return text_string(&exports);
}

static void add_declarations(emit_text *code, const struct program *program) {
  if (program->has_deep_stack && is_cuda(program))
    text_add(code, ir_format("extern \"C\" {\n__device__ char %s_%016" PRIx64 ";\n}\n",
                             OFFRAMP_DEEP_STACK_MARK, program->unit->key));
  for (size_t i = 0; i < program->strings.count; i++) {
    const struct ir_expr *string = program->strings.items[i];
    text_add(code, ir_format("CONSTANT char %s[] ALIGNED(16) = %s;\n", string_name(program, i),
                             text_literal(string->string.bytes, string->string.length)));
  }
  IR_EACH (prototype, program->imports)
    text_add(code, prototype);
}

static void add_functions(emit_text *code, const struct program *program) {
  emit_text definitions = {0};
  IR_EACH (instance, program->instances) {
    if (instance->state != INSTANCE_PRINTED || instance->refusal.reason)
      continue;
    if (instance->function->kind == IR_FUNCTION_ROUTINE)
      text_add(code, guarded(program, instance->needs, ir_format("%s;\n", instance->heading), ""));
    const char *text = ir_format("%s {\n%s}\n", instance->heading, text_string(&instance->body));
    text_add(&definitions, ir_format("\n%s", guarded(program, instance->needs, text, "")));
  }
  text_add(code, text_string(&definitions));
}

static const char *assemble(const struct program *program, const char *exports) {
  emit_text code = {0};
  add_declarations(&code, program);
  add_functions(&code, program);
  text_add(&code, exports);
  const char *mark = program->target == OFFRAMP_TARGET_PIPELINE ? OFFRAMP_PIPELINE_MARK : "";
  const char *contraction = program->unit->contract ? "#pragma OPENCL FP_CONTRACT ON\n"
                                                    : "#pragma OPENCL FP_CONTRACT OFF\n";
  return ir_format("%s%s%s%s", mark, is_cuda(program) ? "" : contraction,
                   prelude_for(program, text_string(&code)), text_string(&code));
}

static void report(struct ir_unit *unit, const char *error) {
  if (error)
    ir_remark(unit, IR_REMARK_ERROR, (struct ir_location){unit->file, 0, 0}, NULL, "%s", error);
}

static const char *write_file(const char *path, const char *bytes, size_t length) {
  FILE *file = fopen(path, "w");
  bool written = file && fwrite(bytes, 1, length, file) == length;
  if ((file && fclose(file)) || !written)
    return ir_format("cannot write '%s': %s", path, strerror(errno));
  return NULL;
}

static void keep_image(struct ir_unit *unit, const char *prefix, const struct ir_image *image) {
  static const char *const endings[] = {
      [OFFRAMP_IMAGE_CUBIN] = "cubin",
      [OFFRAMP_IMAGE_PTX] = "ptx",
      [OFFRAMP_IMAGE_OPENCL] = "cl",
      [OFFRAMP_IMAGE_PIPELINE] = "pipeline.cl",
  };
  const char *gpu = image->architecture ? ir_format(".sm_%d", image->architecture) : "";
  report(unit, write_file(ir_format("%s%s.%s", prefix, gpu, endings[image->kind]), image->bytes,
                          image->length));
}

static void add_images(struct ir_unit *unit, enum offramp_target target,
                       const struct emit_options *options, struct nvrtc_job **job) {
  /* Adding -g must not make an FPGA's binary stale. */
  const char *folder = target == OFFRAMP_TARGET_PIPELINE ? NULL : options->source_folder;
  struct program program = {.unit = unit, .target = target, .source_folder = folder};
  const char *exports = print_functions(&program);
  if (!program.instances.count)
    return;
  const char *text = assemble(&program, exports);
  bool relocatable = *exports || program.imports.count;
  if (target == OFFRAMP_TARGET_CUDA) {
    const char *name = ir_format("%s.cu", options->keep ? options->keep : "kernels");
    if (options->keep)
      report(unit, write_file(name, text, strlen(text)));
    struct cuda_source source = {source_path(&program, name), text, relocatable,
                                 program.has_int128};
    report(unit, nvrtc_plan(unit, &source, options, job));
    return;
  }
  struct ir_image *image = IR_NEW(struct ir_image);
  image->kind = target == OFFRAMP_TARGET_OPENCL ? OFFRAMP_IMAGE_OPENCL : OFFRAMP_IMAGE_PIPELINE;
  image->relocatable = relocatable;
  image->bytes = text;
  image->length = strlen(text);
  IR_PUSH(unit->images, image);
}

/* NVRTC's own limit yields to a kernel's launch bounds, so this one is stated through those. */
static void limit_registers(struct ir_unit *unit, const char *limit) {
  enum { REGISTER_FILE = 65536, FEWEST_THAT_HELP = 32, WARP = 32 };
  char *end;
  unsigned long registers = strtoul(limit, &end, 10);
  if (*end || !registers || registers > REGISTER_FILE) {
    report(unit, ir_format("'%s' is no number of registers", limit));
    return;
  }
  /* Registers are given out in eights. */
  unsigned long too_many =
      (registers < FEWEST_THAT_HELP ? FEWEST_THAT_HELP : registers / 8 * 8) + 8;
  IR_EACH (kernel, unit->functions)
    if (kernel->kind == IR_FUNCTION_KERNEL && kernel->max_lanes >= WARP) {
      unsigned groups = REGISTER_FILE / (kernel->max_lanes * too_many) + 1;
      kernel->resident_groups = groups > kernel->resident_groups ? groups : kernel->resident_groups;
    }
}

void emit_images(struct ir_unit *unit, const struct emit_options *options) {
  if (options->registers)
    limit_registers(unit, options->registers);
  unit->key = unit_key(unit);
  IR_EACH (function, unit->functions)
    if (function->kind == IR_FUNCTION_KERNEL)
      function->symbol->name =
          ir_format("%s_%016" PRIx64, text_identifier(function->symbol->name), unit->key);
  struct nvrtc_job *job = NULL;
  for (enum offramp_target target = OFFRAMP_TARGET_CUDA; target < OFFRAMP_TARGET_COUNT; target++)
    if (emit_has_target(target, options))
      add_images(unit, target, options, &job);
  if (job && options->before_nvrtc)
    options->before_nvrtc(unit);
  if (job)
    report(unit, nvrtc_compile(job));
  if (options->keep)
    IR_EACH (image, unit->images)
      keep_image(unit, options->keep, image);
}
