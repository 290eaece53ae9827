/* Whole files, and the sealed ones that hold OpenCL binaries.
   SPDX-License-Identifier: MIT

   Drivers trust a binary and crash on a damaged one.  A sealed file carries a checksum, and a
   label that says what the binary was made for. */
#ifndef OFFRAMP_DEVICE_OPENCL_FILE_H
#define OFFRAMP_DEVICE_OPENCL_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct ofr_bytes {
  char *start;
  size_t length;
};

uint64_t ofr_hash_bytes(const char *start, size_t length);

/* Reads a regular file and puts a zero after it; the caller frees its start.  Returns null, or the
   reason why not. */
const char *ofr_read_file(const char *path, struct ofr_bytes *file);
/* Its two steps.  Opening does not wait for the writer of a pipe. */
FILE *ofr_open_file(const char *path);
const char *ofr_read_stream(FILE *stream, struct ofr_bytes *file);

/* A failure shows in STREAM's error indicator. */
void ofr_write_sealed(FILE *stream, const char *label, struct ofr_bytes binary);

enum ofr_seal { OFR_SEAL_ABSENT, OFR_SEAL_BROKEN, OFR_SEAL_INTACT };
/* If the seal is intact, *LABEL and *BINARY point into FILE. */
enum ofr_seal ofr_unseal(struct ofr_bytes file, const char **label, struct ofr_bytes *binary);

#endif
