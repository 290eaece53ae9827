/* What the flags of pgcc, nvc, icc and swacc mean here.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DRIVER_FLAGS_H
#define OFFRAMP_DRIVER_FLAGS_H

enum flag_action {
  FLAG_ACCEPT,   /* it changes speed or messages at most */
  FLAG_REPLACE,  /* by the words of TEXT */
  FLAG_REFUSE,   /* TEXT says why, and what to do */
  FLAG_JOIN,     /* `-x value` is `-x=value` */
  FLAG_SPLIT,    /* `-x=a,b` is `-x=a -x=b` */
  FLAG_ONE_SIDE, /* its value holds flags for only one of a vendor's two compilations */
  FLAG_KEEP_TWO, /* GCC's own, and the next word is its value, whatever that looks like */
};

/* In a replacement, `$` is the flag's value: what follows its first `:` if PATTERN has one, or else
   its first `=`.  Each word is then looked up in its turn, but for these:

     +KEY, +KEY=ITEM   adds to a setting: the plugin's argument of that name, or one of
                       `target`, `acc`, `report` and `library`, which command.c resolves
     =WORD             goes to GCC as it is */
struct flag {
  const char *pattern; /* as in the shell, with ksh's extensions */
  enum flag_action action;
  const char *text;
};

/* The first row that WORD matches, or null if it is for GCC to judge. */
const struct flag *flag_for(const char *word);

#endif
