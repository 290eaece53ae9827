/* The whole-unit pass: lifts, consults the kernel compiler, generates host code and embeds.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/generate/embed.h"

#include "gcc/generate/host.h"
#include "gcc/generate/kernelc.h"
#include "gcc/generate/unit.h"
#include "gcc/leo/initialiser.h"
#include "gcc/leo/marking.h"
#include "gcc/lift/lift.h"
#include "gcc/lower/routine.h"
#include "gcc/plugin.h"
#include "gcc/remarks/remarks.h"
#include "gcc/trees/file-names.h"
#include "ir/build.h"
#include "ir/team.h"

namespace offramp {
namespace {

void warn_of(const lift_refusal &refusal, location_t at, const char *text) {
  if (warning_at(at, 0, "%s", text) && refusal.at != at)
    inform(refusal.at, "the reason is here");
}

const ir_region *refused_answer(const lift_refusal &refusal) {
  ir_region *answer = IR_NEW(ir_region);
  std::fill_n(answer->refusals, OFFRAMP_TARGET_COUNT, refusal.reason);
  return answer;
}

compiled_region lift_or_refuse(const compute_region &source) {
  lift_refusal refusal;
  compiled_region region = {&source, lift_region(&source, &refusal), nullptr, NULL_TREE};
  if (region.lifted)
    return region;
  const char *text =
      source.construct == IR_OFFLOAD
          ? ir_format(IR_REGION_EXCLUDES, "a GPU", refusal.reason)
          : ir_format("this region will run on one host thread, because %s", refusal.reason);
  warn_of(refusal, source.at, text);
  remark_in(source.user_function, IR_REMARK_MISSED, source.at,
            ir_format("Accelerator restriction: %s", text));
  region.answer = refused_answer(refusal);
  return region;
}

/* Whether the serial code of other units' regions may call COPY. */
bool is_offloaded(tree copy) {
  return routine_directive(original_of(copy)) == marking_of(original_of(copy));
}

/* Asks the kernel compiler for a region that runs ROUTINE. */
const ir_region *request_region(ir_unit *lifted, ir_function *routine, tree copy) {
  ir_region *region = IR_NEW(ir_region);
  region->id = compute_regions().size() + lifted->regions.count;
  region->construct = IR_OFFLOAD;
  region->user_function = title_of(original_of(copy));
  region->routine = routine->symbol;
  IR_PUSH(lifted->regions, region);
  return region;
}

/* If COPY cannot be lifted, it gets a symbol that says why no device can run it. */
compiled_routine lift_or_refuse(ir_unit *lifted, tree copy) {
  lift_refusal refusal;
  compiled_routine routine = {copy, 0, nullptr, nullptr};
  if (ir_function *function = lift_routine(copy, &refusal)) {
    routine.parameters = function->params.count;
    routine.region = is_offloaded(copy) ? request_region(lifted, function, copy) : nullptr;
    return routine;
  }
  warn_of(refusal, DECL_SOURCE_LOCATION(original_of(copy)),
          is_offloaded(copy)
              ? ir_format(IR_ROUTINE_EXCLUDES, "a GPU", refusal.reason)
              : ir_format("regions that call this routine will run on host threads, because %s",
                          refusal.reason));
  ir_symbol *symbol = IR_NEW(ir_symbol);
  symbol->name = routine_name(copy);
  std::fill(symbol->refusals + OFFRAMP_TARGET_CUDA, symbol->refusals + OFFRAMP_TARGET_COUNT,
            refusal.reason);
  routine.symbol = symbol;
  routine.region = is_offloaded(copy) ? refused_answer(refusal) : nullptr;
  return routine;
}

std::vector<const char *> kernelc_command(const char *keep) {
  std::vector<const char *> command = {ir_format("%s/offramp-kernelc", plugin_folder())};
  if (options.gpu)
    command.push_back(ir_format("--gpu=%s", options.gpu));
  if (options.disable)
    command.push_back(ir_format("--disable=%s", options.disable));
  if (options.ldm)
    command.push_back("--storage");
  if (options.trace_rewrites)
    command.push_back("--trace-rewrites");
  if (const char *simd = simd_in_options())
    command.push_back(ir_format("--simd=%s", simd));
  if (keep)
    command.push_back(ir_format("--keep=%s", keep));
  if (options.fast_math)
    command.push_back("--fast-math");
  if (options.flush_to_zero)
    command.push_back("--flush-to-zero");
  if (options.registers)
    command.push_back(ir_format("--registers=%s", options.registers));
  if (options.line_info || debug_info_level > DINFO_LEVEL_NONE)
    command.push_back(ir_format("--line-info=%s", embedded_folder()));
  /* With LTO the unit is written out before GCC compiles any function.  Remarks want NVRTC's count
     of registers. */
  if (!flag_generate_lto && !wants_remarks())
    command.push_back("--sequel");
  command.push_back(nullptr);
  return command;
}

