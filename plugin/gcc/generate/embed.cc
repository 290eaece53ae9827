/* Puts a unit's images and descriptors into the object file.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/embed.h"

#include "cgraph.h"

#include "gcc/generate/host.h"
#include "gcc/leo/offload-unit.h"
#include "gcc/lift/lift.h"
#include "gcc/lower/site.h"
#include "gcc/outline/type-shape.h"
#include "gcc/plugin.h"
#include "gcc/trees/file-names.h"
#include "gcc/trees/names.h"
#include "gcc/trees/table.h"
#include "ir/build.h"
#include "offramp-check.h"
#include "offramp-serial-abi.h"

namespace offramp {
namespace {

table<offramp_image> images_of(const ir_unit *answer) {
  table<offramp_image> images;
  IR_EACH (image, answer->images) {
    images.add_record();
    SET(images, offramp_image, kind, image->kind);
    SET(images, offramp_image, architecture, image->architecture);
    SET(images, offramp_image, relocatable, image->relocatable);
    SET(images, offramp_image, bytes, address_of(static_bytes(image->bytes, image->length)));
    SET(images, offramp_image, length, image->length);
  }
  return images;
}

tree late_images;

tree declare_late_images(size_t count) {
  tree type =
      build_array_type_nelts(ptr_type_node, count * sizeof(offramp_image) / sizeof(int64_t));
  late_images = keep_alive(unit_variable("offramp_images.late", type));
  DECL_EXTERNAL(late_images) = TREE_READONLY(late_images) = 1;
  return address_of(late_images);
}

/* Every unit of a program may define it, and the linker keeps the first. */
void define_defaults(const char *list) {
  std::string bytes = std::string(list) + ",,";
  std::replace(bytes.begin(), bytes.end(), ',', '\0');
  tree text = char_array(bytes.data(), bytes.size());
  tree variable = unit_variable("offramp_defaults", TREE_TYPE(text));
  TREE_STATIC(variable) = TREE_PUBLIC(variable) = TREE_READONLY(variable) = 1;
  DECL_WEAK(variable) = DECL_PRESERVE_P(variable) = DECL_VISIBILITY_SPECIFIED(variable) = 1;
  DECL_INITIAL(variable) = text;
  varpool_node::add(variable);
}

std::string signature_of(const ir_function *kernel) {
  std::string signature;
  IR_EACH (param, kernel->params)
    signature += param->type == IR_PTR ? 'p' : static_cast<char>('0' + ir_type_bytes(param->type));
  return signature;
}

table<offramp_kernel> kernels_of(const ir_unit *answer) {
  table<offramp_kernel> kernels;
  IR_EACH (function, answer->functions) {
    if (function->kind != IR_FUNCTION_KERNEL)
      continue;
    kernels.add_record();
    SET(kernels, offramp_kernel, name, function->symbol->name);
    SET(kernels, offramp_kernel, target, function->target);
    SET(kernels, offramp_kernel, line, function->at.line);
    SET(kernels, offramp_kernel, signature, signature_of(function).c_str());
    SET(kernels, offramp_kernel, max_lanes, function->max_lanes);
    SET(kernels, offramp_kernel, needs, function->needs);
  }
  return kernels;
}

int64_t implicit_flags(tree variable) {
  if (holds_data_pointer(variable))
    return OFFRAMP_MAP_IMPLICIT | OFFRAMP_MAP_TO | OFFRAMP_MAP_HOLDS_POINTER |
           (TREE_READONLY(variable) ? 0 : OFFRAMP_MAP_FROM);
  return OFFRAMP_MAP_IMPLICIT | OFFRAMP_MAP_TO |
         (TREE_READONLY(variable) ? OFFRAMP_MAP_CONSTANT : OFFRAMP_MAP_FROM);
}

void add_global(table<offramp_map> &maps, tree variable, int64_t flags) {
  tree bytes = DECL_SIZE_UNIT(variable);
  maps.add_record();
  SET(maps, offramp_map, name, name_of(variable, "a constant"));
  SET(maps, offramp_map, base, address_of(variable));
  SET(maps, offramp_map, start, address_of(variable));
  SET(maps, offramp_map, bytes, bytes ? bytes : word(0));
  SET(maps, offramp_map, flags, bytes ? flags : flags | OFFRAMP_MAP_UNBOUNDED);
}

/* Isolated code runs on the host, so it needs no copy of what is not on the device already, except
   of a pointer whose target may be.  A copy would hide the variable from code in other libraries.
 */
