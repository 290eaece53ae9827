/* The words of a command line, and GCC's response files.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DRIVER_WORDS_H
#define OFFRAMP_DRIVER_WORDS_H

#include "ir/support.h"

typedef IR_VEC(const char *) word_list;

/* The parts of TEXT between any of SEPARATORS, but for the empty ones. */
word_list split_words(const char *text, const char *separators);
bool has_word(word_list words, const char *word);
/* PATTERN is as in the shell, with ksh's extensions. */
bool matches(const char *pattern, const char *word);

/* Replaces each `@FILE` among *WORDS by the words in that file.  Returns whether there was one. */
bool read_response_files(word_list *words);
/* An `@FILE` that stands for WORDS, in this process and in what it executes. */
const char *write_response_file(word_list words);

#endif
