/* Chooses the NVIDIA architectures to compile for.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/gpus.h"

#include "kernelc/emit/text.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
  USUAL_GPU = 90,
  OLDEST_USUAL_GPU = 60, /* the first with atomics on doubles */
};

bool gpu_list_has(gpu_list list, int architecture) {
  for (size_t i = 0; i < list.count; i++)
    if (list.items[i] == architecture)
      return true;
  return false;
}

static void add_cubin(struct gpu_choice *choice, int architecture) {
  if (!gpu_list_has(choice->cubins, architecture))
    IR_PUSH(choice->cubins, architecture);
  if (!choice->ptx || architecture < choice->ptx)
    choice->ptx = architecture;
}

static void add_installed_gpus(struct gpu_choice *choice, gpu_list supported) {
  enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!driver)
    return;
  int (*init)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
  int (*get_device)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
  int (*get)(int *, int, int) = (int (*)(int *, int, int))dlsym(driver, "cuDeviceGetAttribute");
  if (!init || !get_device || !get || init(0))
    return;
  for (int number = 0, device, major, minor; !get_device(&device, number); number++)
    if (!get(&major, CAPABILITY_MAJOR, device) && !get(&minor, CAPABILITY_MINOR, device) &&
        gpu_list_has(supported, 10 * major + minor))
      add_cubin(choice, 10 * major + minor);
}

static void choose_default(gpu_list supported, struct gpu_choice *choice) {
  add_installed_gpus(choice, supported);
  if (!choice->cubins.count)
    add_cubin(choice, USUAL_GPU);
  for (size_t i = 0; i < supported.count; i++)
    if (supported.items[i] >= OLDEST_USUAL_GPU && supported.items[i] < choice->ptx)
      choice->ptx = supported.items[i];
}

static const char *add_named(const char *name, gpu_list supported, struct gpu_choice *choice) {
  emit_text known = {0};
  for (size_t i = 0; i < supported.count; i++) {
    const char *spelling = ir_format("sm_%d", supported.items[i]);
    if (!strcmp(name, spelling)) {
      add_cubin(choice, supported.items[i]);
      return NULL;
    }
    text_add_item(&known, spelling);
  }
  return ir_format("this NVRTC cannot compile for the GPU '%s'; it knows %s", name,
                   text_string(&known));
}

/* PGI's `cc35` is a wish: Makefiles name GPUs that NVRTC has since dropped. */
static bool is_retired(const char *name, gpu_list supported) {
  return !strncmp(name, "cc", 2) && strtol(name + 2, NULL, 10) < supported.items[0];
}

const char *choose_gpus(const char *request, gpu_list supported, struct gpu_choice *choice) {
  if (!request) {
    choose_default(supported, choice);
    return NULL;
  }
  const char *error = NULL;
  for (char *rest = ir_format("%s", request); rest && !error;) {
    const char *name = strsep(&rest, ",");
    if (is_retired(name, supported))
      choose_default(supported, choice);
    else
      error = add_named(strncmp(name, "cc", 2) ? name : ir_format("sm_%s", name + 2), supported,
                        choice);
  }
  return error;
}
