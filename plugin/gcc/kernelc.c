/* Runs the kernel compiler on a unit.  cc1 has no pex_run, so this uses posix_spawn.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/kernelc.h"

#include "ir/text.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Files rather than pipes: neither side can block the other, or die of the other's early exit. */
static const char *open_text(FILE **file, const char *keep, const char *ending) {
  const char *name = keep ? ir_format("%s%s", keep, ending) : "a temporary file";
  *file = keep ? fopen(name, "w+e") : fdopen(memfd_create("offramp", MFD_CLOEXEC), "w+");
  return *file ? NULL : ir_format("cannot create %s: %s", name, strerror(errno));
}

static const char *write_question(FILE *file, const struct ir_unit *unit) {
  ir_print_unit(file, unit);
  if (fflush(file) || ferror(file) || fseek(file, 0, SEEK_SET))
    return ir_format("cannot write the input of the kernel compiler: %s", strerror(errno));
  return NULL;
}

static const char *run_child(const char *const *command, FILE *input, FILE *output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  pid_t child;
  int failure = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    return ir_format("cannot run the kernel compiler %s: %s", command[0],
                     strerror(failure ? failure : errno));
  if (WIFSIGNALED(status))
    return ir_format("the kernel compiler %s was killed by signal %d (%s)", command[0],
                     WTERMSIG(status), strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status))
    return ir_format("the kernel compiler %s failed with status %d", command[0],
                     WEXITSTATUS(status));
  return NULL;
}

static const char *check_host_functions(const struct ir_unit *answer) {
  IR_EACH (function, answer->functions) {
    const char *fault = function->kind == IR_FUNCTION_HOST ? ir_verify(function) : NULL;
    if (fault)
      return ir_format("in %s, %s", function->symbol->name, fault);
  }
  return NULL;
}

static const char *read_answer(FILE *file, struct ir_unit **answer) {
  long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  char *text = ir_alloc(length < 0 ? 0 : (size_t)length);
  if (length < 0 || fseek(file, 0, SEEK_SET) ||
      fread(text, 1, (size_t)length, file) != (size_t)length)
    return ir_format("cannot read the answer of the kernel compiler: %s", strerror(errno));
  const char *fault = NULL;
  *answer = ir_read_unit(text, (size_t)length, &fault);
  if (*answer)
    fault = check_host_functions(*answer);
  return fault ? ir_format("the answer of the kernel compiler is malformed: %s", fault) : NULL;
}

struct ir_unit *run_kernelc(const struct ir_unit *unit, const char *const *command,
                            const char *keep, const char **error) {
  FILE *input = NULL, *output = NULL;
  struct ir_unit *answer = NULL;
  bool failed =
      (*error = open_text(&input, keep, ".lifted.ir")) ||
      (*error = open_text(&output, keep, ".answer.ir")) || (*error = write_question(input, unit)) ||
      (*error = run_child(command, input, output)) || (*error = read_answer(output, &answer));
  if (input)
    fclose(input);
  if (output)
    fclose(output);
  return failed ? NULL : answer;
}
