/* Building GENERIC: statements with their temporaries, constants, and calls of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_CODE_H
#define OFFRAMP_GCC_CODE_H

#include "gcc/compat.h"

namespace offramp {

/* int64_t: the type of every number that the runtime takes. */
tree word_type();
tree word(int64_t value);
tree as_word(tree value);
/* Of words. */
tree arithmetic(tree_code operation, tree a, tree b);
tree size_of(tree type);
tree is_nonzero(tree value);
/* A pointer to a copy of TEXT. */
tree string_pointer(const char *text);
/* The address of the lvalue OBJECT, whose variable becomes addressable. */
tree address_of(tree object);
/* POINTER as a void *. */
tree as_address(tree pointer);
/* POINTER moved by OFFSET bytes, backwards if CODE is MINUS_EXPR. */
tree displace(tree pointer, tree_code code, tree offset);
/* The bytes from the address FROM up to the address TO, as a word. */
tree bytes_between(tree from, tree to);
/* An array constant of LENGTH BYTES. */
tree char_array(const char *bytes, size_t length);

/* Declares a variable of the compiler's own, with no storage yet.  A dot in SYMBOL keeps it apart
   from every name of the user's. */
tree unit_variable(const std::string &symbol, tree type);
/* A new read-only variable of this unit that starts as VALUE, and so has its type. */
tree static_constant(const char *name, tree value);
/* One that holds BYTES and then a zero. */
tree static_bytes(const char *bytes, size_t length);

/* The C function NAME, which throws nothing.  It is declared on first use. */
tree runtime_function(const char *name, tree result, const std::vector<tree> &parameters);
/* Calls NAME, which takes each pointer among ARGUMENTS as void * and the rest as int64_t. */
tree call_runtime(location_t at, const char *name, tree result, const std::vector<tree> &arguments);

/* A statement that copies BYTES from the address FROM to the address TO. */
tree copy_bytes(location_t at, tree to, tree from, tree bytes);

/* A block of statements in the current function. */
class code {
public:
  explicit code(location_t at) : at(at) {
  }
  void add(tree statement);
  /* Converts VALUE to the type of TARGET. */
  void assign(tree target, tree value);
  /* Runs CLEANUP however BODY is left. */
  void add_guarded(tree body, tree cleanup);
  /* Runs CLEANUP however the statements that are added from now on are left. */
  void defer(tree cleanup);
  /* What FILL adds runs only if CONDITION is not zero; if it is, FILL's temporaries are zero. */
  void add_if(tree condition, const std::function<void()> &fill);
  /* Repeats TURN until it meets an `exit_if` whose CONDITION holds. */
  void add_loop(code &turn);
  void exit_if(tree condition);
  /* A variable of this block. */
  tree temporary(tree type, const char *name);
  /* Evaluates VALUE now.  The result is a constant or a temporary, and may be used many times. */
  tree save(tree value);
  /* The block, as a BIND_EXPR. */
  tree finish();

  const location_t at;

private:
  struct deferral {
    tree earlier_statements, cleanup;
  };
  tree statements = NULL_TREE, variables = NULL_TREE;
  std::vector<deferral> deferrals;
};

} // namespace offramp
#endif
