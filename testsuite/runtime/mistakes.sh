# A mistake with data stops the program, naming the variable, the file and the line.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

offramp-gcc -O2 "$here/support/mistakes.c" -o mistakes
export ACC_DEVICE_TYPE=emulator
./mistakes none

blames() {
  local line
  line=$(grep -nF "/* $1 */" "$here/support/mistakes.c" | cut -d: -f1)
  refuses "mistakes.c:$line: in main: error: $2" ./mistakes "$1"
}
blames absent 'p\[50 ?: ?5\] is not present on emulator device 0'
blames pointer 'p is not present'
blames partial 'p\[0 ?: ?20\] is partly present.* 80 bytes.*a\[10 ?: ?20\], from line 13,'
blames exit 'a\[20 ?: ?20\] is partly present'
blames update 'a\[40 ?: ?1\] is not present'
blames use_device 'p is not present'
blames negative 'the length of p\[.*\] is negative'
blames memory 'out of memory on emulator device 0: vast\[.*\] needs 1125899906842624 bytes'
blames queue '-12 is not an async queue'
blames shutdown '.*cannot be shut down inside a construct that holds a\['
refuses 'in acc_free: error: .*freed already' ./mistakes free
refuses 'in acc_map_data: error: .*present already' ./mistakes map
refuses 'in acc_unmap_data: error: ' ./mistakes unmap
refuses 'there is no emulator device 7' ./mistakes number
