/* A stand-in for the library that Nsight injects, built on NVIDIA's own NVTX headers.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int push(const char *name) {
  return printf("push %s\n", name);
}

static int pop(void) {
  return printf("pop\n");
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get) {
  const NvtxExportTableCallbacks *callbacks = get(NVTX_ETID_CALLBACKS);
  const NvtxExportTableVersionInfo *version = get(NVTX_ETID_VERSIONINFO);
  NvtxFunctionTable table;
  unsigned count;
  if (callbacks->struct_size != sizeof *callbacks || version->struct_size != sizeof *version ||
      version->version != NVTX_VERSION ||
      !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &count) ||
      count < NVTX_CBID_CORE2_SIZE ||
      !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &count))
    return 0;
  version->SetInjectionNvtxVersion(NVTX_VERSION);
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