table<offramp_map> unit_globals(const compiled_unit &unit) {
  table<offramp_map> maps;
  std::set<tree> in_table;
  IR_EACH (symbol, unit.answer->table) {
    tree variable = declaration_of(symbol);
    in_table.insert(variable);
    add_global(maps, variable, implicit_flags(variable));
  }
  for (tree variable : unit.isolated.variables)
    if (!in_table.count(variable))
      add_global(maps, variable,
                 implicit_flags(variable) |
                     (holds_data_pointer(variable) ? 0 : OFFRAMP_MAP_IF_PRESENT));
  return maps;
}

tree embed_names(const char *title, const std::vector<const char *> &names) {
  table<const char *> list;
  for (const char *name : names) {
    list.add_record();
    list.set(0, name);
  }
  list.add_record();
  return list.address(title);
}

tree driver_address(const ir_symbol *driver) {
  return driver ? address_of(declaration_of(driver)) : null_pointer_node;
}

const ir_symbol *checked_form(const ir_unit *answer, const ir_symbol *routine) {
  const ir_symbol *symbol = ir_find_symbol(const_cast<ir_unit *>(answer),
                                           ir_format(OFFRAMP_CHECKED_PREFIX "%s", routine->name));
  return symbol && is_host_function(symbol) ? symbol : nullptr;
}

void set_routines(table<offramp_unit> &record, const compiled_unit &unit) {
  std::vector<const char *> exports, imports, lane_imports;
  table<offramp_limits> limits;
  for (const compiled_routine &each : unit.exports) {
    const ir_symbol *routine = each.symbol;
    exports.push_back(routine->name);
    limits.add_record();
    SET(limits, offramp_limits, needs, routine->needs);
    SET(limits, offramp_limits, checked, driver_address(checked_form(unit.answer, routine)));
    for (size_t target = 0; target < OFFRAMP_TARGET_COUNT; target++)
      SET_EACH(limits, offramp_limits, refusals, target, routine->refusals[target]);
  }
  for (const std::string &name : unit.imports)
    imports.push_back(name.c_str());
  IR_EACH (symbol, unit.answer->symbols)
    if (symbol->is_called_by_lanes)
      lane_imports.push_back(symbol->name);
  SET(record, offramp_unit, lane_imports, embed_names("offramp_lane_imports", lane_imports));
  SET(record, offramp_unit, exports, embed_names("offramp_exports", exports));
  SET(record, offramp_unit, export_limits, limits.address("offramp_limits"));
  SET(record, offramp_unit, imports, embed_names("offramp_imports", imports));
}

void set_drivers(table<offramp_region> &record, const ir_region *answer) {
  SET(record, offramp_region, needs, answer->needs);
  SET(record, offramp_region, estimate, driver_address(answer->estimate));
  SET(record, offramp_region, infer, driver_address(answer->infer));
  SET(record, offramp_region, slices, driver_address(answer->slices));
  for (size_t target = 0; target < OFFRAMP_TARGET_COUNT; target++) {
    SET_EACH(record, offramp_region, drivers, target, driver_address(answer->drivers[target]));
    SET_EACH(record, offramp_region, refusals, target, answer->refusals[target]);
  }
  std::vector<const char *> callees;
  IR_EACH (callee, answer->callees)
    callees.push_back(callee->name);
  if (!callees.empty())
    SET(record, offramp_region, callees, embed_names("offramp_callees", callees));
}

table<offramp_routine> offloaded_routines(const compiled_unit &unit) {
  table<offramp_routine> routines;
  for (const compiled_routine &routine : unit.exports) {
    if (!routine.region)
      continue;

    table<offramp_region> region;
    region.add_record();
    SET(region, offramp_region, site, function_site(original_of(routine.copy)));
    SET(region, offramp_region, flags, routine.region->flags);
    SET(region, offramp_region, record_bytes, (routine.parameters + 1) * OFFRAMP_ROUTINE_SLOT);
    set_drivers(region, routine.region);
    routines.add_record();
    SET(routines, offramp_routine, name, routine.symbol->name);
    SET(routines, offramp_routine, region, region.address("offramp_routine"));
  }
  return routines;
}

