/* offramp-fpga: gathers a linked program's kernels into one file, and builds a binary from that.
   SPDX-License-Identifier: MIT */
#include "device/opencl/program.h"
#include "tools/images.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: offramp-fpga source PROGRAM [LIBRARY...] -o KERNELS.cl\n"
    "       offramp-fpga build KERNELS.cl -o BINARY\n"
    "\n"
    "source  writes the kernels of PROGRAM and its shared libraries in single-work-item form.\n"
    "        Name as LIBRARY those that it opens with dlopen.\n"
    "build   compiles them for the device that OFFRAMP_OPENCL_PLATFORM and ACC_DEVICE_NUM\n"
    "        choose.  For a board, use its own compiler instead, such as aoc.\n"
    "\n"
    "Run the program with OFFRAMP_OPENCL_BINARY=BINARY.\n";

static const char HEADING[] = "/* Written by offramp-fpga.  The program refuses a binary without "
                              "its offramp_stamp kernels. */\n"
                              "#if defined(INTELFPGA_CL) || defined(ALTERA_CL)\n"
                              "#define OFFRAMP_NO_ATOMIC64 1\n"
                              "#endif\n";

static FILE *open_output(const char *path) {
  FILE *stream = fopen(path, "wb");
  if (!stream)
    ofr_fatal(NULL, "cannot write %s: %s", path, strerror(errno));
  return stream;
}

static void close_output(FILE *stream, const char *path) {
  if (ferror(stream) || fclose(stream))
    ofr_fatal(NULL, "cannot write %s: %s", path, strerror(errno));
}

static void write_source(char **files, const char *output) {
  struct images images = {0};
  for (char **file = files; *file; file++)
    gather_images(&images, *file);
  if (!images.count)
    ofr_fatal(NULL, "%s has no kernels for an FPGA; was it compiled with offramp?", files[0]);

  FILE *stream = open_output(output);
  (void)fputs(HEADING, stream);
  for (size_t i = 0; i < images.count; i++)
    (void)fprintf(stream, "\n%s\nkernel void %s(void) {}\n", images.sources[i],
                  ofr_opencl_stamp(images.sources[i]));
  close_output(stream, output);
  free_images(&images);
}

static const struct opencl_hardware *chosen_hardware(void) {
  struct ofr_census census = {0};
  ofr_opencl_take_census(&census);
  if (!census.count)
    ofr_fatal(NULL, "%s", census.missing);
  const char *setting = ofr_text_setting("ACC_DEVICE_NUM") ?: "0";
  int number;
  if (!ofr_parse_number(setting, 0, census.count - 1, &number))
    ofr_fatal(NULL, "ACC_DEVICE_NUM is \"%s\", but the devices of \"%s\" are 0 to %d", setting,
              ofr_opencl_survey.chosen->name, census.count - 1);
  return &ofr_opencl_survey.chosen->devices[number];
}

static struct ofr_bytes compile(const struct opencl_hardware *hardware, const char *path) {
  struct ofr_bytes source;
  cl_context context;
  cl_program program;
  ofr_error error = ofr_read_file(path, &source);
  if (!error && !hardware->has_compiler)
    error = "the device has no OpenCL compiler; use the board's own, such as aoc";
  if (!error)
    error = ofr_opencl_create_context(hardware, &context);
  if (!error)
    error = ofr_opencl_build(hardware, context, source.start, &program);
  if (error)
    ofr_fatal(NULL, "cannot build %s for %s: %s", path, hardware->description.name, error);
  struct ofr_bytes binary = ofr_opencl_binary_of(program);
  if (!binary.length)
    ofr_fatal(NULL, "the driver of %s gives no binaries", hardware->description.name);
  ofr_cl.clReleaseProgram(program);
  ofr_cl.clReleaseContext(context);
  free(source.start);
  return binary;
}

static void write_binary(const char *path, const char *output) {
  const struct opencl_hardware *hardware = chosen_hardware();
  struct ofr_bytes binary = compile(hardware, path);
  FILE *stream = open_output(output);
  ofr_write_sealed(stream, hardware->description.name, binary);
  close_output(stream, output);
  free(binary.start);
}

static void refuse_to_overwrite(char **inputs, const char *output) {
  char *target = realpath(output, NULL);
  for (; target && *inputs; inputs++) {
    char *input = realpath(*inputs, NULL);
    if (input && !strcmp(input, target))
      ofr_fatal(NULL, "the output %s is also an input", output);
    free(input);
  }
  free(target);
}

static int misuse(void) {
  (void)fputs(USAGE, stderr);
  return 2;
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
  const char *output = NULL;
  for (int option; (option = getopt_long(argc, argv, "ho:", options, NULL)) != -1;) {
    if (option == 'h' || option == 'v')
      return fputs(option == 'h' ? USAGE : "offramp-fpga " OFFRAMP_VERSION "\n", stdout) < 0;
    if (option != 'o')
      return misuse();
    output = optarg;
  }
  if (!output || argc - optind < 2)
    return misuse();
  const char *command = argv[optind];
  char **inputs = &argv[optind + 1];
  refuse_to_overwrite(inputs, output);
  if (!strcmp(command, "source"))
    write_source(inputs, output);
  else if (!strcmp(command, "build") && !inputs[1])
    write_binary(inputs[0], output);
  else
    return misuse();
  return 0;
}
