/* What compiled code and libofframp say to each other.  Not for users' programs.
   SPDX-License-Identifier: MIT

   Every field is one 64-bit word, so that the plugin can lay these records out by offsetof. */
#ifndef OFFRAMP_ABI_H
#define OFFRAMP_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OFFRAMP_ABI_VERSION = 1 };

/* ---- Directives ---- */

/* Up to SERIAL, the values of acc_construct_t. */
enum offramp_construct {
  OFFRAMP_CONSTRUCT_PARALLEL = 0,
  OFFRAMP_CONSTRUCT_KERNELS = 1,
  OFFRAMP_CONSTRUCT_DATA = 3,
  OFFRAMP_CONSTRUCT_ENTER_DATA = 4,
  OFFRAMP_CONSTRUCT_EXIT_DATA = 5,
  OFFRAMP_CONSTRUCT_HOST_DATA = 6,
  OFFRAMP_CONSTRUCT_DECLARE = 8,
  OFFRAMP_CONSTRUCT_INIT = 9,
  OFFRAMP_CONSTRUCT_SHUTDOWN = 10,
  OFFRAMP_CONSTRUCT_SET = 11,
  OFFRAMP_CONSTRUCT_UPDATE = 12,
  OFFRAMP_CONSTRUCT_WAIT = 14,
  OFFRAMP_CONSTRUCT_API = 15,
  OFFRAMP_CONSTRUCT_SERIAL = 16,
  OFFRAMP_CONSTRUCT_OFFLOAD,
  OFFRAMP_CONSTRUCT_OFFLOAD_TRANSFER,
};

struct offramp_site {
  const char *file, *function;
  int64_t line;
  /* The rest is for reports. */
  int64_t construct;
  int64_t last_line; /* of its last statement */
  int64_t loop_line; /* of the outermost loop around it in its function, or 0 */
};

/* What a map does, whichever dialect spelled it.  With no flag it is `create` or `delete`. */
enum offramp_map_flag {
  OFFRAMP_MAP_TO = 1 << 0,           /* copy to the device when the data is created, or updated */
  OFFRAMP_MAP_FROM = 1 << 1,         /* copy back when the last reference goes, or on an update */
  OFFRAMP_MAP_PRESENT = 1 << 2,      /* absent data is an error */
  OFFRAMP_MAP_IF_PRESENT = 1 << 3,   /* absent data is left alone: no_create, if_present */
  OFFRAMP_MAP_ZERO = 1 << 4,         /* clear newly created data */
  OFFRAMP_MAP_FINALIZE = 1 << 5,     /* drop every dynamic reference */
  OFFRAMP_MAP_POINTER_ONLY = 1 << 6, /* attach or detach `pointer`, and move nothing */
  OFFRAMP_MAP_PRIVATE = 1 << 7,      /* a copy of the host's bytes for this region alone */
  OFFRAMP_MAP_IMPLICIT = 1 << 8,     /* no clause asked for it: a present part of it will do */
  OFFRAMP_MAP_UNBOUNDED = 1 << 9,    /* a pointer with no extent: `start` finds its target */
  OFFRAMP_MAP_CONSTANT = 1 << 10,    /* static and never written, so it may stay on the device */
  OFFRAMP_MAP_UNUSED = 1 << 11,      /* the region never follows this pointer */
  OFFRAMP_MAP_KEEP_UNCHANGED = 1 << 12, /* maybe read-only: copy back only bytes that differ */
  OFFRAMP_MAP_HOLDS_POINTER = 1 << 13,  /* a global pointer, or a class such as a container */
  /* The extent of a pointer, which counts only if a region follows it and `infer` finds none. */
  OFFRAMP_MAP_RESERVE = 1 << 20,
  /* From `infer`: the region follows pointers in this data, and which ones cannot be foreseen. */
  OFFRAMP_MAP_LEADS_ON = 1 << 21,
};

/* One subscript of a section with several. */
struct offramp_dimension {
  int64_t lower, length;
  int64_t stride;   /* bytes between elements */
  int64_t indirect; /* the elements are pointers, which the next dimension counts from */
};

struct offramp_map {
  const char *name; /* as the user wrote it */
  void *base;       /* what subscripts count from: the pointer's value or the variable's address */
  void *start;      /* [start, start + bytes) spans the section, down to any row pointers */
  int64_t bytes;
  void **pointer; /* where `base` is kept, if that is a member, an element or a global; or null */
  int64_t flags;
  int64_t rank; /* of `dimensions`: 0 unless there are several */
  const struct offramp_dimension *dimensions;
  void *state; /* the runtime's, from a construct's start to its end; need not be initialised */
};

