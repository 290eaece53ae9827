# shellcheck shell=bash
# The runtime's own declarations of the CUDA driver agree with the toolkit's header.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

headers=${CUDA_HOME:-/usr/local/cuda}/include
[ -f "$headers/cuda.h" ] || exit 77
ours=$testsuite/../libruntime/device/cuda

{
  cat <<'END'
#include <cuda.h>
#define TEXT(symbol) #symbol
#define CUDA_FUNCTION(name, suffix, parameters) \
  CUresult (*checked_##name) parameters = name; \
  _Static_assert(!__builtin_strcmp(#name #suffix, TEXT(name)), #name " has another suffix");
END
  # CUDA 12.8 renamed this one, but drivers keep the first version, which older ones have too.
  grep -v cuEventElapsedTime "$ours/driver.def"
  grep -oE '\bCU[A-Z_]+ = [0-9]+' "$ours/driver.h" | sed -E 's/(.*) = (.*)/_Static_assert(\1 == \2, "\1");/'
} >check.c
contains check.c CUDA_ERROR_NOT_READY
"$OFFRAMP_GCC" -Wall -Werror -fsyntax-only -isystem "$headers" check.c
