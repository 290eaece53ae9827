/* The words of a command line, and GCC's response files.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "driver/words.h"

#include <ctype.h>
#include <errno.h>
#include <error.h>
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

/* Null if PATH cannot be read: GCC then takes the word for the name of an input, or complains. */
static char *read_text(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file)
    return NULL;
  char *buffer = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&buffer, &capacity, '\0', file);
  char *text = ferror(file) ? NULL : ir_format("%s", length < 0 ? "" : buffer);
  free(buffer);
  fclose(file);
  return text && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static void add_expanded(word_list *words, const char *word, int *files) {
  char *text = *word == '@' ? read_text(word + 1) : NULL;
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
