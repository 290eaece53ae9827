/* The names of source files as programs hold them, so that a build need not show its folder.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_FILE_NAMES_H
#define OFFRAMP_GCC_FILE_NAMES_H

namespace offramp {

/* PATH after -ffile-prefix-map and its kin.  The kernel IR holds such names.  Null stays null. */
const char *embedded_name(const char *path);

/* The reverse, for diagnostics. */
const char *path_of_embedded(const char *name);

/* The working folder, mapped in the same way, as a debugger is to look for it. */
const char *embedded_folder();

} // namespace offramp
#endif
