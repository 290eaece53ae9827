/* The Directive: what every dialect is parsed into, and all that later stages know of it.
   SPDX-License-Identifier: GPL-3.0-or-later

   It holds no tokens.  The compiler parses each expression and variable itself, as a numbered
   operand.  A Directive has passed every check that needs neither types nor its surroundings. */
#ifndef OFFRAMP_DIRECTIVE_H
#define OFFRAMP_DIRECTIVE_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A place in the source, in the compiler's own encoding. */
typedef uint64_t dir_location;

/* Operands count from 1, so that zero is "not written". */
typedef unsigned dir_operand;

enum { DIR_MAX_TOKENS = 1 << 16, DIR_MAX_RANK = 16, DIR_MAX_LOOPS = 32, DIR_GANG_DIMENSIONS = 3 };

enum dir_construct {
  DIR_PARALLEL,
  DIR_KERNELS,
  DIR_SERIAL,
  DIR_OFFLOAD, /* one device thread runs any code, whose parallelism is OpenMP's */
  DIR_LOOP,
  DIR_ATOMIC,
  DIR_DATA,
  DIR_HOST_DATA,
  /* These have no statement. */
  DIR_CACHE,
  DIR_ENTER_DATA,
  DIR_EXIT_DATA,
  DIR_UPDATE,
  DIR_WAIT,
  DIR_TRANSFER, /* DIR_OFFLOAD with nothing to run */
  DIR_INIT,
  DIR_SHUTDOWN,
  DIR_SET,
  DIR_DECLARE,
  DIR_ROUTINE,
  DIR_MARKING, /* says whether the declarations that follow are for the device too */
};

enum dir_clause_kind {
  /* These have `variables`. */
  DIR_CLAUSE_MAP,  /* every clause that maps or moves data; `map_flags` says how */
  DIR_CLAUSE_MOVE, /* copies as `map_flags` says whatever is present, on its `terms` */
  DIR_CLAUSE_DEVICEPTR,
  DIR_CLAUSE_USE_DEVICE,
  DIR_CLAUSE_PRIVATE,
  DIR_CLAUSE_FIRSTPRIVATE,
  DIR_CLAUSE_REDUCTION, /* and `reduction` */
  DIR_CLAUSE_CACHE,
  DIR_CLAUSE_LINK,
  DIR_CLAUSE_HINT, /* `hint`, with `variables` or `values`; `map_flags` is the use it announces */
  /* These have `values`, or none if written bare. */
  DIR_CLAUSE_IF,
  DIR_CLAUSE_SELF,
  DIR_CLAUSE_ASYNC,
  DIR_CLAUSE_WAIT, /* and `device_number` */
  DIR_CLAUSE_NUM_GANGS,
  DIR_CLAUSE_NUM_WORKERS,
  DIR_CLAUSE_VECTOR_LENGTH,
  DIR_CLAUSE_GANG, /* and `dimension` and `chunk` */
  DIR_CLAUSE_WORKER,
  DIR_CLAUSE_VECTOR,
  DIR_CLAUSE_COLLAPSE, /* and `force` */
  DIR_CLAUSE_TILE,     /* innermost first; `*` is operand zero */
  DIR_CLAUSE_DEVICE_NUM,
  DIR_CLAUSE_DEFAULT_ASYNC,
  DIR_CLAUSE_TARGET, /* a device's number, modulo their count */
  DIR_CLAUSE_STATUS, /* the address of an offramp_status */
  /* These have neither. */
  DIR_CLAUSE_SEQ,
  DIR_CLAUSE_INDEPENDENT,
  DIR_CLAUSE_AUTO,
  DIR_CLAUSE_DEFAULT_NONE,
  DIR_CLAUSE_DEFAULT_PRESENT,
  DIR_CLAUSE_FINALIZE,
  DIR_CLAUSE_IF_PRESENT,
  DIR_CLAUSE_READ,
  DIR_CLAUSE_WRITE,
  DIR_CLAUSE_UPDATE,
  DIR_CLAUSE_CAPTURE,
  DIR_CLAUSE_NOHOST,
  DIR_CLAUSE_OPTIONAL,
  DIR_CLAUSE_MANDATORY,
  DIR_CLAUSE_BIND,        /* `symbol` */
  DIR_CLAUSE_DEVICE_TYPE, /* `devices`; kept on init, shutdown and set alone */
};

