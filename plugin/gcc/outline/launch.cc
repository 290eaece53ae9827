/* Hands a compute region to GCC's OpenMP outlining, with the values that it needs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/launch.h"

#include "cgraph.h"

#include "gcc/lower/declare.h"
#include "gcc/outline/survey.h"
#include "gcc/outline/type-shape.h"
#include "gcc/plugin.h"
#include "gcc/remarks/remarks.h"
#include "gcc/remarks/shape.h"

namespace offramp {

/* A region's number is added to this and given as its num_threads: more than any program has. */
static const unsigned thread_tag = 0x7f000000;
static const char carrier_prefix[] = "carried.";

/* One for each construct.  A constructor's clones each launch it. */
static std::vector<compute_region> lowered_regions;

/* A call before the OMP_PARALLEL gives the region's number and its offramp_directive.  One inside
   keeps GCC from dropping an empty region, and with it `num_gangs`; others keep the lengths of
   rows. */
static tree launch_marker, region_marker;

static void enable_outlining() {
  launch_marker =
      runtime_function("__offramp_launch", void_type_node, {word_type(), ptr_type_node});
  region_marker = runtime_function("__offramp_region", void_type_node, {word_type()});
  /* This opens the gates of OpenMP lowering, which wants these functions declared. */
  flag_openmp_simd = 1;
  if (!builtin_decl_explicit_p(BUILT_IN_GOMP_PARALLEL))
    set_builtin_decl(
        BUILT_IN_GOMP_PARALLEL,
        runtime_function("GOMP_parallel", void_type_node,
                         {ptr_type_node, ptr_type_node, unsigned_type_node, unsigned_type_node}),
        true);
  if (!builtin_decl_explicit_p(BUILT_IN_OMP_GET_THREAD_NUM))
    set_builtin_decl(BUILT_IN_OMP_GET_THREAD_NUM,
                     runtime_function("omp_get_thread_num", integer_type_node, {}), true);
  if (!builtin_decl_explicit_p(BUILT_IN_OMP_GET_NUM_THREADS))
    set_builtin_decl(BUILT_IN_OMP_GET_NUM_THREADS,
                     runtime_function("omp_get_num_threads", integer_type_node, {}), true);
}

static ir_construct construct_of(const directive *directive) {
  if (directive->construct == DIR_OFFLOAD)
    return IR_OFFLOAD;
  if (directive->construct == DIR_KERNELS)
    return IR_KERNELS;
  return directive->construct == DIR_SERIAL ? IR_SERIAL : IR_PARALLEL;
}

region_argument value_argument(const char *name) {
  region_argument argument = {};
  argument.name = name;
  argument.kind = IR_ARGUMENT_VALUE;
  argument.map = -1;
  argument.bytes = -1;
  return argument;
}

launch::launch(code &out, const marker &mark) : out(out), mark(mark), record(out, mark) {
  region.construct = construct_of(mark.directive);
  region.at = mark.at;
  region.user_function = title_of(current_function_decl);
  region.site = keep_alive(record.site);
  region.num_gangs = -1;
  region.in_place = mark.directive->in_place;
  /* The variable would be dropped as unused before the region's descriptor names it. */
  varpool_node::get(TREE_OPERAND(tree_strip_nop_conversions(region.site), 0))->force_output = true;
}

tree launch::pass(tree value, const region_argument &argument) {
  tree type = POINTER_TYPE_P(TREE_TYPE(value)) ? ptr_type_node : TREE_TYPE(value);
  std::string name = carrier_prefix + std::to_string(carriers.size());
  tree carrier = stand_in(out, type, nullptr);
  DECL_NAME(carrier) = get_identifier(name.c_str());
  out.assign(carrier, value);
  carriers.push_back(carrier);
  region.arguments.push_back(argument);
  if (type == ptr_type_node && argument.name)
    describe(carrier, TREE_TYPE(TREE_TYPE(value)));
  return carrier;
}