/* NVRTC runs there while GCC compiles the unit's functions. */
kernelc_child child;
ir_unit *unfinished_answer;

void report_answer(const ir_unit *answer, const char *fault) {
  if (answer)
    report_remarks(answer);
  else
    error_at(UNKNOWN_LOCATION, "%s", fault);
}

/* Null after an error. */
ir_unit *answer_to(ir_unit *lifted) {
  if (!lifted->functions.count) {
    lifted->key = ir_hash(IR_HASH_START, lifted->file, strlen(lifted->file)) | 1;
    return lifted;
  }
  const char *keep = options.keep ? ir_format("%s.offramp", aux_base_name) : nullptr, *fault;
  ir_unit *answer = run_kernelc(lifted, kernelc_command(keep).data(), keep, &child, &fault);
  report_answer(answer, fault);
  return seen_error() ? nullptr : answer;
}

void attach_answers(compiled_unit &unit, ir_unit *answered) {
  unit.answer = answered;
  std::map<unsigned, const ir_region *> answers;
  IR_EACH (answer, unit.answer->regions)
    answers[answer->id] = answer;
  for (compiled_region &region : unit.regions) {
    if (region.lifted)
      region.answer = answers[region.lifted->id];
    if (!region.answer)
      ir_internal_error("the kernel compiler left out region %u", region.lifted->id);
    if (!region.answer->drivers[OFFRAMP_TARGET_THREADS] || region.source->construct == IR_OFFLOAD)
      region.isolated = isolated_routine(region.source->device_copy);
  }
  for (compiled_routine &routine : unit.exports) {
    if (routine.symbol)
      continue;
    routine.symbol = ir_symbol_for(answered, routine_name(routine.copy), IR_SYMBOL_FUNCTION);
    if (routine.region)
      routine.region = answers[routine.region->id];
  }
}

void link_routines(compiled_unit &unit, const ir_unit *lifted) {
  for (tree copy : exported_routines())
    export_isolated(copy);
  unit.isolated = finish_isolation();
  for (tree routine : unit.isolated.imports)
    unit.imports.insert(routine_name(routine));
  IR_EACH (symbol, lifted->symbols)
    if (symbol->kind == IR_SYMBOL_FUNCTION && !ir_function_of(lifted, symbol))
      unit.imports.insert(symbol->name);
}

void compile_unit() {
  if (compute_regions().empty() && exported_routines().empty() && !has_offload_code())
    return;
  compiled_unit unit = {};
  ir_unit *lifted = lift_begin_unit();
  for (const compute_region &region : compute_regions())
    unit.regions.push_back(lift_or_refuse(region));
  for (tree copy : exported_routines())
    unit.exports.push_back(lift_or_refuse(lifted, copy));
  if (tree initialiser = device_initialiser())
    warning_at(DECL_SOURCE_LOCATION(initialiser), 0,
               "the constructor of a marked variable rules out a GPU for the whole program");
  release_device_copies();

  ir_unit *answer = answer_to(lifted);
  if (!answer)
    return;
  attach_answers(unit, answer);
  define_host_functions(answer, lifted);
  link_routines(unit, lifted);
  unit.images_come_late = child.process != 0;
  unfinished_answer = unit.images_come_late ? answer : nullptr;
  embed_unit(unit);
}

void finish_unit(void * /*unused*/, void * /*unused*/) {
  if (!unfinished_answer)
    return;
  const char *fault;
  const ir_unit *rest = finish_kernelc(&child, unfinished_answer, &fault);
  report_answer(rest, fault);
  embed_late_images(unfinished_answer);
}

} // namespace

void start_unit_pass() {
  add_unit_pass("offramp_unit", PASS_POS_INSERT_AFTER, "opt_local_passes", compile_unit);
  start_remarks("offramp_unit");
  on_event(PLUGIN_FINISH_UNIT, finish_unit);
}

} // namespace offramp
