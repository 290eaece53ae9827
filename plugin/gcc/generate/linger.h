/* Lets the wait at the end of a directive move later, while the program cannot tell.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LINGER_H
#define OFFRAMP_GCC_LINGER_H

namespace offramp {

void start_lingering();

} // namespace offramp
#endif
