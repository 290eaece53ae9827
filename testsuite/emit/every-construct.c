/* Every operator, type, atomic and kind of access gives source that NVRTC and an OpenCL compiler
   accept, also for a device without doubles or 64-bit atomics.
   SPDX-License-Identifier: GPL-3.0-or-later
   { dg-do unit }
   { dg-options -lOpenCL } */
#define CL_TARGET_OPENCL_VERSION 120
#include "check.h"
#include "ir/build.h"
#include "ir/text.h"
#include "kernelc/emit/emit.h"
#include <CL/cl.h>

static struct ir_builder b;
static struct ir_expr *spaces[3];

static void begin_kernel(enum offramp_target target, enum ir_type type) {
  const char *name = ir_format("kernel%d_%s", target, ir_type_name(type));
  b.function = ir_add_function(b.unit, name, IR_FUNCTION_KERNEL, b.at);
  b.function->target = target;
  b.function->max_lanes = target == OFFRAMP_TARGET_PIPELINE ? 1 : 128;
  b.list = &b.function->body;
  spaces[0] = ir_ref(ir_new_param(b.function, IR_PTR, "global"));
  spaces[1] = ir_emit_alloc(&b, "local", IR_SPACE_SCRATCHPAD, ir_int(IR_I64, 2048), 16);
  spaces[2] = ir_emit_alloc(&b, "private", IR_SPACE_PRIVATE, ir_int(IR_I64, 2048), 16);
}

static struct ir_expr *input(enum ir_type type) {
  return ir_emit_load(&b, type, spaces[0]);
}

static void output(struct ir_expr *value) {
  ir_emit_store(&b, spaces[0], value);
}

/* The verifier knows which types go with which operator. */
static void output_if_valid(enum ir_op op, enum ir_type result, struct ir_expr *const args[3]) {
  struct ir_function trial = *b.function;
  struct ir_builder inside = ir_inside(&b, &trial.body);
  struct ir_expr *value = ir_apply_unfolded(op, result, args[0], args[1], args[2]);
  trial.body = (ir_list){0};
  ir_emit_store(&inside, spaces[0], value);
  if (!ir_verify(&trial))
    output(value);
}

static bool is_available(enum offramp_target target, enum ir_type type) {
  return type != IR_F80 && (target == OFFRAMP_TARGET_CUDA || ir_type_bytes(type) <= 8);
}

static void add_operators(enum offramp_target target, enum ir_type type) {
  struct ir_expr *x = input(type), *y = input(type), *n = input(IR_I32), *flag = input(IR_BOOL);
  for (enum ir_op op = 0; op < IR_OP_COUNT; op++) {
    unsigned count = ir_op_operands(op);
    struct ir_expr *args[] = {op == IR_SELECT ? flag : x,
                              op == IR_LDEXP || op == IR_SHUFFLE_XOR ? n : y, x};
    for (unsigned i = count; i < 3; i++)
      args[i] = NULL;
    for (enum ir_type result = IR_BOOL; result <= IR_PTR; result++)
      if (is_available(target, result) && (op != IR_SHUFFLE_XOR || target == OFFRAMP_TARGET_CUDA))
        output_if_valid(op, result, args);
  }
}

static void add_atomics(enum ir_type type, struct ir_expr *address) {
  for (enum ir_atomic_op op = IR_ATOMIC_LOAD; op <= IR_ATOMIC_XOR; op++) {
    if (op > IR_ATOMIC_EXCHANGE && !ir_is_integer(type) &&
        !(op == IR_ATOMIC_ADD && ir_is_float(type)))
      continue;
    struct ir_expr *value = input(type);
    struct ir_stmt *stmt = ir_emit(&b, IR_ATOMIC);
    stmt->atomic.op = op;
    stmt->atomic.type = type;
    stmt->atomic.memory = (struct ir_memory){.address = address, .align = ir_type_bytes(type)};
    stmt->atomic.value = op == IR_ATOMIC_LOAD ? NULL : value;
    stmt->atomic.expected = op == IR_ATOMIC_COMPARE_EXCHANGE ? value : NULL;
    stmt->dest = op == IR_ATOMIC_STORE ? NULL : ir_new_var(b.function, type, NULL);
  }
}

static void add_accesses(enum ir_type type, struct ir_expr *address) {
  for (int kind = 0; kind < 3; kind++) {
    struct ir_stmt *load = ir_emit(&b, IR_LOAD);
    load->dest = ir_new_var(b.function, type, "__kernel");
    load->load = (struct ir_memory){.address = address,
                                    .align = kind == 0 ? 1 : ir_type_bytes(type),
                                    .is_volatile = kind == 1,
                                    .read_only = kind == 2};
    ir_emit_store(&b, address, ir_ref(load->dest))->store.to = load->load;
  }
  struct ir_memory memory = {.address = address, .align = ir_type_bytes(type)};
  struct ir_expr *sizes[] = {ir_int(IR_I64, 23), ir_int(IR_I64, 2048), input(IR_I64)};
  for (int i = 0; i < 3; i++) {
    struct ir_expr *byte = input(IR_U8);
    struct ir_stmt *fill = ir_emit(&b, IR_FILL), *copy = ir_emit(&b, IR_COPY);
    fill->fill.to = copy->copy.to = copy->copy.from = memory;
    fill->fill.byte = byte;
    fill->fill.bytes = copy->copy.bytes = sizes[i];
    copy->copy.from.address = spaces[i];
  }
}

static void build_opencl(const char *source, const char *options) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  static char log[1 << 20];
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  fputs(log, stderr);
  CHECK_EQUAL(status, CL_SUCCESS);
}

int main(void) {
  struct emit_options options = {.keep = "all"};
  b.unit = IR_NEW(struct ir_unit);
  b.unit->file = "all.c";
  b.at = (struct ir_location){"all.c", 1, 1};
  for (enum offramp_target target = OFFRAMP_TARGET_CUDA; target < OFFRAMP_TARGET_COUNT; target++)
    for (enum ir_type type = IR_BOOL; type <= IR_PTR; type++) {
      if (!is_available(target, type))
        continue;
      begin_kernel(target, type);
      add_operators(target, type);
      for (int space = 0; space < 3; space++) {
        add_accesses(type, spaces[space]);
        if (ir_type_bytes(type) <= 8)
          add_atomics(type, spaces[space]);
      }
      struct ir_location at;
      const char *refusal = emit_refusal(b.unit, b.function, &at);
      if (refusal)
        fprintf(stderr, "%s: %s\n", b.function->symbol->name, refusal);
      CHECK(!refusal);
    }
  emit_images(b.unit, &options);
  IR_EACH (remark, b.unit->remarks)
    fprintf(stderr, "%s\n", remark->text);
  CHECK_EQUAL(b.unit->remarks.count, 0);

  CHECK(b.unit->images.count >= (emit_has_target(OFFRAMP_TARGET_CUDA, &options) ? 4 : 2));
  IR_EACH (image, b.unit->images)
    if (image->kind == OFFRAMP_IMAGE_OPENCL)
      build_opencl(image->bytes, "-w");
    else if (image->kind == OFFRAMP_IMAGE_PIPELINE)
      build_opencl(image->bytes, "-w -DOFFRAMP_NO_FP64 -DOFFRAMP_NO_ATOMIC64");
  return 0;
}
