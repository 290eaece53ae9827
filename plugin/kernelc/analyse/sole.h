/* Recognising a region that is one parallel nest, so that it can run on any part of its outer loop.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_SOLE_H
#define OFFRAMP_ANALYSE_SOLE_H

#include "kernelc/analyse/access.h"

struct sole_nest {
  struct ir_stmt *loop;
  ir_list before; /* these only read, and may be run any number of times */
  ir_list after;  /* these only store the loop's reductions */
  /* The IFs whose bodies lead to the loop.  If one is not taken, the region is something else. */
  ir_list branches;
};

/* Null unless REGION, which is indexed, is such a nest, touches memory only through its mapped
   arguments, and computes nothing from where that memory lies. */
const struct sole_nest *sole_nest_of(const struct ir_region *region);

/* The load with which a reduction starts.  Its address is an argument, and gets the result. */
const struct ir_stmt *reduction_load(const struct sole_nest *nest,
                                     const struct ir_reduction *reduction);

#endif
