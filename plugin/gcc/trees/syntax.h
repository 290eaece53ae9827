/* Reading and rewriting the GENERIC of a parsed function, in C and C++ alike.
   SPDX-License-Identifier: GPL-3.0-or-later

   An *object* here is an lvalue that a clause can name: a variable, what a reference refers to,
   a member or an element. */
#ifndef OFFRAMP_GCC_SYNTAX_H
#define OFFRAMP_GCC_SYNTAX_H

#include "gcc/trees/code.h"
#include "gcc/trees/names.h"

namespace offramp {

/* In the order of creation, so that compilation is repeatable. */
struct by_uid {
  bool operator()(tree a, tree b) const {
    return DECL_UID(a) < DECL_UID(b);
  }
};
using variable_set = std::set<tree, by_uid>;

/* ---- syntax.cc ---- */

/* NODE without parentheses and the wrappers that only hold a location. */
tree bare(tree node);
/* Likewise, and without conversions between arithmetic or pointer types. */
tree unconverted(tree node);

bool is_variable(tree node);
bool is_reference(tree node);
bool has_constant_value(tree variable);
bool is_loop(tree node);
/* Whether NODE is evaluated once, however often it appears. */
bool is_saved(tree node);
/* The function that NODE calls by name, or null. */
tree callee_of(tree node);
/* Whether that is a system header's function of that NAME. */
bool calls_library(tree node, const char *name);

/* Whether TYPE is an integer or a real type. */
bool is_number(tree type);
/* Whether TYPE is an integer, real, complex or pointer type. */
bool is_scalar(tree type);
bool is_array(tree type);
bool is_pointer(tree type); /* and not a reference */
bool is_data_pointer(tree type);
/* Whether TYPE is a class that may own memory outside itself, as a container does. */
bool may_own_memory(tree type);
/* The object that VARIABLE stands for: itself, unless it is a reference. */
tree object_of(tree variable);
/* The variable that OBJECT is, looking through a C++ reference; null for a member or an element.
   In a lambda, a captured variable is its proxy, which has a DECL_VALUE_EXPR. */
tree named_variable(tree object);
/* The reference variable that OBJECT is reached through, or null. */
tree reference_behind(tree object);
/* The target of NODE, if that is an assignment, an increment or a decrement; or null. */
tree modified_by(tree node);
bool same_object(tree a, tree b);

/* ---- walk.cc ---- */

/* Sizes of variable-length types that were evaluated outside every region and loop directive.
   Expressions inside share them, but nothing here enters them. */
void forget_outer_sizes();
void add_outer_size(tree size);
bool is_outer_size(tree node);
/* Calls VISITOR on the place of each size and bound in TYPE that is not a constant. */
void for_each_size(tree type, const std::function<void(tree *)> &visitor);
void for_each_child(tree node, const std::function<void(tree *)> &visitor);
/* Visits NODE, and its children if VISITOR returns true. */
void visit(tree node, const std::function<bool(tree)> &visitor);
bool contains(tree node, const std::function<bool(tree)> &predicate);
unsigned count_mentions(tree node, tree object);

/* The statements of BODY in order, looking into blocks.  An expression loses its wrappers. */
std::vector<tree> statements_of(tree body);
variable_set declared_in(tree node);
variable_set variables_in(tree node);

/* ---- rewrite.cc ---- */

/* Replaces each part of *NODE for which REPLACE returns a tree.  Expressions may be shared with
   other code, so they are copied; statements keep their identity. */
void rewrite(tree *node, const std::function<tree(tree)> &replace);
/* Makes *NODE use the lvalue REPLACEMENT in place of OBJECT. */
void substitute(tree *node, tree object, tree replacement);

/* A local of SCOPE that stands in for the user's NAME, which may be null, in a debugger too.
   It starts as VALUE, if there is one. */
tree stand_in(code &scope, tree type, const char *name, tree value = NULL_TREE);
/* A new reference in SCOPE to the TYPE at ADDRESS; the result is what it refers to. */
tree refer_to(code &scope, tree type, tree address, const char *name);
/* VALUE, after which the temporaries that C++ made for it are destroyed. */
tree full_expression(tree value);

} // namespace offramp
#endif