enum {
  OFFRAMP_ASYNC_DEFAULT = -1, /* `async` with no argument */
  OFFRAMP_ASYNC_SYNC = -2,    /* no `async` */
  OFFRAMP_WAIT_ALL = -1,      /* as a wait_count: `wait` with no list */
  OFFRAMP_NO_VALUE = INT32_MIN,
};

/* One execution of a directive.  It lives in the caller's frame until the construct ends. */
struct offramp_directive {
  const struct offramp_site *site;
  struct offramp_map *maps;
  int64_t map_count;
  int64_t condition; /* 0: do nothing, or run the region on the host with the host's data */
  int64_t async;
  const int64_t *waits;
  int64_t wait_count;
  int64_t wait_device; /* or OFFRAMP_NO_VALUE */
  void *state;         /* the runtime's; need not be initialised */
};

void offramp_data_begin(struct offramp_directive *directive);
void offramp_data_end(struct offramp_directive *directive);
void offramp_enter_data(struct offramp_directive *directive);
void offramp_exit_data(struct offramp_directive *directive);
void offramp_update(struct offramp_directive *directive);
void offramp_wait(struct offramp_directive *directive);
/* host_data: replaces each map's `base` by its device address. */
void offramp_use_device(struct offramp_directive *directive);
/* `declare` of static data: it is present on every device from that device's first use.  Called
   from a constructor, so it opens nothing, and it copies what it keeps. */
void offramp_declare(struct offramp_directive *directive);

/* The one map is the section of a pointer in such a `declare`.  Unless it is present it is entered,
   in place of what that pointer led to before. */
void offramp_declare_target(struct offramp_directive *directive);

/* From a constructor: raises the limit of the first thread's stack, as far as the system allows. */
void offramp_enlarge_stack(void);

/* The next directive may return while its work is only queued, if none of it comes back to the
   host.  The caller must settle before it does anything that could tell, except for another
   directive that lingers.  Not for `wait` or `host_data`. */
void offramp_linger(void);
void offramp_settle(void);
/* Waits for every queue.  `main` ends with this, since queued copies may use its variables. */
void offramp_leave_main(void);

/* The values of acc_device_t that directives can name. */
enum {
  OFFRAMP_DEVICE_DEFAULT = 1,
  OFFRAMP_DEVICE_HOST = 2,
  OFFRAMP_DEVICE_NVIDIA = 4,
  OFFRAMP_DEVICE_OPENCL = 9,
  OFFRAMP_DEVICE_MULTICORE = 11,
  OFFRAMP_DEVICE_EMULATOR = 12,
};

/* TYPE is an acc_device_t.  Each of these numbers may be OFFRAMP_NO_VALUE. */
void offramp_init(const struct offramp_site *site, int64_t type, int64_t number);
void offramp_shutdown(const struct offramp_site *site, int64_t type, int64_t number);
void offramp_set(const struct offramp_site *site, int64_t type, int64_t number,
                 int64_t default_async);

/* The floating-point atomics that GCC has no built-in for.  They return the old value. */
float offramp_atomic_add_float(float *target, float value);
double offramp_atomic_add_double(double *target, double value);
/* One lock for the process, around atomics on values of over eight bytes.  No GPU has it. */
void offramp_atomic_lock(void);
void offramp_atomic_unlock(void);

/* ---- Compiled units and their regions ---- */

enum offramp_target {
  OFFRAMP_TARGET_THREADS, /* multicore and emulator, and regions that a device cannot run */
  OFFRAMP_TARGET_CUDA,
  OFFRAMP_TARGET_OPENCL,
  OFFRAMP_TARGET_PIPELINE, /* OpenCL in single-work-item form, for FPGAs */
  OFFRAMP_TARGET_COUNT
};

enum offramp_image_kind {
  OFFRAMP_IMAGE_CUBIN,
  OFFRAMP_IMAGE_PTX,
  OFFRAMP_IMAGE_OPENCL,   /* source; the sources of several units may be joined */
  OFFRAMP_IMAGE_PIPELINE, /* likewise */
};

/* Starts every pipeline image, so that offramp-fpga can find them in a linked program. */
#define OFFRAMP_PIPELINE_MARK "/* offramp pipeline image */\n"
/* Part of a symbol's name in every CUDA image whose stack has no bound: recursion or alloca. */
#define OFFRAMP_DEEP_STACK_MARK "offramp_deep_stack"

