/* Reads text files whole.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/files.h"

#include "ir/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *ir_read_file(const char *path) {
  static const char mark[] = "\xEF\xBB\xBF";
  FILE *file = fopen(path, "re");
  if (!file)
    return NULL;
  char *buffer = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&buffer, &capacity, '\0', file);
  char *text = ferror(file) ? NULL : ir_copy_bytes(buffer, length < 0 ? 0 : (size_t)length);
  free(buffer);
  fclose(file);
  return text && strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

char *ir_reread_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? ir_read_file(path) : NULL;
}
