/* Binds calls of the OpenACC routines to libofframp, whatever the order of the libraries.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_API_NAMES_H
#define OFFRAMP_GCC_API_NAMES_H

namespace offramp {

/* Call this before start_unit_pass, so that its pass runs after lifting. */
void start_api_names();

} // namespace offramp
#endif
