/* Tells the kernel compiler how the source spells things, so that its remarks can do the same.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks/spellings.h"

// clang-format off
#include "basic-block.h"
#include "gimple.h"
// clang-format on

#include "gcc/remarks/excerpt.h"
#include "gcc/remarks/remarks.h"
#include "gcc/trees/file-names.h"
#include "gcc/trees/names.h"
#include "gcc/trees/places.h"
#include "ir/walk.h"

namespace offramp {
namespace {

std::map<std::string, std::set<std::string>> arrays_in_clauses; /* by the function's title */

/* As `s.data` for `s.data[0:n]`.  A member of `this` is spelled as it usually is in code. */
std::string array_text(const dir_variable *variable) {
  const char *text = variable->text;
  text += starts_with(text, "this->") ? strlen("this->") : 0;
  const char *colon = strchr(text, ':');
  const std::string head = colon ? std::string(text, colon) : text;
  return colon ? head.substr(0, head.rfind('[')) : head;
}

void add_spelling(ir_unit *unit, ir_spelling spelling) {
  if (spelling.text)
    IR_PUSH(unit->spellings, &(*IR_NEW(ir_spelling) = spelling));
}

void note_operand(ir_unit *unit, location_t at, ir_spelling_role role) {
  add_spelling(
      unit, {embedded_place(at), role, excerpt_operand(source_place(at), role == IR_SPELLS_STORE)});
}

} // namespace

void note_array_in_clause(const dir_variable *variable) {
  arrays_in_clauses[title_of(current_function_decl)].insert(array_text(variable));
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

} // namespace offramp
