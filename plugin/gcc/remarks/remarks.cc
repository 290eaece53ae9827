/* Feedback on what the compiler did, for -Minfo and -fopt-info.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks/remarks.h"

#include "context.h"
#include "dumpfile.h"

#include "gcc/lower/routine.h"
#include "gcc/lower/section.h"
#include "gcc/plugin.h"
#include "gcc/remarks/minfo.h"
#include "gcc/remarks/spellings.h"
#include "gcc/trees/places.h"
#include "ir/build.h"

namespace offramp {
namespace {

ir_unit collected; /* only for its remarks */
unsigned compiled_targets;
const opt_pass *printing_pass;

/* PGI leaves out a lower bound of zero, and gives a whole array empty ones. */
std::string section_text(const marker &mark, const dir_variable *variable) {
  std::string text = variable->text;
  for (size_t at = 0; (at = text.find("[0:", at)) != std::string::npos;)
    text.erase(at + 1, 1);
  if (!variable->subscripts.count)
    for (tree type = TREE_TYPE(base_object(mark, variable)); TREE_CODE(type) == ARRAY_TYPE;
         type = TREE_TYPE(type))
      text += "[:]";
  return text;
}

/* The `copy` or `create` clause that NAME is a spelling of, such as `pcopyin`; or null. */
const char *allocating_clause(const char *name) {
  for (const char *prefix : {"present_or_", "p", ""}) {
    const char *rest = starts_with(name, prefix) ? name + strlen(prefix) : "";
    if (starts_with(rest, "copy") || strcmp(rest, "create") == 0)
      return rest;
  }
  return nullptr;
}

void remark_on_clause(const marker &mark, const dir_clause *clause) {
  std::string list;
  IR_EACH (variable, clause->variables) {
    list += (list.empty() ? "" : ",") + section_text(mark, variable);
    note_array_in_clause(variable);
  }
  const char *allocates = allocating_clause(clause->name);
  const char *name = allocates ? allocates : clause->name;
  if (dir_has_statement(mark.directive))
    remark(IR_REMARK_INFO, mark.at, "Generating %s(%s)%s", name, list.c_str(),
           allocates ? " [if not already present]" : "");
  else
    remark(IR_REMARK_INFO, mark.at, "Generating %s %s(%s)", mark.directive->name,
           strcmp(name, "host") == 0 ? "self" : name, list.c_str());
}

/* GCC's lines are read one by one, so each line of a kernel takes "X code" from its HEADING. */
const char *kernel_prefix(const struct ir_remark *heading) {
  const char *target = strstr(heading->text, "Generating ") + strlen("Generating ");
  return ir_format("%.*s code: ", (int)(strstr(target, " code") - target), target);
}

void dump_remarks(ir_remarks remarks) {
  const struct ir_remark *head = nullptr;
  IR_EACH (each, remarks) {
    head = minfo_continues(each) ? head : each;
    const char *prefix = head->kind == IR_REMARK_KERNEL && each != head ? kernel_prefix(head) : "";
    const auto at = dump_user_location_t::from_location_t(users_location(each->at));
    const dump_flags_t kind =
        head->kind == IR_REMARK_MISSED ? MSG_MISSED_OPTIMIZATION : MSG_OPTIMIZED_LOCATIONS;
    for (char *rest = ir_format("%s", each->text); rest;)
      dump_printf_loc(kind, at, "%s%s\n", prefix, strsep(&rest, "\n"));
  }
}

/* Several targets, or instances of a template, can have the same thing to say. */
void report_diagnostics(const ir_unit *unit) {
  std::set<std::pair<std::string, std::string>> said;
  IR_EACH (remark, unit->remarks) {
    bool is_diagnostic = remark->kind == IR_REMARK_ERROR || remark->kind == IR_REMARK_WARNING;
    if (!is_diagnostic || !said.emplace(key_of(remark->at), remark->text).second)
      continue;
    if (remark->kind == IR_REMARK_ERROR)
      error_at(users_location(remark->at), "%s", remark->text);
    else
      warning_at(users_location(remark->at), 0, "%s", remark->text);
  }
}

void print_remarks() {
  /* Without NVRTC there is no code for NVIDIA, and the user still wants to see some. */
  const unsigned targets = options.info & compiled_targets ? options.info : ~0U;
  const ir_remarks arranged = minfo_arrange(collected.remarks, targets);
  if (options.info)
    minfo_print(stderr, arranged);
  if (dump_enabled_p())
    dump_remarks(arranged);
}

} // namespace

bool wants_remarks() {
  const dump_file_info *dump =
      g->get_dumps()->get_dump_file_info(printing_pass->static_pass_number);
  return options.info || dump->alt_state || dump->pstate || flag_save_optimization_record;
}

const char *title_of(tree function) {
  const char *name = ir_format("%s", lang_hooks.decl_printable_name(function, 1));
  if (!c_dialect_cxx() || strcmp(name, "main") == 0)
    return name;
  /* PGI's signatures have no result type. */
  const char *signature = lang_hooks.decl_printable_name(function, 2);
  const char *from_name = strstr(signature, ir_format("%s(", name));
  return ir_format("%s", from_name ? from_name : signature);
}

void remark(ir_remark_kind kind, location_t at, const char *format, ...) {
  if (!wants_remarks())
    return;
  va_list arguments;
  va_start(arguments, format);
  remark_in(title_of(current_function_decl), kind, at, ir_vformat(format, arguments));
  va_end(arguments);
}

void remark_in(const char *title, ir_remark_kind kind, location_t at, const char *text) {
  ir_remark(&collected, kind, embedded_place(at), title, "%s", text);
}

void remark_on_data_clauses(const marker &mark) {
  IR_EACH (clause, mark.directive->clauses)
    if ((clause->kind == DIR_CLAUSE_MAP || clause->kind == DIR_CLAUSE_MOVE) && wants_remarks())
      remark_on_clause(mark, clause);
}

void remark_on_routine(tree function) {
  if (!wants_remarks() || DECL_ARTIFICIAL(function) || DECL_IN_SYSTEM_HEADER(function))
    return;
  const directive *routine = routine_directive(function);
  const char *level = dir_level_name(routine ? dir_levels(routine) : 0);
  remark_in(title_of(function), IR_REMARK_INFO, DECL_SOURCE_LOCATION(function),
            ir_format("Generating %sacc routine %s", routine ? "" : "implicit ", level));
}

void report_remarks(const ir_unit *answer) {
  report_diagnostics(answer);
  IR_EACH (each, answer->remarks)
    IR_PUSH(collected.remarks, each);
  IR_EACH (region, answer->regions)
    for (int target = 0; target < OFFRAMP_TARGET_COUNT; target++)
      if (region->drivers[target] || region->refusals[target])
        compiled_targets |= 1U << target;
}

void start_remarks(const char *reference) {
  printing_pass = add_unit_pass("offramp_remarks", PASS_POS_INSERT_AFTER, reference, print_remarks,
                                OPTGROUP_OMP);
}

} // namespace offramp
