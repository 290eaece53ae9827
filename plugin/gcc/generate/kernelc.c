/* Runs the kernel compiler on a unit.  cc1 has no pex_run, so this uses posix_spawn.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/kernelc.h"

#include "ir/text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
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

static const char *cannot_run(const struct kernelc_child *child, int cause) {
  return ir_format("cannot run the kernel compiler %s: %s", child->program, strerror(cause));
}

static const char *start_child(struct kernelc_child *child, const char *const *command, FILE *input,
                               FILE *output) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return cannot_run(child, errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], KERNELC_SEQUEL);
  int failure =
      posix_spawn(&child->process, command[0], &actions, NULL, (char *const *)command, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  child->sequel = ends[0];
  return failure ? cannot_run(child, failure) : NULL;
}

static const char *await_exit(struct kernelc_child *child) {
  int status = 0;
  pid_t process = child->process;
  child->process = 0;
  if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0)
    return cannot_run(child, errno);
  if (WIFSIGNALED(status))
    return ir_format("the kernel compiler %s was killed by signal %d (%s)", child->program,
                     WTERMSIG(status), strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status))
    return ir_format("the kernel compiler %s failed with status %d", child->program,
                     WEXITSTATUS(status));
  return NULL;
}

static const char *await_answer(struct kernelc_child *child) {
  char sign;
  if (TEMP_FAILURE_RETRY(read(child->sequel, &sign, 1)) == 1)
    return NULL;
  close(child->sequel);
  return await_exit(child);
}

static const char *check_host_functions(const struct ir_unit *answer) {
  IR_EACH (function, answer->functions) {
    const char *fault = function->kind == IR_FUNCTION_HOST ? ir_verify(function) : NULL;
    if (fault)
      return ir_format("in %s, %s", function->symbol->name, fault);
  }
  return NULL;
}

/* The text form holds no zero byte, so one call reads it all. */
static const char *read_answer(FILE *file, struct ir_unit **answer) {
  char *text = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&text, &capacity, '\0', file);
  const char *fault = ferror(file) ? strerror(errno) : NULL;
  if (!fault)
    *answer = ir_read_unit(length < 0 ? "" : text, length < 0 ? 0 : (size_t)length, &fault);
  free(text);
  if (*answer)
    fault = check_host_functions(*answer);
  return fault ? ir_format("the answer of the kernel compiler is malformed: %s", fault) : NULL;
}

static const char *read_from_start(FILE *file, struct ir_unit **answer) {
  if (fseek(file, 0, SEEK_SET))
    return ir_format("cannot read the answer of the kernel compiler: %s", strerror(errno));
  return read_answer(file, answer);
}

struct ir_unit *run_kernelc(const struct ir_unit *unit, const char *const *command,
                            const char *keep, struct kernelc_child *child, const char **error) {
  FILE *input = NULL, *output = NULL;
  struct ir_unit *answer = NULL;
  *child = (struct kernelc_child){.program = command[0]};
  bool failed = (*error = open_text(&input, keep, ".lifted.ir")) ||
                (*error = open_text(&output, keep, ".answer.ir")) ||
                (*error = write_question(input, unit)) ||
                (*error = start_child(child, command, input, output)) ||
                (*error = await_answer(child)) || (*error = read_from_start(output, &answer));
  if (input)
    fclose(input);
  if (output)
    fclose(output);
  return failed ? NULL : answer;
}

static void fill_images(struct ir_unit *answer, const struct ir_unit *rest) {
  IR_EACH (image, answer->images)
    IR_EACH (made, rest->images)
      if (made->kind == image->kind && made->architecture == image->architecture)
        *image = *made;
}

struct ir_unit *finish_kernelc(struct kernelc_child *child, struct ir_unit *answer,
                               const char **error) {
  struct ir_unit *rest = NULL;
  FILE *sequel = fdopen(child->sequel, "r");
  if (!sequel) {
    *error = cannot_run(child, errno);
    return NULL;
  }
  const char *fault = read_answer(sequel, &rest);
  fclose(sequel);
  if ((*error = await_exit(child)) || (*error = fault))
    return NULL;
  fill_images(answer, rest);
  return rest;
}
