/* Puts remarks in order, and prints them as PGI's -Minfo does.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks/minfo.h"

#include <stdlib.h>
#include <string.h>

/* The columns that a line number is right-aligned in. */
enum { MARGIN = 7, INNER_MARGIN = 11 };

/* A remark and those that continue it. */
struct paragraph {
  ir_remarks remarks;
  const struct paragraph *first; /* of its function */
  int line;                      /* in the function's own file */
  int function_line;             /* in FIRST: the least line of them all */
  size_t number;
};
typedef IR_VEC(struct paragraph *) paragraph_list;

static bool same_text(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

static const struct ir_remark *head_of(const struct paragraph *paragraph) {
  return paragraph->remarks.items[0];
}

bool minfo_continues(const struct ir_remark *remark) {
  return remark->kind == IR_REMARK_SCHEDULE || remark->kind == IR_REMARK_DETAIL;
}

static bool is_feedback(const struct ir_remark *head, unsigned targets) {
  bool is_shown = head->kind == IR_REMARK_INFO || head->kind == IR_REMARK_VERDICT ||
                  head->kind == IR_REMARK_MISSED || head->kind == IR_REMARK_KERNEL;
  return is_shown && (!head->targets || head->targets & targets);
}

static paragraph_list paragraphs_of(ir_remarks remarks, unsigned targets) {
  paragraph_list paragraphs = {0};
  struct paragraph *open = NULL;
  IR_EACH (remark, remarks) {
    if (!minfo_continues(remark)) {
      open = IR_NEW(struct paragraph);
      open->number = paragraphs.count;
      if (is_feedback(remark, targets))
        IR_PUSH(paragraphs, open);
    }
    if (open)
      IR_PUSH(open->remarks, remark);
  }
  return paragraphs;
}

/* Code that was inlined from another file stays behind what was said before it. */
static void place(paragraph_list paragraphs) {
  paragraph_list firsts = {0};
  int line = 0;
  IR_EACH (paragraph, paragraphs) {
    const struct ir_remark *head = head_of(paragraph);
    struct paragraph *first = paragraph;
    IR_EACH (known, firsts)
      if (same_text(head_of(known)->user_function, head->user_function))
        first = known;
    if (first == paragraph)
      IR_PUSH(firsts, first);
    if (same_text(head->at.file, head_of(first)->at.file))
      line = head->at.line;
    if (first == paragraph || line < first->function_line)
      first->function_line = line;
    paragraph->first = first;
    paragraph->line = line;
  }
}

/* On one line PGI gives the verdict, then the kernel, then the data. */
static int rank_of(const struct paragraph *paragraph) {
  enum ir_remark_kind kind = head_of(paragraph)->kind;
  return kind == IR_REMARK_INFO ? 2 : kind == IR_REMARK_KERNEL;
}

static int compare_paragraphs(const void *left, const void *right) {
  const struct paragraph *a = *(struct paragraph *const *)left;
  const struct paragraph *b = *(struct paragraph *const *)right;
  const long differences[] = {a->first->function_line - b->first->function_line,
                              (long)a->first->number - (long)b->first->number, a->line - b->line,
                              rank_of(a) - rank_of(b), (long)a->number - (long)b->number};
  for (size_t d = 0; d < sizeof differences / sizeof *differences; d++)
    if (differences[d])
      return differences[d] < 0 ? -1 : 1;
  return 0;
}

static bool say_the_same(const struct paragraph *a, const struct paragraph *b) {
  bool same = a->remarks.count == b->remarks.count;
  for (size_t r = 0; same && r < a->remarks.count; r++) {
    const struct ir_remark *own = a->remarks.items[r], *theirs = b->remarks.items[r];
    same = own->at.line == theirs->at.line && own->at.column == theirs->at.column &&
           same_text(own->text, theirs->text);
  }
  return same;
}

/* A constructor is compiled twice, and a function may be inlined twice. */
static bool is_repeat(paragraph_list sorted, size_t at) {
  const struct paragraph *paragraph = sorted.items[at];
  while (at-- && sorted.items[at]->first == paragraph->first &&
         sorted.items[at]->line == paragraph->line)
    if (say_the_same(sorted.items[at], paragraph))
      return true;
  return false;
}

/* A bare line number would be taken for one of the function's own FILE. */
static struct ir_remark *seen_from(const char *file, struct ir_remark *remark) {
  if (remark->kind != IR_REMARK_DETAIL && remark->at.file && !same_text(remark->at.file, file))
    remark->text = ir_format("%s [in %s]", remark->text, basename(remark->at.file));
  return remark;
}

ir_remarks minfo_arrange(ir_remarks remarks, unsigned targets) {
  paragraph_list paragraphs = paragraphs_of(remarks, targets);
  ir_remarks arranged = {0};
  if (!paragraphs.count)
    return arranged;
  place(paragraphs);
  qsort((void *)paragraphs.items, paragraphs.count, sizeof(struct paragraph *), compare_paragraphs);
  for (size_t at = 0; at < paragraphs.count; at++)
    if (!is_repeat(paragraphs, at))
      IR_EACH (remark, paragraphs.items[at]->remarks)
        IR_PUSH(arranged, seen_from(head_of(paragraphs.items[at]->first)->at.file, remark));
  return arranged;
}

/* With no LINE, the text stands under that of the remark before. */
static void print_text(FILE *out, int margin, int line, const char *text) {
  for (char *rest = ir_format("%s", text); rest; line = 0)
    if (line)
      fprintf(out, "%*d, %s\n", margin, line, strsep(&rest, "\n"));
    else
      fprintf(out, "%*s  %s\n", margin, "", strsep(&rest, "\n"));
}

void minfo_print(FILE *out, ir_remarks arranged) {
  const struct ir_remark *previous = NULL; /* the last that is no detail */
  IR_EACH (remark, arranged) {
    if (remark->kind == IR_REMARK_DETAIL) {
      print_text(out, INNER_MARGIN, 0, remark->text);
      continue;
    }
    if (!previous || !same_text(previous->user_function, remark->user_function)) {
      fprintf(out, "%s:\n", remark->user_function ? remark->user_function : remark->at.file);
      previous = NULL;
    }
    bool is_schedule = remark->kind == IR_REMARK_SCHEDULE;
    bool repeats_line = !is_schedule && previous && previous->kind != IR_REMARK_SCHEDULE &&
                        previous->at.line == remark->at.line;
    print_text(out, is_schedule ? INNER_MARGIN : MARGIN, repeats_line ? 0 : remark->at.line,
               remark->text);
    previous = remark;
  }
}

unsigned minfo_targets(const char *list) {
  static const char *const names[OFFRAMP_TARGET_COUNT] = {"multicore", "nvidia", "opencl", "fpga"};
  unsigned targets = 0;
  for (char *rest = ir_format("%s", list); rest;) {
    const char *name = strsep(&rest, ",");
    unsigned target = 0;
    while (target < OFFRAMP_TARGET_COUNT && strcmp(name, names[target]) != 0)
      target++;
    if (target == OFFRAMP_TARGET_COUNT)
      return 0;
    targets |= 1U << target;
  }
  return targets;
}