void launch::describe(tree carrier, tree target) {
  const region_argument argument = region.arguments[number_of(carrier)];
  const bool is_variable =
      argument.kind == IR_ARGUMENT_OBJECT && strcmp(argument.name, "this") != 0;
  const char *shape = pointer_shape(target, is_variable, [&](tree length) {
    row_lengths.push_back(pass(as_word(length), value_argument(nullptr)));
    return number_of(row_lengths.back());
  });
  region.arguments[number_of(carrier)].type_shape = shape;
}

tree launch::pass_value(tree value, const char *name) {
  if (CONSTANT_CLASS_P(value))
    return value;
  if (TREE_CODE(TREE_TYPE(value)) != COMPLEX_TYPE)
    return pass(value, value_argument(name));
  tree whole = out.save(value), type = TREE_TYPE(TREE_TYPE(value));
  tree real = pass(build1(REALPART_EXPR, type, whole), value_argument(name));
  tree imaginary = pass(build1(IMAGPART_EXPR, type, whole), value_argument(name));
  return build2(COMPLEX_EXPR, TYPE_MAIN_VARIANT(TREE_TYPE(value)), real, imaginary);
}

tree launch::pass_size(tree size) {
  region_argument argument = value_argument(nullptr);
  argument.shape.size = named_size(size);
  return pass(size, argument);
}

tree launch::pass_device_pointer(tree pointer, const char *name, bool is_restrict) {
  region_argument argument = value_argument(name);
  argument.is_restrict = is_restrict;
  return pass(pointer, argument);
}

tree launch::pass_pointer(tree pointer, const char *name, bool is_restrict) {
  region_argument argument = value_argument(name);
  argument.kind = IR_ARGUMENT_POINTER;
  argument.map = record.map_target(pointer, name);
  argument.implicit = record.is_implicit(argument.map);
  argument.enclosed = is_target_enclosed(pointer);
  argument.is_restrict = is_restrict;
  argument.must_be_present = record.sections()[argument.map].flags & OFFRAMP_MAP_PRESENT;
  argument.shape = shape_of(pointer, true);
  return pass(pointer, argument);
}

region_argument launch::object_argument(int map, tree type, const char *name) const {
  region_argument argument = value_argument(name);
  argument.kind = IR_ARGUMENT_OBJECT;
  argument.map = map;
  argument.implicit = record.is_implicit(map);
  argument.must_be_present = record.sections()[map].flags & OFFRAMP_MAP_PRESENT;
  if (!(record.sections()[map].flags & OFFRAMP_MAP_IF_PRESENT))
    argument.bytes = int_size_in_bytes(type);
  return argument;
}

tree launch::pass_this(tree pointer) {
  int map = record.map_target(pointer, "this");
  return pass(pointer, object_argument(map, TREE_TYPE(TREE_TYPE(pointer)), "this"));
}

tree launch::pass_object(tree object, const char *name) {
  region_argument argument =
      object_argument(record.map_object(object, name), TREE_TYPE(object), name);
  argument.shape = shape_of(object, false);
  make_room_on_stack(object);
  if (may_own_memory(TREE_TYPE(object)) && record.follow_members(argument.map) &&
      !argument.implicit)
    argument.implicit = argument.enclosed = true;
  if (is_variable(object) && !DECL_HAS_VALUE_EXPR_P(object)) {
    argument.distinct = true;
    argument.unshared = is_plain_local(object);
    if (is_global_var(object))
      argument.variable = keep_alive(object);
  }
  return pass(address_of(object), argument);
}

tree launch::pass_section(const section &data, int map) {
  region_argument argument = value_argument(data.name);
  argument.kind = IR_ARGUMENT_POINTER;
  argument.map = map;
  return pass(data.base, argument);
}

unsigned launch::number_of(tree carrier) const {
  return std::find(carriers.begin(), carriers.end(), carrier) - carriers.begin();
}

