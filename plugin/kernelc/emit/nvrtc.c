/* Compiles CUDA C with NVIDIA's NVRTC, which is opened on first need.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/nvrtc.h"

#include "kernelc/emit/gpus.h"
#include "kernelc/emit/resources.h"
#include "kernelc/emit/text.h"
#include "kernelc/emit/timestamps.h"
#include "tools/toolkit.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* Each returns zero for success. */
#define NVRTC_FUNCTIONS(F)                                                                         \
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

bool nvrtc_is_wanted(void) {
  return toolkit_chosen_folder() || find_toolkit()->nvrtc;
}

static const char *open_nvrtc(struct nvrtc *nvrtc) {
  const struct toolkit *toolkit = find_toolkit();
  const char *chosen = toolkit_chosen_folder();
  if (!toolkit->nvrtc)
    return ir_format("cannot load NVRTC%s; " TOOLKIT_REMEDY
                     ", or compile with -fplugin-arg-offramp-gpu=none",
                     chosen ? ir_format(" from '%s'", chosen) : "");
#define FIND(name, ...)                                                                            \
  nvrtc->name = (int (*)(__VA_ARGS__))dlsym(toolkit->nvrtc, "nvrtc" #name);                        \
  if (!nvrtc->name)                                                                                \
    return ir_format("the NVRTC in '%s' lacks nvrtc" #name, toolkit->folder);
  NVRTC_FUNCTIONS(FIND)
#undef FIND
  nvrtc->version = 100 * toolkit->major + toolkit->minor;
  int count = 0;
  nvrtc->GetNumSupportedArchs(&count);
  nvrtc->supported = (gpu_list){ir_alloc(count * sizeof(int)), count, count};
  nvrtc->GetSupportedArchs(nvrtc->supported.items);
  return NULL;
}

struct compilation {
  int architecture;
  struct ir_image *cubin, *ptx; /* one may be null */
  emit_names options;
  void *program;
  bool failed;
};

struct nvrtc_job {
  struct nvrtc nvrtc;
  struct ir_unit *unit;
  struct cuda_source source;
  const struct emit_options *options;
  IR_VEC(struct compilation *) compilations;
  _Atomic size_t taken;
};

static emit_names compiler_options(const struct nvrtc_job *job, int architecture,
                                   bool wants_cubin) {
  emit_names options = {0};
  IR_PUSH(options, ir_format("-arch=%s_%d", wants_cubin ? "sm" : "compute", architecture));
  IR_PUSH(options, "-std=c++17");
  IR_PUSH(options, "-w");
  IR_PUSH(options, job->unit->contract ? "-fmad=true" : "-fmad=false");
  if (job->source.relocatable)
    IR_PUSH(options, "-rdc=true");
  if (job->source.has_int128)
    IR_PUSH(options, "-device-int128");
  if (job->options->source_folder)
    IR_PUSH(options, "-lineinfo");
  if (job->nvrtc.version >= 1204)
    IR_PUSH(options, "-minimal");
  if (job->nvrtc.version >= 1209)
    IR_PUSH(options, "-no-cache");
  if (job->unit->wants_remarks && wants_cubin)
    IR_PUSH(options, "--ptxas-options=-v");
  if (job->options->fast_math)
    IR_PUSH(options, "--use_fast_math");
  if (job->options->flush_to_zero)
    IR_PUSH(options, "--ftz=true");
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

static struct ir_image *add_image(struct nvrtc_job *job, enum offramp_image_kind kind,
                                  int architecture) {
  struct ir_image *image = IR_NEW(struct ir_image);
  *image = (struct ir_image){kind, architecture, job->source.relocatable, .bytes = ""};
  IR_PUSH(job->unit->images, image);
  return image;
}

static void add_compilation(struct nvrtc_job *job, int architecture, bool wants_cubin,
                            bool wants_ptx) {
  struct compilation *compilation = IR_NEW(struct compilation);
  compilation->architecture = architecture;
  compilation->options = compiler_options(job, architecture, wants_cubin);
  if (wants_cubin)
    compilation->cubin = add_image(job, OFFRAMP_IMAGE_CUBIN, architecture);
  if (wants_ptx)
    compilation->ptx = add_image(job, OFFRAMP_IMAGE_PTX, architecture);
  IR_PUSH(job->compilations, compilation);
}

const char *nvrtc_plan(struct ir_unit *unit, const struct cuda_source *source,
                       const struct emit_options *options, struct nvrtc_job **planned) {
  struct nvrtc_job *job = IR_NEW(struct nvrtc_job);
  *job = (struct nvrtc_job){.unit = unit, .source = *source, .options = options};
  struct gpu_choice choice = {0};
  const char *error = open_nvrtc(&job->nvrtc);
  if (!error)
    error = choose_gpus(options->gpu, job->nvrtc.supported, &choice);
  if (error)
    return error;
  for (size_t i = 0; i < choice.cubins.count; i++)
    add_compilation(job, choice.cubins.items[i], true, choice.cubins.items[i] == choice.ptx);
  if (!gpu_list_has(choice.cubins, choice.ptx))
    add_compilation(job, choice.ptx, false, true);
  *planned = job;
  return NULL;
}

/* Runs on several threads, so it leaves the IR's allocator alone. */
static void *take_compilations(void *any_job) {
  struct nvrtc_job *job = any_job;
  for (size_t next; (next = job->taken++) < job->compilations.count;) {
    struct compilation *c = job->compilations.items[next];
    c->failed =
        job->nvrtc.CreateProgram(&c->program, job->source.text, job->source.name, 0, NULL, NULL) ||
        job->nvrtc.CompileProgram(c->program, (int)c->options.count, c->options.items);
  }
  return NULL;
}

/* The default makes two compilations, and more at once would take too much memory. */
static void compile_on_two_threads(struct nvrtc_job *job) {
  pthread_t helper;
  bool has_helper =
      job->compilations.count > 1 && pthread_create(&helper, NULL, take_compilations, job) == 0;
  take_compilations(job);
  if (has_helper)
    pthread_join(helper, NULL);
}

static const char *fill_images(const struct nvrtc *nvrtc, const struct compilation *c) {
  size_t length;
  if (c->failed)
    return ir_format("NVRTC cannot compile the kernels for sm_%d:\n%s", c->architecture,
                     fetch(c->program, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog, &length));
  const char *ptx = fetch(c->program, nvrtc->GetPTXSize, nvrtc->GetPTX, &length);
  if (c->cubin) {
    char *cubin = fetch(c->program, nvrtc->GetCUBINSize, nvrtc->GetCUBIN, &c->cubin->length);
    erase_timestamps(cubin, c->cubin->length, ptx);
    c->cubin->bytes = cubin;
  }
  if (c->ptx) {
    c->ptx->bytes = ptx;
    c->ptx->length = strlen(ptx);
  }
  return NULL;
}

static void report_resources(const struct nvrtc_job *job, const struct compilation *c) {
  size_t length;
  explain_resources(
      job->unit, c->architecture,
      fetch(c->program, job->nvrtc.GetProgramLogSize, job->nvrtc.GetProgramLog, &length));
}

const char *nvrtc_compile(struct nvrtc_job *job) {
  compile_on_two_threads(job);
  const char *error = NULL;
  IR_EACH (compilation, job->compilations) {
    if (!error)
      error = fill_images(&job->nvrtc, compilation);
    if (!error && compilation->cubin && job->unit->wants_remarks)
      report_resources(job, compilation);
    job->nvrtc.DestroyProgram(&compilation->program);
  }
  return error;
}