struct offramp_image {
  int64_t kind;
  int64_t architecture; /* 90 for sm_90 */
  int64_t relocatable;  /* to be linked with the units that define the unit's imports */
  const char *bytes;    /* followed by a zero, which `length` leaves out */
  int64_t length;
};

/* What a kernel asks of an OpenCL device. */
enum offramp_need {
  OFFRAMP_NEEDS_DOUBLE = 1 << 0,
  OFFRAMP_NEEDS_ATOMIC64 = 1 << 1,
  OFFRAMP_NEEDS_STORED_POINTERS = 1 << 2,
  OFFRAMP_NEEDS_PRINTF = 1 << 3,
  /* OpenCL has no way to abort.  After its scratchpad, such a kernel takes a buffer of zeros. */
  OFFRAMP_NEEDS_FAILURE = 1 << 4,
};

/* That buffer.  The first lane to abort fills it in, and returns. */
struct offramp_failure {
  uint32_t happened;
  char message[508];
};

struct offramp_kernel {
  const char *name; /* the same in every build of this source, and unique in a program */
  int64_t target;
  int64_t line;
  const char *signature; /* a character for each parameter: 'p' for a pointer, or its size */
  int64_t max_lanes;
  int64_t needs;
};

/* Whether an OpenCL kernel takes its scalars and offsets in a buffer, because they would pass the
   least limit on arguments of a full device or, for a pipeline, of an FPGA. */
static inline int offramp_spills_arguments(int64_t target, const char *signature) {
  int64_t bytes = 16; /* the scratchpad and the failure */
  for (; *signature; signature++)
    bytes += *signature == 'p' ? 16 : 8;
  return bytes > (target == OFFRAMP_TARGET_PIPELINE ? 256 : 1024);
}

/* One execution of a region: the runtime's. */
struct offramp_run;
typedef void offramp_driver(struct offramp_run *run, const void *record);

/* What keeps devices from running an exported routine, and so the regions that import it. */
struct offramp_limits {
  int64_t needs;                              /* of an OpenCL device */
  const char *refusals[OFFRAMP_TARGET_COUNT]; /* null where the target can run it */
  offramp_driver *checked;                    /* see offramp-check.h; null if it was not lifted */
};

struct offramp_unit {
  int64_t version;
  const char *file;
  uint64_t key; /* names this unit in a context */
  const struct offramp_image *images;
  int64_t image_count;
  const struct offramp_kernel *kernels;
  int64_t kernel_count;
  /* The variables that routines and isolated code use, as implicit maps.  A context is device
     memory that holds {key, offset} pairs, ended by a zero key; at that byte offset in it is that
     unit's table: the device address of each of these. */
  const struct offramp_map *globals;
  int64_t global_count;
  const char *const *exports, *const *imports; /* names of routines; each list ends with null */
  const struct offramp_limits *export_limits;  /* one for each export */
  void *state;                                 /* the runtime's; starts null */
  const struct offramp_offload_unit *offload;  /* null unless it has LEO code */
  const char *const *lane_imports;             /* those that its images call */
};

void offramp_register_unit(struct offramp_unit *unit);
void offramp_unregister_unit(struct offramp_unit *unit);

/* A pointer in a region's record, which becomes the device address of maps[map].base. */
struct offramp_argument {
  int64_t offset, map;
};

enum offramp_region_flag {
  OFFRAMP_REGION_CALLS_ROUTINES = 1 << 0,    /* map the `globals` of its unit and of its imports */
  OFFRAMP_REGION_READS_DEVICE = 1 << 1,      /* a GPU driver waits for results of its own kernels */
  OFFRAMP_REGION_FORKS = 1 << 2,             /* it has OpenMP loops */
  OFFRAMP_REGION_ONLY_DRIVER_CALLS = 1 << 3, /* no kernel calls a routine */
  /* It was written for a machine with one memory, so any pointer may lead to the host's data. */
  OFFRAMP_REGION_IN_PLACE = 1 << 7,
  OFFRAMP_REGION_OBSERVES = 1 << 8, /* its code may be able to tell where it runs */
  OFFRAMP_REGION_LOADS_POINTERS = 1 << 9,
  OFFRAMP_REGION_STORES_POINTERS = 1 << 10, /* in memory that is not its own */
  OFFRAMP_REGION_SHARES_POINTERS = 1 << 11, /* the host is to see what it stores in attached ones */
};

