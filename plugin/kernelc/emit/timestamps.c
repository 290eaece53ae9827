/* Takes the times of source files out of a cubin, so that builds can be reproduced.
   SPDX-License-Identifier: GPL-3.0-or-later

   NVRTC writes each file's time and size into DWARF's line table, as two LEB128 numbers, and has
   no option against it.  A time of zero means unknown. */
#include "kernelc/emit/timestamps.h"

#include "ir/support.h"
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum { LEB_MORE = 0x80, LEB_BITS = 7, LEB_MAX_BYTES = 10 };

static size_t encode(unsigned char *bytes, uint64_t value) {
  size_t count = 0;
  for (; value >= LEB_MORE; value >>= LEB_BITS)
    bytes[count++] = (unsigned char)(value | LEB_MORE);
  bytes[count] = (unsigned char)value;
  return count + 1;
}

static void erase_time_of(const char *path, char *cubin, size_t length) {
  struct stat file;
  /* A time of a byte or two could be mistaken for code. */
  if (stat(path, &file) || file.st_mtime < 1 << (4 * LEB_BITS))
    return;
  unsigned char entry[2 * LEB_MAX_BYTES];
  size_t time_bytes = encode(entry, file.st_mtime);
  size_t entry_bytes = time_bytes + encode(entry + time_bytes, file.st_size);
  for (char *at = cubin; (at = memmem(at, cubin + length - at, entry, entry_bytes));) {
    memset(at, LEB_MORE, time_bytes - 1);
    at[time_bytes - 1] = 0;
  }
}

void erase_timestamps(char *cubin, size_t length, const char *ptx) {
  for (const char *at = ptx; (at = strstr(at, "\t.file\t")) && (at = strchr(at, '"'));) {
    at++;
    erase_time_of(ir_format("%.*s", (int)strcspn(at, "\""), at), cubin, length);
  }
}
