# shellcheck shell=bash
# Code that only __MIC__ would enable is found when the preprocessor runs apart, too.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cat >lost.c <<'END'
int main(void) {
  int missing = 1;
#pragma offload target(mic)
  {
#ifdef __MIC__
    missing = 0;
#endif
  }
  return missing;
}
END
refuses 'lost.c:5:.*error: .*__MIC__' offramp-gcc -save-temps -c lost.c
offramp-gcc -E lost.c -o lost.i
refuses 'lost.c:5:.*error: .*__MIC__' offramp-gcc -c lost.i
offramp-gcc -save-temps -D__MIC__ lost.c -o wanted
ACC_DEVICE_TYPE=emulator ./wanted
