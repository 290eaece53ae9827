/* What only the C or only the C++ front end can answer or do.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_FRONT_END_H
#define OFFRAMP_GCC_FRONT_END_H

#include "gcc/compat.h"

namespace offramp {

bool is_closure_type(tree type);
/* As the type of `auto f = [] {}` is, until its initialiser has been parsed. */
bool is_yet_to_be_deduced(tree type);
bool is_this_pointer(tree pointer);
/* Whether VARIABLE is a constant of C++ that needs no storage, and so may have none. */
bool is_named_constant(tree variable);
/* EXPRESSION as an INTEGER_CST, or null. */
tree integer_constant(tree expression);
/* The number of elements of the array TYPE, or null if it does not say. */
tree array_length(tree type);
/* The outermost bound that the declaration of an array PARAMETER gave, or null.  Only C keeps it.
 */
tree declared_bound(tree parameter);

/* Whether the parser is in a block, and not in a class or at file scope. */
bool is_parsing_block();
/* Adds a call to the block that is being parsed.  ARGUMENTS is a TREE_LIST. */
void add_parsed_call(location_t at, tree function, tree arguments);
/* Makes FUNCTION, from build_fn_decl, fit to be called in code that the front end will fold. */
void adopt_c_function(tree function);
/* Lets a clause take the address of a `register` variable of C. */
void allow_address(tree declaration);
/* To be called before the body of FUNCTION, the current one, is changed. */
void save_constexpr_body(tree function);
/* Makes FUNCTION, one of C++, no longer `constexpr`. */
void stop_constant_evaluation(tree function);
/* To be called after expressions were changed in place. */
void forget_folded_expressions();

} // namespace offramp
#endif
