/* offramp-gcc and offramp-g++: GCC with the plugin, the runtime and its run path added.
   SPDX-License-Identifier: GPL-3.0-or-later

   Both are links to this program.  It lies beside the plugin, one folder below the runtime. */
#include "ir/support.h"

#include <errno.h>
#include <error.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    error(EXIT_FAILURE, errno, "/proc/self/exe");
  char *folder = dirname(self);

  IR_VEC(char *) command = {0};
  IR_PUSH(command, strstr(program_invocation_short_name, "++") ? OFFRAMP_GXX : OFFRAMP_GCC);
  IR_PUSH(command, ir_format("-fplugin=%s/offramp.so", folder));
  IR_PUSH(command, ir_format("-specs=%s/offramp.specs", folder));
  for (int i = 1; i < argc; i++)
    IR_PUSH(command, argv[i]);
  IR_PUSH(command, NULL);

  /* offramp.specs reads this. */
  if (setenv("OFFRAMP_DRIVER_LIBDIR", dirname(folder), 1) == 0)
    execv(command.items[0], command.items);
  error(EXIT_FAILURE, errno, "cannot run %s", command.items[0]);
}
