/* Turns a choice between addresses into a choice between values, in device copies.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ADDRESS_CHOICE_H
#define OFFRAMP_GCC_ADDRESS_CHOICE_H

namespace offramp {

/* Adds that pass to GCC's early optimisations. */
void start_address_choice();

} // namespace offramp
#endif
