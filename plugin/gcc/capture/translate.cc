/* Parses the tokens of a directive, and makes those that stand for it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/capture/translate.h"

#include "gcc/plugin.h"

namespace offramp {
namespace {

std::vector<const directive *> directives;

dir_token describe(const cpp_token &token) {
  if (token.type == CPP_NAME)
    return {DIR_TOKEN_WORD, text_of(token.val.node.node), token.src_loc};
  if (token.type <= CPP_LAST_PUNCTUATOR)
    return {DIR_TOKEN_OTHER, cpp_type2name(token.type, 0), token.src_loc};
  return {token.type == CPP_STRING ? DIR_TOKEN_STRING : DIR_TOKEN_OTHER,
          reinterpret_cast<const char *>(cpp_token_as_text(parse_in, &token)), token.src_loc};
}

/* The lexer reads the colons of `a[0:::n]` as `::` and `:`, which can mean nothing. */
void regroup_colons(tokens &line) {
  for (size_t i = 1; i < line.size(); i++)
    if (line[i - 1].type == CPP_SCOPE && line[i].type == CPP_COLON) {
      line[i - 1].type = CPP_COLON;
      line[i].type = CPP_SCOPE;
    }
}

struct wrapping {
  const char *before, *after;
};

wrapping wrapping_for(dir_operand_form form) {
  bool is_cxx = c_dialect_cxx();
  switch (form) {
  case DIR_FORM_CONDITION:
    return {", (", ") ? 1 : 0"};
  case DIR_FORM_INTEGER:
    return {is_cxx ? ", long (" : ", ( long ) (", ")"};
  case DIR_FORM_ADDRESS: /* A class may overload `&`. */
    return {is_cxx ? ", __builtin_addressof (" : ", & (", ")"};
  case DIR_FORM_FIRST_ELEMENT:
    return {", __builtin_addressof ( (", ") [ 0 ] )"};
  default: /* `+` converts a class to the number or pointer that it stands for. */
    return {is_cxx ? ", + (" : ", (", ")"};
  }
}

void append_arguments(tokens &code, const tokens &line, const dir_result &parsed) {
  append(code, "( " + std::to_string(directives.size()), parsed.directive->at);
  for (size_t i = 0; i < parsed.operands.count; i++) {
    const dir_span span = parsed.operands.items[i].tokens;
    const wrapping around = wrapping_for(parsed.operands.items[i].form);
    append(code, around.before, line[span.first].src_loc);
    code.insert(code.end(), &line[span.first], &line[span.end - 1] + 1);
    append(code, around.after, line[span.end - 1].src_loc);
  }
  append(code, ")", parsed.directive->at);
}

void append_directive(tokens &code, const tokens &line, const dir_result &parsed) {
  const directive *directive = parsed.directive;
  const std::string marker = c_dialect_cxx()
                                 ? "__builtin_is_constant_evaluated ( ) ? 0 : " OFFRAMP_MARKER
                                 : OFFRAMP_MARKER;
  std::string before = marker, after = "; " + marker + " ( 0 ) ;";
  if (dir_has_statement(directive)) {
    before = "switch ( " + marker;
    after = ") default :";
  } else if (directive->construct == DIR_DECLARE) {
    before = "typedef int __offramp_declare_" + std::to_string(directives.size()) +
             " __attribute__ ( ( __unused__ , " OFFRAMP_ATTRIBUTE;
    after = ") ) ;";
  } else if (directive->construct == DIR_ROUTINE) {
    before = "__attribute__ ( ( " OFFRAMP_ATTRIBUTE;
    after = ") )";
  }
  append(code, before, directive->at);
  append_arguments(code, line, parsed);
  append(code, after, directive->at);
}

} // namespace

const directive *translate_directive(grammar parse, tokens line, location_t at, tokens &code) {
  regroup_colons(line);
  std::vector<dir_token> described;
  for (const cpp_token &token : line)
    described.push_back(describe(token));
  const dir_source source = {described.data(), described.size(), at, c_dialect_cxx(),
                             options.sunway};
  const dir_result parsed = parse(&source);
  if (parsed.error) {
    error_at(parsed.error_at, "%s", parsed.error);
    return nullptr;
  }
  IR_EACH (warning, parsed.warnings)
    warning_at(warning->at, OPT_Wpragmas, "%s", warning->text);
  directives.push_back(parsed.directive);
  if (!parsed.directive->routine && parsed.directive->construct != DIR_MARKING)
    append_directive(code, line, parsed);
  return parsed.directive;
}

const std::vector<const directive *> &all_directives() {
  return directives;
}

const directive *numbered_directive(tree number) {
  STRIP_NOPS(number);
  bool exists = tree_fits_uhwi_p(number) && tree_to_uhwi(number) - 1 < directives.size();
  return exists ? directives[tree_to_uhwi(number) - 1] : nullptr;
}

} // namespace offramp
