/* offramp-gcc and offramp-g++: GCC with the plugin, the runtime and its run path added.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <errno.h>
#include <error.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char *self = realpath("/proc/self/exe", NULL);
  char **command = calloc((size_t)argc + 8, sizeof *command);
  if (!self || !command)
    error(EXIT_FAILURE, errno, "cannot find my own file");
  char *folder = dirname(self);
  int count = 0;
  command[count++] = strstr(program_invocation_short_name, "++") ? OFFRAMP_GXX : OFFRAMP_GCC;
  if (asprintf(&command[count++], "-fplugin=%s/offramp.so", folder) < 0)
    error(EXIT_FAILURE, errno, "asprintf");
  for (int i = 1; i < argc; i++)
    command[count++] = argv[i];
  folder = dirname(folder);
  if (asprintf(&command[count++], "-L%s", folder) < 0 ||
      asprintf(&command[count++], "-Wl,-rpath,%s", folder) < 0)
    error(EXIT_FAILURE, errno, "asprintf");
  command[count++] = "-lofframp";
  execv(command[0], command);
  error(EXIT_FAILURE, errno, "cannot run %s", command[0]);
}
