/* Compiles CUDA C with NVIDIA's NVRTC, which is opened on first need.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/nvrtc.h"

#include "kernelc/emit/gpus.h"
#include "kernelc/emit/text.h"
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Each returns zero for success. */
#define NVRTC_FUNCTIONS(F)                                                                         \
  F(Version, int *major, int *minor)                                                               \
  F(GetNumSupportedArchs, int *count)                                                              \
  F(GetSupportedArchs, int *architectures)                                                         \
  F(CreateProgram, void **program, const char *text, const char *name, int header_count,           \
    const char *const *headers, const char *const *header_names)                                   \
  F(CompileProgram, void *program, int option_count, const char *const *options)                   \
  F(GetProgramLogSize, void *program, size_t *bytes)                                               \
  F(GetProgramLog, void *program, char *log)                                                       \
  F(GetPTXSize, void *program, size_t *bytes)                                                      \
  F(GetPTX, void *program, char *ptx)                                                              \
  F(GetCUBINSize, void *program, size_t *bytes)                                                    \
  F(GetCUBIN, void *program, char *cubin)                                                          \
  F(DestroyProgram, void **program)

struct nvrtc {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
  NVRTC_FUNCTIONS(DECLARE)
#undef DECLARE
  int version; /* 1300 for 13.0 */
  gpu_list supported;
};

static const char *library_directory(void) {
  const char *chosen = getenv("OFFRAMP_NVRTC_DIR");
  return chosen && *chosen ? chosen : OFFRAMP_CUDA_LIBDIR;
}

bool nvrtc_is_configured(void) {
  return *library_directory();
}

/* The last by name of the libraries that match PATTERN in the directory. */
static void *open_library(const char *pattern) {
  glob_t found;
  void *library = NULL;
  if (glob(ir_format("%s/%s", library_directory(), pattern), 0, NULL, &found) == 0)
    library = dlopen(found.gl_pathv[found.gl_pathc - 1], RTLD_LAZY);
  globfree(&found);
  return library;
}

static const char *open_nvrtc(struct nvrtc *nvrtc) {
  void *library = open_library("libnvrtc.so.*");
  if (!library) {
    const char *reason = dlerror();
    return ir_format("cannot load NVRTC from '%s': %s; set OFFRAMP_NVRTC_DIR, or compile with "
                     "-fplugin-arg-offramp-gpu=none",
                     library_directory(), reason ? reason : "it has no libnvrtc.so");
  }
#define FIND(name, ...)                                                                            \
  nvrtc->name = (int (*)(__VA_ARGS__))dlsym(library, "nvrtc" #name);                               \
  if (!nvrtc->name)                                                                                \
    return ir_format("the NVRTC in '%s' is too old: 11.8 or later is needed", library_directory());
  NVRTC_FUNCTIONS(FIND)
#undef FIND
  int major = 0, minor = 0, count = 0;
  nvrtc->Version(&major, &minor);
  nvrtc->version = 100 * major + minor;
  /* NVRTC asks for this one by its bare name, which fails unless it is loaded or on the path. */
  open_library(ir_format("libnvrtc-builtins.so.%d.%d", major, minor));
  nvrtc->GetNumSupportedArchs(&count);
  nvrtc->supported = (gpu_list){ir_alloc(count * sizeof(int)), count, count};
  nvrtc->GetSupportedArchs(nvrtc->supported.items);
  return NULL;
}

struct job {
  struct nvrtc nvrtc;
  struct ir_unit *unit;
  const struct cuda_source *source;
  bool line_info;
};

static emit_names compiler_options(const struct job *job, int architecture, bool wants_cubin) {
  emit_names options = {0};
  IR_PUSH(options, ir_format("-arch=%s_%d", wants_cubin ? "sm" : "compute", architecture));
  IR_PUSH(options, "-std=c++17");
  IR_PUSH(options, "-w");
  IR_PUSH(options, job->unit->contract ? "-fmad=true" : "-fmad=false");
  if (job->source->relocatable)
    IR_PUSH(options, "-rdc=true");
  if (job->source->has_int128)
    IR_PUSH(options, "-device-int128");
  if (job->line_info)
    IR_PUSH(options, "-lineinfo");
  if (job->nvrtc.version >= 1204)
    IR_PUSH(options, "-minimal");
  if (job->nvrtc.version >= 1209)
    IR_PUSH(options, "-no-cache");
  return options;
}

static char *fetch(void *program, int (*size_of)(void *, size_t *), int (*get)(void *, char *),
                   size_t *length) {
  *length = 0;
  size_of(program, length);
  char *bytes = ir_alloc(*length + 1);
  get(program, bytes);
  return bytes;
}

static void add_image(struct job *job, void *program, enum offramp_image_kind kind,
                      int architecture) {
  const struct nvrtc *nvrtc = &job->nvrtc;
  struct ir_image *image = IR_NEW(struct ir_image);
  image->kind = kind;
  image->architecture = architecture;
  image->relocatable = job->source->relocatable;
  if (kind == OFFRAMP_IMAGE_CUBIN) {
    image->bytes = fetch(program, nvrtc->GetCUBINSize, nvrtc->GetCUBIN, &image->length);
  } else {
    image->bytes = fetch(program, nvrtc->GetPTXSize, nvrtc->GetPTX, &image->length);
    image->length = strlen(image->bytes);
  }
  IR_PUSH(job->unit->images, image);
}

static const char *compile(struct job *job, int architecture, bool wants_cubin, bool wants_ptx) {
  const struct nvrtc *nvrtc = &job->nvrtc;
  void *program;
  if (nvrtc->CreateProgram(&program, job->source->text, job->source->name, 0, NULL, NULL))
    return "NVRTC cannot start a compilation";
  emit_names options = compiler_options(job, architecture, wants_cubin);
  const char *error = NULL;
  size_t length;
  if (nvrtc->CompileProgram(program, (int)options.count, options.items))
    error = ir_format("NVRTC cannot compile the kernels for sm_%d:\n%s", architecture,
                      fetch(program, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog, &length));
  if (!error && wants_cubin)
    add_image(job, program, OFFRAMP_IMAGE_CUBIN, architecture);
  if (!error && wants_ptx)
    add_image(job, program, OFFRAMP_IMAGE_PTX, architecture);
  nvrtc->DestroyProgram(&program);
  return error;
}

const char *nvrtc_add_images(struct ir_unit *unit, const struct cuda_source *source,
                             const struct emit_options *options) {
  struct job job = {.unit = unit, .source = source, .line_info = options->line_info};
  struct gpu_choice choice = {0};
  const char *error = open_nvrtc(&job.nvrtc);
  if (!error)
    error = choose_gpus(options->gpu, job.nvrtc.supported, &choice);
  for (size_t i = 0; !error && i < choice.cubins.count; i++)
    error = compile(&job, choice.cubins.items[i], true, choice.cubins.items[i] == choice.ptx);
  if (!error && !gpu_list_has(choice.cubins, choice.ptx))
    error = compile(&job, choice.ptx, false, true);
  return error;
}
