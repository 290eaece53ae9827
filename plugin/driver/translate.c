/* Reads a command line by the table of flags.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "driver/translate.h"

#include "driver/flags.h"

#include <error.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct translation {
  struct request request;
  word_list given;
  const char *typed; /* the user's flag that the word in hand comes from */
};

struct setting *find_setting(const struct request *request, const char *key) {
  IR_EACH (setting, request->settings)
    if (strcmp(setting->key, key) == 0)
      return setting;
  return NULL;
}

void add_setting(struct request *request, const char *key, const char *item) {
  struct setting *setting = find_setting(request, key);
  if (!setting) {
    setting = IR_NEW(struct setting);
    setting->key = key;
    IR_PUSH(request->settings, setting);
  }
  if (item)
    IR_PUSH(setting->items, item);
}

/* What follows the first SIGN in WORD, or nothing. */
static const char *value_after(const char *word, char sign) {
  const char *at = strchr(word, sign);
  return at ? at + 1 : "";
}

static void translate_word(struct translation *t, const char *word);

static void replace(struct translation *t, const struct flag *flag, const char *word) {
  const char *value = value_after(word, strchr(flag->pattern, ':') ? ':' : '=');
  IR_EACH (part, split_words(flag->text, " ")) {
    size_t fixed = strcspn(part, "$"), key = strcspn(part, "=");
    const char *whole = ir_format("%.*s%s", (int)fixed, part, part[fixed] ? value : "");
    if (*part == '+')
      add_setting(&t->request, ir_copy_bytes(part + 1, key - 1),
                  part[key] ? whole + key + 1 : NULL);
    else if (*part == '=')
      IR_PUSH(t->request.words, whole + 1);
    else
      translate_word(t, whole);
  }
}

static void split(struct translation *t, const char *word) {
  const char *list = value_after(word, '=');
  IR_EACH (item, split_words(list, ","))
    translate_word(t, ir_format("%.*s%s", (int)(list - word), word, item));
}

/* Most such flags tune the card's code, or name its libraries.  These few bear on the source. */
static void take_one_side(struct translation *t, const char *word) {
  IR_EACH (inner, split_words(word + strcspn(word, ",=") + 1, ", \t\"")) {
    if (matches("-[DU]*", inner) && !has_word(t->given, inner))
      error(EXIT_FAILURE, 0,
            "error: %s: offramp reads each file once for host and device, so %s cannot hold for "
            "only one of them. Give it as a flag of its own too, or leave it out",
            t->typed, inner);
    if (matches("-@(I?*|[fq]openmp|openmp|restrict)", inner))
      translate_word(t, inner);
  }
}

static void translate_word(struct translation *t, const char *word) {
  const struct flag *flag = flag_for(word);
  if (!flag)
    IR_PUSH(t->request.words, word);
  else if (flag->action == FLAG_REPLACE)
    replace(t, flag, word);
  else if (flag->action == FLAG_SPLIT)
    split(t, word);
  else if (flag->action == FLAG_ONE_SIDE)
    take_one_side(t, word);
  else if (flag->action == FLAG_REFUSE && strcmp(word, t->typed) == 0)
    error(EXIT_FAILURE, 0, "error: %s: %s", word, flag->text);
  else if (flag->action == FLAG_REFUSE)
    error(EXIT_FAILURE, 0, "error: '%s' in %s: %s", value_after(word, '='), t->typed, flag->text);
}

/* A few flags may have their value in a word of its own, or have none. */
static bool has_optional_value(const char *word, const char *next) {
  const char *pair = ir_format("%s %s", word, next);
  return (matches("-acc ?(very)strict", pair) || matches("-?(q)@(opt|vec)-report [0-9]", pair) ||
          matches("-debug @(none|minimal|full|all|extended|inline-debug-info)", pair)) &&
         access(next, F_OK) != 0;
}

struct request translate(word_list words) {
  struct translation t = {.given = words};
  for (size_t at = 0; at < words.count; at++) {
    const char *word = t.typed = words.items[at];
    const char *next = at + 1 < words.count ? words.items[at + 1] : NULL;
    const struct flag *flag = flag_for(word);
    bool joins = (flag && flag->action == FLAG_JOIN) || (next && has_optional_value(word, next));
    if (flag && flag->action == FLAG_KEEP_TWO) {
      IR_PUSH(t.request.words, word);
      if (next)
        IR_PUSH(t.request.words, words.items[++at]);
    } else if (joins && !next) {
      error(EXIT_FAILURE, 0, "error: %s needs a value", word);
    } else {
      translate_word(&t, t.typed = joins ? ir_format("%s=%s", word, words.items[++at]) : word);
    }
  }
  return t.request;
}
