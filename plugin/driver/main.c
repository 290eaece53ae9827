/* offramp-gcc and offramp-g++: GCC with the plugin, the runtime and its run path added, and with
   the flags of other vendors' compilers translated. SPDX-License-Identifier: GPL-3.0-or-later

   Both are links to this program.  It lies beside the plugin, one folder below the runtime. */
#include "driver/command.h"

#include <errno.h>
#include <error.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

/* A link may stand in for a vendor's compiler, under that one's name. */
static bool is_called(const char *pattern) {
  return matches(pattern, program_invocation_short_name);
}

int main(int argc, char **argv) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    error(EXIT_FAILURE, errno, "/proc/self/exe");
  char *folder = dirname(self);

  word_list given = {(const char **)argv + 1, argc - 1, argc - 1};
  bool had_files = read_response_files(&given);
  struct request request = translate(given);
  if (is_called("swa@(cc|CC)"))
    add_setting(&request, "sunway", NULL);
  word_list arguments = arguments_for(request, folder);

  word_list command = {0};
  IR_PUSH(command, is_called("@(*++*|swaCC|pgCC|pgcpp|icpc)") ? OFFRAMP_GXX : OFFRAMP_GCC);
  /* What came in files may be too long for a command line. */
  if (had_files)
    IR_PUSH(command, write_response_file(arguments));
  else
    IR_EACH (argument, arguments)
      IR_PUSH(command, argument);
  IR_PUSH(command, NULL);

  /* offramp.specs reads this. */
  if (setenv("OFFRAMP_DRIVER_LIBDIR", dirname(folder), 1) == 0)
    execv(command.items[0], (char *const *)command.items);
  error(EXIT_FAILURE, errno, "cannot run %s", command.items[0]);
}
