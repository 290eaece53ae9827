/* Takes directives from the preprocessor, and hands the parser the code that stands for them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_CAPTURE_H
#define OFFRAMP_GCC_CAPTURE_H

namespace offramp {

void start_capture();

} // namespace offramp
#endif
