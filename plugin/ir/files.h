/* Reads text files whole.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_FILES_H
#define OFFRAMP_IR_FILES_H

/* The text in PATH, with no byte order mark; null if it cannot be read. */
char *ir_read_file(const char *path);

/* The same for a file that the compiler has read already.  Null unless it is a regular one: a pipe
   is used up, and opening it again could wait for ever. */
char *ir_reread_file(const char *path);

#endif
