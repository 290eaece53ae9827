/* NVTX ranges, which name the directives on Nsight's timelines.
   SPDX-License-Identifier: MIT

   NVTX 3 has no library.  A profiler names one of its own in the environment, and that stores its
   functions in the tables of each client that asks. */
#include "device/vendor.h"
#include "report/title.h"
#include <stdlib.h>

/* As in nvtx3/nvtxDetail/nvtxTypes.h. */
enum { NVTX_ETID_CALLBACKS = 1, NVTX_ETID_VERSIONINFO = 3, NVTX_VERSION = 3 };
enum { NVTX_CB_MODULE_CORE = 1, NVTX_CB_MODULE_SIZE = 7 };
enum { NVTX_CBID_CORE_RangePushA = 9, NVTX_CBID_CORE_RangePop = 11, NVTX_CBID_CORE_SIZE = 16 };

static void *functions[NVTX_CB_MODULE_SIZE][NVTX_CBID_CORE_SIZE];

/* No module has more functions than the core. */
static int get_function_table(int module, void ****table, unsigned *count) {
  static void **slots[NVTX_CB_MODULE_SIZE][NVTX_CBID_CORE_SIZE + 1];
  if (module < NVTX_CB_MODULE_CORE || module >= NVTX_CB_MODULE_SIZE)
    return 0;
  for (int id = 1; id < NVTX_CBID_CORE_SIZE; id++)
    slots[module][id] = &functions[module][id];
  if (table)
    *table = slots[module];
  if (count)
    *count = NVTX_CBID_CORE_SIZE;
  return 1;
}

static void ignore_version(uint32_t version) {
  (void)version;
}

static const void *get_export_table(uint32_t id) {
  static const struct {
    size_t bytes;
    __typeof__(get_function_table) *get;
  } callbacks = {sizeof callbacks, get_function_table};
  static const struct {
    size_t bytes;
    uint32_t version, reserved;
    __typeof__(ignore_version) *set;
  } version = {sizeof version, NVTX_VERSION, 0, ignore_version};
  if (id == NVTX_ETID_CALLBACKS)
    return &callbacks;
  return id == NVTX_ETID_VERSIONINFO ? &version : NULL;
}

static unsigned wants(void) {
  const char *path = secure_getenv("NVTX_INJECTION64_PATH");
  int (*inject)(__typeof__(get_export_table) *) = NULL;
  const struct ofr_vendor_function entry[] = {{"InitializeInjectionNvtx2", (void *)&inject, false},
                                              {0}};
  return path && *path && !ofr_vendor_load(path, entry) && inject(get_export_table)
             ? OFR_TITLED_BITS
             : 0;
}

/* A profiler may fill the tables late, or never. */
static void hear(struct ofr_event *event) {
  int (*push)(const char *) =
      (int (*)(const char *))functions[NVTX_CB_MODULE_CORE][NVTX_CBID_CORE_RangePushA];
  int (*pop)(void) = (int (*)(void))functions[NVTX_CB_MODULE_CORE][NVTX_CBID_CORE_RangePop];
  if (!push || !pop)
    return;
  if (event->has_ended)
    pop();
  else
    push(ofr_title(event));
}

const struct ofr_listener ofr_nvtx_listener = {wants, hear};
