/* Turns the kernel compiler's HOST functions into functions of this unit.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_HOST_H
#define OFFRAMP_GCC_HOST_H

#include "gcc/trees/code.h"

#include "ir/ir.h"

namespace offramp {

/* The name of the widest offramp_simd that the user's options already ask for, or null. */
const char *simd_in_options();

/* Defines every HOST function of ANSWER.  Its other symbols go by those of LIFTED. */
void define_host_functions(const ir_unit *answer, ir_unit *lifted);

/* The function or variable behind a symbol of that answer; null for a library function that the
   user's code does not name. */
tree declaration_of(const ir_symbol *symbol);

/* ---- Between the parts of the generator ---- */

bool is_host_function(const ir_symbol *symbol);
/* The statements of SOURCE, which set the result of the current function. */
tree host_body(class host_scope &scope, const ir_function *source);

tree host_type(ir_type type);

/* The function being made, as far as expressions and calls need it. */
class host_scope {
public:
  host_scope(const ir_function *source, tree decl);
  tree variable(const ir_var *var);
  tree new_local(tree type, const char *name);

  location_t at;
  tree locals = NULL_TREE;
  bool truncates[IR_PTR + 1] = {}; /* by type: it converts such floating values to integers */

private:
  std::vector<tree> variables; /* by id */
};

tree host_expr(host_scope &scope, const ir_expr *expr);
/* MEMORY as an lvalue of TYPE, OFFSET bytes on. */
tree host_memory(host_scope &scope, const ir_memory &memory, tree type, unsigned offset = 0);
/* VALUE's bits in TYPE. */
tree reinterpret_as(tree type, tree value);
tree call_builtin(location_t at, built_in_function function, std::vector<tree> arguments);

/* Each returns the statement's code, whose value is the result if it has one. */
tree host_call(host_scope &scope, const ir_stmt *call);
tree host_atomic(host_scope &scope, const ir_stmt *atomic);

} // namespace offramp
#endif
