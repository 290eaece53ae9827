/* The words of a command line, and GCC's response files.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "driver/words.h"

#include "ir/files.h"

#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_RESPONSE_FILES = 2000 }; /* as in GCC */

word_list split_words(const char *text, const char *separators) {
  word_list words = {0};
  for (char *rest = ir_format("%s", text), *word; (word = strsep(&rest, separators));)
    if (*word)
      IR_PUSH(words, word);
  return words;
}

bool matches(const char *pattern, const char *word) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

bool has_word(word_list words, const char *word) {
  IR_EACH (each, words)
    if (strcmp(each, word) == 0)
      return true;
  return false;
}

/* Takes the word at *TEXT out of its quotes, in place.  A backslash escapes, even in quotes. */
static char *take_word(char **text) {
  char *word = *text, *from = word, *to = word, quote = 0;
  for (; *from && (quote || !isspace((unsigned char)*from)); from++)
    if (*from == '\\' && from[1])
      *to++ = *++from;
    else if (*from == quote)
      quote = 0;
    else if (!quote && (*from == '"' || *from == '\''))
      quote = *from;
    else
      *to++ = *from;
  *text = from + (*from != '\0');
  *to = '\0';
  return word;
}

/* A file that cannot be read stays a word: GCC takes it for an input, or complains. */
static void add_expanded(word_list *words, const char *word, int *files) {
  char *text = *word == '@' ? ir_read_file(word + 1) : NULL;
  if (!text) {
    IR_PUSH(*words, word);
    return;
  }
  if (++*files > MAX_RESPONSE_FILES)
    error(EXIT_FAILURE, 0, "error: too many response files; does '%s' name itself?", word + 1);
  while (*(text += strspn(text, " \t\r\n\f\v")))
    add_expanded(words, take_word(&text), files);
}

bool read_response_files(word_list *words) {
  word_list expanded = {0};
  int files = 0;
  IR_EACH (word, *words)
    add_expanded(&expanded, word, &files);
  *words = expanded;
  return files > 0;
}

const char *write_response_file(word_list words) {
  int descriptor = memfd_create("offramp", 0);
  FILE *file = fdopen(descriptor, "w");
  if (!file)
    error(EXIT_FAILURE, errno, "cannot make a response file");
  IR_EACH (word, words) {
    fputc('"', file);
    for (const char *c = word; *c; c++)
      fprintf(file, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    fputs("\"\n", file);
  }
  if (fflush(file) || ferror(file))
    error(EXIT_FAILURE, errno, "cannot write a response file");
  return ir_format("@/proc/self/fd/%d", descriptor);
}
