/* Finding the pipeline images in a linked program and its shared libraries.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_TOOLS_IMAGES_H
#define OFFRAMP_TOOLS_IMAGES_H

#include <stddef.h>

/* Sorted and distinct, so that the order of linking does not matter. */
struct images {
  char **sources;
  size_t count;
};

/* Adds those of the file at PATH and of the libraries that it needs.  A failure is fatal. */
void gather_images(struct images *images, const char *path);
void free_images(struct images *images);

#endif
