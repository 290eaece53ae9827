/* Lowers the directives that move data, wait or choose devices.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_DATA_H
#define OFFRAMP_GCC_DATA_H

#include "gcc/lower/marker.h"

namespace offramp {

/* Each returns the statement that replaces MARK's, with the directives inside it lowered too. */
tree lower_data(const marker &mark); /* and a `declare` in a block */
tree lower_host_data(const marker &mark);
/* The runtime's FUNCTION takes the directive's record. */
tree lower_standalone(const marker &mark, const char *function);
/* FUNCTION takes a site, a device type and a device number, and for `set` a queue. */
tree lower_device_directive(const marker &mark, const char *function);

} // namespace offramp
#endif
