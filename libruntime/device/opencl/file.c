/* Whole files, and the sealed ones that hold OpenCL binaries.
   SPDX-License-Identifier: MIT */
#include "device/opencl/file.h"

#include "device/device.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static const char MAGIC[16] = "offramp binary\n";

/* The binary follows, and then the label with its zero. */
struct header {
  char magic[sizeof MAGIC];
  uint64_t binary_length, checksum;
};

/* FNV-1a. */
uint64_t ofr_hash_bytes(const char *start, size_t length) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)start[i]) * 0x100000001b3;
  return hash;
}

const char *ofr_read_stream(FILE *stream, struct ofr_bytes *file) {
  struct stat status;
  if (fstat(fileno(stream), &status))
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "not a regular file";
  file->start = ofr_allocate((size_t)status.st_size + 1);
  file->length = fread(file->start, 1, (size_t)status.st_size, stream);
  return ferror(stream) ? strerror(errno) : NULL;
}

FILE *ofr_open_file(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  return descriptor < 0 ? NULL : fdopen(descriptor, "rb");
}

const char *ofr_read_file(const char *path, struct ofr_bytes *file) {
  *file = (struct ofr_bytes){0};
  FILE *stream = ofr_open_file(path);
  if (!stream)
    return strerror(errno);
  const char *reason = ofr_read_stream(stream, file);
  (void)fclose(stream);
  return reason;
}

static uint64_t checksum(struct ofr_bytes binary, const char *label, size_t label_bytes) {
  return ofr_hash_bytes(binary.start, binary.length) ^ ofr_hash_bytes(label, label_bytes);
}

void ofr_write_sealed(FILE *stream, const char *label, struct ofr_bytes binary) {
  size_t label_bytes = strlen(label) + 1;
  struct header header = {.binary_length = binary.length,
                          .checksum = checksum(binary, label, label_bytes)};
  memcpy(header.magic, MAGIC, sizeof MAGIC);
  (void)fwrite(&header, sizeof header, 1, stream);
  (void)fwrite(binary.start, 1, binary.length, stream);
  (void)fwrite(label, 1, label_bytes, stream);
}

enum ofr_seal ofr_unseal(struct ofr_bytes file, const char **label, struct ofr_bytes *binary) {
  struct header header;
  if (file.length < sizeof MAGIC || memcmp(file.start, MAGIC, sizeof MAGIC) != 0)
    return OFR_SEAL_ABSENT;
  if (file.length < sizeof header)
    return OFR_SEAL_BROKEN;
  memcpy(&header, file.start, sizeof header);
  size_t rest = file.length - sizeof header;
  if (header.binary_length >= rest)
    return OFR_SEAL_BROKEN;
  *binary = (struct ofr_bytes){file.start + sizeof header, header.binary_length};
  *label = binary->start + binary->length;
  return header.checksum == checksum(*binary, *label, rest - binary->length) ? OFR_SEAL_INTACT
                                                                             : OFR_SEAL_BROKEN;
}