struct offramp_region {
  const struct offramp_site *site;
  struct offramp_unit *unit;
  int64_t flags;
  int64_t needs; /* of all its OpenCL kernels */
  int64_t record_bytes;
  const struct offramp_argument *arguments;
  int64_t argument_count;
  /* Variables that only inlined callees name.  Their maps follow the directive's, and their
     arguments follow GCC's record, from record_bytes rounded up to 8; the runtime fills those. */
  const struct offramp_map *globals;
  int64_t global_count;
  void (*as_written)(void *record); /* serial, on the host's data */
  /* Serial, reaching globals through offramp_isolated_address.  Null if there is a THREADS
     driver. */
  void (*isolated)(void *record);
  /* Says what the region would do, given the host's record.  Null if it was not lifted. */
  offramp_driver *estimate;
  /* Narrows the implicit maps, given the host's record, before anything is mapped; or null. */
  offramp_driver *infer;
  /* Given the translated record, describes how the region can be cut into slices; or null. */
  offramp_driver *slices;
  /* For OFFRAMP_COMPARE: see offramp-check.h.  The first is null if it was not lifted. */
  offramp_driver *checked;
  const char *shape;
  /* Runs the region, given the translated record.  Null if the target cannot; its refusal says
     why, and is itself null if the unit was compiled without that target. */
  offramp_driver *drivers[OFFRAMP_TARGET_COUNT];
  const char *refusals[OFFRAMP_TARGET_COUNT];
  const char *const *callees; /* what its drivers give to offramp_call_routine; ends with null */
};

void offramp_compute(const struct offramp_region *region, void *record,
                     struct offramp_directive *directive);

/* Where the variable at HOST lives for the region that this thread is running. */
void *offramp_isolated_address(void *host);

/* Isolated code starts an OpenMP team with offramp_join_team and one of these, in place of BODY and
   DATA, so that each thread of the team is running the region too. */
struct offramp_team {
  void *reductions; /* where libgomp looks for them: the first word of DATA, if it has any */
  void (*body)(void *data);
  void *data;
  struct offramp_run *run;
};
void offramp_prepare_team(struct offramp_team *team, void (*body)(void *), void *data,
                          int64_t has_reductions);
void offramp_join_team(void *team);

/* A private array for host code, to be released with free.  Stops the program if memory is short.
 */
void *offramp_allocate_private(const char *file, int64_t line, int64_t bytes, int64_t align);

/* ---- For `estimate`: all addresses are the host's ---- */

/* DIRECTION has OFFRAMP_MAP_TO if the region may read, through MAP, what it has not written, and
   OFFRAMP_MAP_FROM if it may write.  A negative MAP stands for all other pointers. */
void offramp_estimate_direction(struct offramp_run *run, int64_t map, int64_t direction);
/* It touches roughly the bytes [low, high) from MAP's base or, if IS_FILLED, writes each of them.
 */
void offramp_estimate_range(struct offramp_run *run, int64_t map, int64_t low, int64_t high,
                            int64_t is_filled);
/* A loop runs REPEATS times, and WIDTH of its iterations can run at once.  IS_GUESS says that it
   may do far more than OPERATIONS each time. */
void offramp_estimate_work(struct offramp_run *run, double operations, int64_t width,
                           double repeats, int64_t is_guess);

/* ---- For `infer`: all addresses are the host's ---- */

/* How much work the range of implicit map MAP is worth. */
enum offramp_want {
  OFFRAMP_WANTS_NOTHING,
  OFFRAMP_WANTS_CHECK, /* it is present, so only if no loop has to run to find the range */
  OFFRAMP_WANTS_SEARCH,
};
int64_t offramp_wants_range(struct offramp_run *run, int64_t map);
/* The region touches at most [start, start + bytes) through MAP, and FLAGS has TO, FROM or both.
   A negative BYTES gives the direction alone, and OFFRAMP_MAP_UNUSED says that there is none.
   With OFFRAMP_MAP_UNBOUNDED the range is only the part that could be foreseen.
   The runtime keeps the range of a variable inside that variable. */
void offramp_infer_range(struct offramp_run *run, int64_t map, void *start, int64_t bytes,
                         int64_t flags);
/* The same for the target of the pointer that is kept at POINTER, in mapped data.  Unless it is
   attached already, it is attached while the region runs. */
void offramp_infer_member(struct offramp_run *run, const char *name, void **pointer, void *start,
                          int64_t bytes, int64_t flags);
