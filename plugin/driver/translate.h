/* Reads a command line by the table of flags.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DRIVER_TRANSLATE_H
#define OFFRAMP_DRIVER_TRANSLATE_H

#include "driver/words.h"

/* What the `+KEY=ITEM` words of replacements have gathered for one key. */
struct setting {
  const char *key;
  word_list items; /* in their order */
};

struct request {
  word_list words; /* for GCC */
  IR_VEC(struct setting *) settings;
};

/* Stops with an error at a flag that cannot be honoured. */
struct request translate(word_list words);

/* REQUEST's setting of that KEY, or null. */
struct setting *find_setting(const struct request *request, const char *key);
/* ITEM may be null. */
void add_setting(struct request *request, const char *key, const char *item);

#endif
