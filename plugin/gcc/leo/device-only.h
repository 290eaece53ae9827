/* Refuses device code that `#ifdef __MIC__` would make vanish.
   SPDX-License-Identifier: GPL-3.0-or-later

   That macro promises Knights Corner's intrinsics, so it is never defined. */
#ifndef OFFRAMP_GCC_DEVICE_ONLY_H
#define OFFRAMP_GCC_DEVICE_ONLY_H

namespace offramp {

/* Has the preprocessor note where it tests such macros. */
void watch_device_macros();
/* To be called once the device copies are made. */
void check_device_only_code();

} // namespace offramp
#endif