/* After that: the pointer kept at LIMIT points into the same data, and is attached with it. */
void offramp_infer_limit(struct offramp_run *run, void **pointer, void **limit);
/* The value that the region will see at HOST: the device's if the data is present. */
void offramp_read_bound(struct offramp_run *run, void *value, const void *host, int64_t bytes);

/* ---- For `slices`: the region is one parallel loop, and may be run on any parts of it ---- */

enum offramp_use_flag {
  OFFRAMP_USE_WRITES = 1 << 0,
  OFFRAMP_USE_ANYWHERE = 1 << 1, /* the offsets mean nothing */
  OFFRAMP_USE_EARLY = 1 << 2,    /* a read before the loop, which each slice repeats */
};
/* Iteration I may touch the bytes [low + I * low_step, high + I * high_step) from MAP's base. */
void offramp_slice_use(struct offramp_run *run, int64_t map, int64_t flags, int64_t low,
                       int64_t low_step, int64_t high, int64_t high_step);
/* The loop reduces into the value at MAP's base, of 16 bytes at most. */
typedef void offramp_combiner(void *total, const void *part);
void offramp_slice_reduction(struct offramp_run *run, int64_t map, const void *identity,
                             int64_t bytes, offramp_combiner *combine);
/* Comes last, and only if the region would reach its loop, which counts over [first, end).  WIDTH
   iterations of the nest can run at once.  ROUNDS says that their order can change a sum. */
void offramp_slice_loop(struct offramp_run *run, int64_t first, int64_t end, int64_t width,
                        int64_t operations, int64_t rounds);
/* The value that the region will find at that device address. */
void offramp_slice_read(struct offramp_run *run, void *value, const void *device, int64_t bytes);

/* ---- For drivers: all addresses are the device's ---- */

enum offramp_simd { OFFRAMP_SIMD_BASE, OFFRAMP_SIMD_AVX2, OFFRAMP_SIMD_AVX512 };

enum offramp_fact {
  OFFRAMP_FACT_UNITS,      /* host threads, or multiprocessors */
  OFFRAMP_FACT_MAX_LANES,  /* in a group; a power of two */
  OFFRAMP_FACT_SCRATCHPAD, /* bytes that a group can have without asking */
  OFFRAMP_FACT_SIMD,
};
int64_t offramp_fact(struct offramp_run *run, int64_t fact);

/* This slice's first iteration or, for END, the one past its last; WHOLE if it is no slice. */
int64_t offramp_slice_limit(struct offramp_run *run, int64_t end, int64_t whole);

/* Queues kernel number KERNEL of the region's unit; ARGUMENTS has a word for each parameter and is
   copied.  A device may use fewer lanes, by halving, where the kernel's registers force it to.
   An OpenCL kernel takes each pointer as a buffer and a byte offset, and last its scratchpad. */
void offramp_launch_kernel(struct offramp_run *run, int64_t kernel, int64_t groups, int64_t lanes,
                           int64_t scratchpad_bytes, const uint64_t *arguments);
/* Calls SHARE once for each part below PARTS, on threads, and returns when all are done.  One
   part runs on the calling thread, at no cost. */
typedef void offramp_share(const uint64_t *arguments, int64_t part, int64_t parts);
void offramp_launch_threads(struct offramp_run *run, int64_t line, offramp_share *share,
                            int64_t parts, const uint64_t *arguments);

/* Device memory, aligned to 64 bytes at least, that lasts until the region's work ends.  Asking
   for the same SLOT again in one run gives up what it held, in queue order. */
void *offramp_scratch(struct offramp_run *run, int64_t slot, int64_t bytes);
/* A 32-bit word that is zero, that no other queue uses and that kernels must leave zero. */
void *offramp_ticket(struct offramp_run *run);
void *offramp_context(struct offramp_run *run);

/* The device's value, once the work queued so far is done. */
void offramp_read(struct offramp_run *run, void *value, const void *device, int64_t bytes);
/* A guess that does not wait: the host's copy of that data, or else zeros.  It never faults. */
void offramp_peek(struct offramp_run *run, void *value, const void *device, int64_t bytes);
/* The section that map number MAP named or, if that is unbounded, the present data that it was
   found in, as [range[0], range[1]).  Both are null if that is unknown. */
void offramp_extent(struct offramp_run *run, int64_t map, void *range[2]);

#ifdef __cplusplus
}
#endif
#endif