enum dir_device {
  DIR_DEVICE_HOST = 1 << 0,
  DIR_DEVICE_MULTICORE = 1 << 1,
  DIR_DEVICE_EMULATOR = 1 << 2,
  DIR_DEVICE_NVIDIA = 1 << 3,
  DIR_DEVICE_OPENCL = 1 << 4,
  DIR_DEVICE_ALL = (1 << 5) - 1,
};

/* `[lower:length]` or `[lower:length:step]`, or `[lower]` if IS_INDEX. */
struct dir_subscript {
  dir_location at;
  dir_operand lower, length, step;
  bool is_index;
};

/* A base, such as `a` or `s[i]->t.p`, and the subscripts that end it. */
struct dir_variable {
  dir_location at;
  const char *text;   /* all of it, as written */
  dir_operand base;   /* its address; or its value, if BASE_IS_VALUE */
  bool base_is_value; /* `this`, or the result of a call */
  /* In C++, whose classes can be subscripted: the address of element zero of the first subscript
     that is a range, or else of the last. */
  dir_operand first_element;
  IR_VEC(struct dir_subscript *) subscripts;
  bool is_shape; /* subscripts past those that its type takes multiply the last length */
};

/* What a DIR_CLAUSE_MOVE says of all its variables.  Each may be left out. */
struct dir_terms {
  dir_operand length, align;
  dir_operand allocates, frees;    /* conditions, for taking and dropping a reference */
  const struct dir_variable *room; /* the elements that a new block is to hold */
  const struct dir_variable *into; /* the destination, if that is not the variable itself */
};

struct dir_clause {
  enum dir_clause_kind kind;
  dir_location at;
  const char *name; /* as written */
  /* The devices that it holds for.  Only `async` and `wait` differ between devices.  A region is
     lifted once, so of the other clauses only those that hold for `nvidia` are kept. */
  unsigned devices;
  IR_VEC(struct dir_variable *) variables;
  IR_VEC(dir_operand) values;
  unsigned map_flags; /* OFFRAMP_MAP_* */
  struct dir_terms terms;
  enum ir_reduction_op reduction;
  dir_operand device_number, dimension, chunk;
  bool force;
  enum ir_hint_kind hint;
  const char *counter; /* of the loop that a hint is about; null for the directive's own */
  unsigned rank;       /* that a hint takes its variables to have, or 0 */
  const char *symbol;
  bool symbol_is_string; /* an assembler name, not one of the language */
};

struct dir_marking {
  bool pushes, pops;
  bool is_on; /* unless it pops */
};

struct directive {
  enum dir_construct construct;
  bool has_loop; /* `loop`, alone or combined with a compute construct */
  /* Data has one home, the host's memory: clauses only give hints, and a region takes what it needs
     to its device and back. */
  bool in_place;
  bool ranges_end_at_last; /* the `length` of each subscript is really its last index */
  dir_location at;
  const char *name;    /* "parallel loop" */
  const char *routine; /* the name in `routine(name)`, or null */
  struct dir_marking marking;
  /* The list of a `wait` or `cache` directive is a clause too. */
  IR_VEC(struct dir_clause *) clauses;
};

/* The first clause of that kind, or null. */
const struct dir_clause *dir_find(const struct directive *directive, enum dir_clause_kind kind);
/* IR_GANG, IR_WORKER and IR_VECTOR, as written. */
unsigned dir_levels(const struct directive *directive);
/* The clause for the outermost of LEVELS; "seq" if there is none. */
const char *dir_level_name(unsigned levels);
bool dir_is_compute(const struct directive *directive);
/* Whether its data clauses are DIR_CLAUSE_MOVE, and its queues go by tags. */
bool dir_is_offload(const struct directive *directive);
bool dir_has_statement(const struct directive *directive);
/* `init`, `shutdown` and `set`. */
bool dir_acts_on_devices(const struct directive *directive);
/* Sets `in_place`, and restates the clauses as hints. */
void dir_work_in_place(struct directive *directive);

#ifdef __cplusplus
}
#endif
#endif