tree unit_descriptor(const compiled_unit &unit) {
  const table<offramp_kernel> kernels = kernels_of(unit.answer);
  const table<offramp_map> globals = unit_globals(unit);
  table<offramp_unit> record;
  record.add_record();
  SET(record, offramp_unit, version, OFFRAMP_ABI_VERSION);
  SET(record, offramp_unit, file, embedded_name(main_input_filename));
  SET(record, offramp_unit, key, unit.answer->key);
  SET(record, offramp_unit, images,
      unit.images_come_late ? declare_late_images(unit.answer->images.count)
                            : images_of(unit.answer).address("offramp_images"));
  SET(record, offramp_unit, image_count, unit.answer->images.count);
  SET(record, offramp_unit, kernels, kernels.address("offramp_kernels"));
  SET(record, offramp_unit, kernel_count, kernels.count());
  SET(record, offramp_unit, globals, globals.address("offramp_globals"));
  SET(record, offramp_unit, global_count, globals.count());
  set_routines(record, unit);
  SET(record, offramp_unit, offload, embed_offload_unit(unit.isolated, offloaded_routines(unit)));
  tree variable = static_constant("offramp_unit", record.value());
  TREE_READONLY(variable) = 0; /* the runtime keeps its state there */
  return variable;
}

void set_arguments(table<offramp_region> &record, const compiled_region &region) {
  table<offramp_argument> arguments;
  table<offramp_map> globals;
  for (const region_argument &argument : region.source->arguments) {
    if (argument.kind == IR_ARGUMENT_VALUE)
      continue;
    arguments.add_record();
    SET(arguments, offramp_argument, offset, argument.offset);
    SET(arguments, offramp_argument, map, argument.map);
  }
  if (region.lifted)
    IR_EACH (argument, region.lifted->arguments)
      if (tree variable = lifted_decl(argument->global))
        add_global(globals, variable, implicit_flags(variable));
  SET(record, offramp_region, arguments, arguments.address("offramp_arguments"));
  SET(record, offramp_region, argument_count, arguments.count());
  SET(record, offramp_region, globals, globals.address("offramp_globals"));
  SET(record, offramp_region, global_count, globals.count());
}

std::string record_shape(const compiled_region &region) {
  std::string members;
  for (const region_argument &argument : region.source->arguments)
    if (argument.type_shape)
      members += shape_member(argument.offset, argument.name, argument.type_shape);
  if (region.lifted)
    IR_EACH (argument, region.lifted->arguments)
      if (tree variable = lifted_decl(argument->global))
        members += shape_member(argument->offset, name_of(variable, "a constant"),
                                pointer_shape(TREE_TYPE(variable), true));
  return "{0" + members + "}";
}

void embed_region(const compiled_region &region, tree unit) {
  const ir_region *answer = region.answer;
  /* A LEO region's isolated code finds variables for itself. */
  const bool needs_globals = region.isolated && region.source->construct != IR_OFFLOAD;
  table<offramp_region> record;
  record.add_record();
  SET(record, offramp_region, site, region.source->site);
  SET(record, offramp_region, unit, address_of(unit));
  SET(record, offramp_region, flags,
      answer->flags | (needs_globals ? OFFRAMP_REGION_CALLS_ROUTINES : 0) |
          (region.source->in_place ? OFFRAMP_REGION_IN_PLACE : 0));
  SET(record, offramp_region, record_bytes, region.source->record_bytes);
  set_arguments(record, region);
  SET(record, offramp_region, as_written, address_of(region.source->as_written));
  if (region.isolated)
    SET(record, offramp_region, isolated, region.isolated);
  set_drivers(record, answer);
  SET(record, offramp_region, checked, driver_address(answer->checked));
  SET(record, offramp_region, shape, record_shape(region).c_str());
  tree variable = region.source->variable;
  DECL_INITIAL(variable) = record.value();
  record_references_in_initializer(variable, false);
}

/* Before every constructor of the user's, and after every destructor. */
void call_at(char moment, const char *function, tree unit) {
  cgraph_build_static_cdtor(
      moment, call_runtime(UNKNOWN_LOCATION, function, void_type_node, {address_of(unit)}),
      MAX_RESERVED_INIT_PRIORITY);
}

} // namespace

void embed_late_images(const ir_unit *answer) {
  flag_section_anchors = 0; /* GCC has written its blocks of anchored variables already. */
  DECL_EXTERNAL(late_images) = 0;
  TREE_STATIC(late_images) = 1;
  DECL_INITIAL(late_images) = images_of(answer).value();
  varpool_node::finalize_decl(late_images);
}

void embed_unit(const compiled_unit &unit) {
  if (options.defaults)
    define_defaults(options.defaults);
  tree variable = unit_descriptor(unit);
  for (const compiled_region &region : unit.regions)
    embed_region(region, variable);
  call_at('I', "offramp_register_unit", variable);
  call_at('D', "offramp_unregister_unit", variable);
}

} // namespace offramp
