/* What the files of lifting share.
   SPDX-License-Identifier: GPL-3.0-or-later

   Code that does not fit is reported with `refuse`, and lifting then goes on with any stand-in
   value to the end of the statement.  Nothing made after a refusal is kept. */
#ifndef OFFRAMP_GCC_LIFTER_H
#define OFFRAMP_GCC_LIFTER_H

#include "gcc/lift/lift.h"
#include "gcc/trees/names.h"
#include "gcc/trees/statements.h"

// clang-format off
#include "basic-block.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "internal-fn.h"
#include "ssa.h"
// clang-format on

#include "ir/build.h"
#include "ir/walk.h"

namespace offramp {

/* A scalar, or the two parts of a complex number. */
struct lifted {
  ir_expr *real, *imaginary;
  lifted(ir_expr *real = nullptr, ir_expr *imaginary = nullptr) : real(real), imaginary(imaginary) {
  }
};

/* A variable of the function that lives in memory. */
struct local {
  tree decl;
  ir_var *address;
  bool is_clobbered;
};

/* The lifting of one function. */
struct lifter {
  ir_builder b = {};
  location_t at = UNKNOWN_LOCATION; /* of the statement in hand */
  lift_refusal *refusal = nullptr;
  const compute_region *source = nullptr; /* these two are null for a routine */
  ir_region *region = nullptr;
  ir_expr *result_address = nullptr;            /* of a routine that returns through memory */
  std::map<tree, lifted> names;                 /* the variables of SSA names */
  std::map<tree, std::vector<ir_expr *>> words; /* of those that lift_wide_move splits */
  std::map<tree, ir_expr *> addresses;
  std::vector<local> locals;
  std::map<tree, size_t> local_numbers;

  bool refused() const {
    return refusal->reason;
  }
};

/* lift-unit.cc */
void refuse(lifter &l, const char *reason);
void set_location(lifter &l, location_t at);
const char *user_name_of(tree decl); /* or null */
ir_expr *address_of_static(lifter &l, tree variable);
ir_symbol *routine_symbol(tree function); /* which is lifted later, if it is a device copy */
ir_symbol *library_symbol(const char *name, tree function);
/* What is at OFFSET in the region's record: a parameter, a constant or null. */
ir_expr *record_field(const lifter &l, int64_t offset);

/* lift-flow.cc: fills the function's body from cfun's, after what L's builder has emitted. */
void lift_body(lifter &l);

/* lift-local.cc */
ir_expr *address_of_local(lifter &l, tree decl);
void lift_clobber(lifter &l, tree object);
/* A statement that keeps ADDRESS's local alive up to here, and does nothing. */
void mention(lifter &l, ir_var *address);
/* The locals that GCC marked no end for, and that must outlive the loop of HEADER. */
std::vector<ir_var *> locals_around(const lifter &l, basic_block header);
/* Ends the lifting of a structured function, whose variables from FIRST_SELECTOR on are those that
   structuring added. */
void place_variables(lifter &l, size_t first_selector);

/* lift-value.cc */
bool is_complex(tree type);
bool is_passed_in_memory(tree type);
ir_type unsigned_of(ir_type type);
/* A pointer or a bool, which have few operators of their own, as an unsigned integer. */
ir_expr *as_number(ir_expr *value);
ir_type type_of(lifter &l, tree type); /* of the parts, if it is complex */
/* VALUE, an integer of any type, cut down to the precision of TYPE. */
ir_expr *fit_to(lifter &l, tree type, ir_expr *value);
ir_expr *convert_to(lifter &l, tree type, ir_expr *value);
/* The bits of VALUE from FIRST_BIT on, seen as TYPE.  Neither is a long double. */
ir_expr *bits_as(lifter &l, tree type, ir_expr *value, int64_t first_bit);
lifted variables_of(lifter &l, tree name);
void define(lifter &l, tree name, lifted value);
/* Whether TEST holds for every statement that reads the SSA name NAME. */
bool all_uses(tree name, bool (*test)(const gimple *));
/* Of an SSA name, a constant, an address, or an expression of those. */
lifted value_of(lifter &l, tree operand);
ir_expr *scalar_of(lifter &l, tree operand);
/* OPERAND, which counts bytes, as an i64. */
ir_expr *bytes_of(lifter &l, tree operand);

/* lift-operation.cc */
lifted lift_operation(lifter &l, tree_code code, tree type, tree first, tree second, tree third);

/* lift-complex.cc */
lifted complex_operation(lifter &l, tree_code code, lifted a, lifted b);
/* The <complex.h> function NAME, with no suffix; a null `real` if it is not known. */
lifted complex_function(lifter &l, const std::string &name, const std::vector<lifted> &arguments);

/* lift-memory.cc */
ir_expr *address_of_object(lifter &l, tree object);
lifted load_object(lifter &l, tree object);
/* Sets TARGET, an SSA name or an object in memory. */
void assign_to(lifter &l, tree target, lifted value);
void lift_aggregate_assignment(lifter &l, tree target, tree source);
/* Lifts ASSIGNMENT if it is half of a copy that GCC makes through an integer of over 64 bits. */
bool lift_wide_move(lifter &l, gassign *assignment);
lifted load_from(lifter &l, ir_expr *address, tree type);
void store_to(lifter &l, ir_expr *address, lifted value);
/* Puts OPERAND, an aggregate or a complex value, at ADDRESS. */
void copy_operand_to(lifter &l, ir_expr *address, tree operand);
void copy_to_object(lifter &l, tree target, ir_expr *address);
ir_expr *allocate_for(lifter &l, tree type, const char *name);
void emit_copy(lifter &l, ir_memory to, ir_memory from, ir_expr *bytes);
void emit_fill(lifter &l, ir_memory to, ir_expr *byte, ir_expr *bytes);

/* lift-call.cc */
void lift_call(lifter &l, gcall *call);
/* Gives CALL's result VALUE, if anything takes that result. */
void set_result(lifter &l, gcall *call, lifted value);
ir_expr *argument(lifter &l, gcall *call, unsigned number);

/* These lift CALL if NAME, which has no `__builtin_`, is one of their functions. */
bool lift_math_call(lifter &l, gcall *call, const std::string &name);    /* lift-math.cc */
bool lift_atomic_call(lifter &l, gcall *call, const std::string &name);  /* lift-atomic.cc */
bool lift_builtin_call(lifter &l, gcall *call, const std::string &name); /* lift-builtin.cc */
/* And these, if it is one of their internal functions. */
bool lift_internal_call(lifter &l, gcall *call);
void lift_internal_compare_exchange(lifter &l, gcall *call);

} // namespace offramp
#endif