bool launch::is_carrier(tree variable) const {
  return number_of(variable) < carriers.size();
}

bool launch::may_be_absent(tree variable) const {
  return std::any_of(record.sections().begin(), record.sections().end(), [&](const section &data) {
    return data.variable == variable && (data.flags & OFFRAMP_MAP_IF_PRESENT);
  });
}

void launch::set_num_gangs(tree value) {
  num_gangs = pass(value, value_argument("num_gangs"));
  region.num_gangs = (int)number_of(num_gangs);
}

void launch::add_reduction(tree address, ir_reduction_op op, tree type) {
  region.reductions.push_back({number_of(address), op, keep_alive(type)});
}

void launch::add_hint(const ir_hint &hint) {
  region.hints.push_back(hint);
}

/* A constant that bounds a type declared in BODY stands in that type unsaved, where nothing
   replaces it.  GCC passes it along with the carriers. */
static variable_set outer_constants_in_types(tree body) {
  variable_set declared = declared_in(body), found;
  visit(body, [&](tree node) {
    if (TREE_CODE(node) == DECL_EXPR && TREE_TYPE(DECL_EXPR_DECL(node)))
      for_each_size(TREE_TYPE(DECL_EXPR_DECL(node)), [&](tree *size) {
        for (tree variable : variables_in(*size))
          if (!declared.count(variable) && INTEGRAL_TYPE_P(TREE_TYPE(variable)))
            found.insert(variable);
      });
    return true;
  });
  return found;
}

tree launch::build_clauses(tree body, unsigned number) const {
  tree clauses = build_omp_clause(mark.at, OMP_CLAUSE_NUM_THREADS);
  OMP_CLAUSE_NUM_THREADS_EXPR(clauses) = build_int_cst(integer_type_node, thread_tag + number);
  variable_set passed = outer_constants_in_types(body);
  passed.insert(carriers.begin(), carriers.end());
  for (tree variable : passed) {
    tree clause = build_omp_clause(mark.at, OMP_CLAUSE_FIRSTPRIVATE);
    OMP_CLAUSE_DECL(clause) = variable;
    clauses = chainon(clause, clauses);
  }
  return clauses;
}

void launch::finish(tree body) {
  finish(body, record.finish());
}

void launch::finish(tree body, tree argument) {
  enable_outlining();
  unsigned number = lowered_regions.size();
  region.map_count = record.sections().size();
  lowered_regions.push_back(region);
  tree directive = as_address(argument);
  out.add(build_call_expr_loc(mark.at, launch_marker, 2, word(number), directive));

  code inside(mark.at);
  inside.add(build_call_expr_loc(mark.at, region_marker, 1, num_gangs ? num_gangs : word(0)));
  for (tree length : row_lengths)
    inside.add(build_call_expr_loc(mark.at, region_marker, 1, length));
  inside.add(body);
  tree block = inside.finish();
  /* The outlined function needs a scope of its own. */
  BIND_EXPR_BLOCK(block) = make_node(BLOCK);
  tree parallel =
      build2_loc(mark.at, OMP_PARALLEL, void_type_node, block, build_clauses(body, number));
  TREE_SIDE_EFFECTS(parallel) = 1;
  out.add(parallel);
}

int carrier_number(tree field) {
  if (!name_starts_with(field, carrier_prefix))
    return -1;
  return (int)strtol(name_of(field) + strlen(carrier_prefix), nullptr, 10);
}

int region_number(tree num_threads) {
  if (!tree_fits_uhwi_p(num_threads))
    return -1;
  uint64_t number = tree_to_uhwi(num_threads) - thread_tag;
  return number < lowered_regions.size() ? (int)number : -1;
}

const compute_region &lowered_region(int number) {
  return lowered_regions[number];
}

bool announces_launch(tree function) {
  return function == launch_marker;
}

bool is_launch_marker(tree function) {
  return function == launch_marker || function == region_marker;
}

} // namespace offramp
