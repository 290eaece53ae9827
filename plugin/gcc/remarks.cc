/* Feedback on what the compiler did, for -Minfo and -fopt-info.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks.h"

// clang-format off
#include "basic-block.h"
#include "context.h"
#include "dumpfile.h"
#include "gimple.h"
// clang-format on

#include "gcc/excerpt.h"
#include "gcc/file-names.h"
#include "gcc/minfo.h"
#include "gcc/plugin.h"
#include "gcc/report.h"
#include "gcc/routine.h"
#include "gcc/section.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace offramp {
namespace {

ir_unit collected; /* only for its remarks */
unsigned compiled_targets;
const opt_pass *printing_pass;
std::map<std::string, std::set<std::string>> arrays_in_clauses; /* by the function's title */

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
    const char *rest = strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : "";
    if (strncmp(rest, "copy", strlen("copy")) == 0 || strcmp(rest, "create") == 0)
      return rest;
  }
  return nullptr;
}

/* As `s.data` for `s.data[0:n]`.  A member of `this` is spelled as it usually is in code. */
std::string array_text(const dir_variable *variable) {
  const char *text = variable->text;
  text += strncmp(text, "this->", strlen("this->")) == 0 ? strlen("this->") : 0;
  const char *colon = strchr(text, ':');
  const std::string head = colon ? std::string(text, colon) : text;
  return colon ? head.substr(0, head.rfind('[')) : head;
}

void remark_on_clause(const marker &mark, const dir_clause *clause) {
  std::string list;
  IR_EACH (variable, clause->variables) {
    list += (list.empty() ? "" : ",") + section_text(mark, variable);
    arrays_in_clauses[title_of(current_function_decl)].insert(array_text(variable));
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

void add_spelling(ir_unit *unit, ir_spelling spelling) {
  if (spelling.text)
    IR_PUSH(unit->spellings, &(*IR_NEW(ir_spelling) = spelling));
}

void note_operand(ir_unit *unit, location_t at, ir_spelling_role role) {
  add_spelling(
      unit, {embedded_place(at), role, excerpt_operand(source_place(at), role == IR_SPELLS_STORE)});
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

ir_location source_place(location_t at) {
  const expanded_location place = expand_location(at);
  return {place.file, place.line, place.column};
}

location_t users_call_site(location_t at) {
  for (tree block = LOCATION_BLOCK(at);
       block && TREE_CODE(block) == BLOCK && in_system_header_at(at);
       block = BLOCK_SUPERCONTEXT(block))
    if (inlined_function_outer_scope_p(block))
      at = BLOCK_SOURCE_LOCATION(block);
  return at;
}

ir_location embedded_place(location_t at) {
  ir_location place = source_place(at);
  place.file = place.file ? embedded_name(place.file) : nullptr;
  return place;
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
  const unsigned levels = routine ? dir_levels(routine) : 0;
  const char *level = levels & IR_GANG     ? "gang"
                      : levels & IR_WORKER ? "worker"
                      : levels & IR_VECTOR ? "vector"
                                           : "seq";
  remark_in(title_of(function), IR_REMARK_INFO, DECL_SOURCE_LOCATION(function),
            ir_format("Generating %sacc routine %s", routine ? "" : "implicit ", level));
}

void note_spellings(ir_unit *unit, const gimple *statement) {
  if (!wants_remarks())
    return;
  const location_t at = users_call_site(gimple_location(statement));
  if (gimple_store_p(statement) || is_gimple_call(statement))
    note_operand(unit, at, IR_SPELLS_STORE);
  const bool loads = gimple_assign_load_p(statement) && !DECL_P(gimple_assign_rhs1(statement));
  if (loads ||
      (is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == POINTER_PLUS_EXPR))
    note_operand(unit, at, IR_SPELLS_LOAD);
}

void note_loop_spellings(ir_unit *unit, ir_list body) {
  IR_EACH (stmt, wants_remarks() ? ir_flatten(body) : ir_list{})
    if (ir_is_loop(stmt) && stmt->at.file)
      add_spelling(
          unit, {stmt->at, IR_SPELLS_TRIPS,
                 excerpt_trips({path_of_embedded(stmt->at.file), stmt->at.line, stmt->at.column})});
}

void note_clause_spellings(ir_unit *unit, const ir_region *region) {
  for (const std::string &array : arrays_in_clauses[region->user_function])
    add_spelling(unit, {region->function->at, IR_SPELLS_CLAUSE, array.c_str()});
}

void add_remarks(const ir_unit *answer) {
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
