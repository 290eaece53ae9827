/* Looks past a directive, at the pragmas and the code that it applies to.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/capture/neighbours.h"

#include "gcc/lower/routine.h"

namespace offramp {
namespace {

bool is_pragma(const cpp_token &token, std::initializer_list<unsigned> kinds) {
  return token.type == CPP_PRAGMA &&
         std::find(kinds.begin(), kinds.end(), token.val.pragma) != kinds.end();
}

bool ends_input(const cpp_token &token) {
  return token.type == CPP_EOF && (token.flags & BOL);
}

/* The end of a macro's argument goes back to where it came from. */
void keep(tokens &code, const cpp_token &token) {
  if (token.type == CPP_EOF && !ends_input(token))
    _cpp_backup_tokens(parse_in, 1);
  else
    code.push_back(token);
}

void keep_pragma(tokens &code, cpp_token token) {
  for (; token.type != CPP_PRAGMA_EOL && token.type != CPP_EOF; token = next_token())
    code.push_back(token);
  keep(code, token);
}

/* ---- Statements ---- */

bool is_loop_hint(const cpp_token &token) {
  return is_pragma(token, {PRAGMA_IVDEP, PRAGMA_UNROLL});
}

bool starts_openmp_loop(const cpp_token &token) {
  return is_pragma(token, {PRAGMA_OMP_FOR, PRAGMA_OMP_SIMD, PRAGMA_OMP_LOOP, PRAGMA_OMP_DISTRIBUTE,
                           PRAGMA_OMP_TASKLOOP});
}

/* A combined construct's name comes before any parenthesis. */
bool is_openmp_loop(const tokens &line) {
  for (size_t i = 1; i < line.size() && line[i].type == CPP_NAME; i++)
    if (is_any_word(line[i], {"for", "simd", "loop", "distribute"}))
      return true;
  return starts_openmp_loop(line[0]);
}

bool is_rival(const tokens &line, const directive *directive) {
  if (is_loop_hint(line[0]))
    return dir_has_statement(directive);
  if (is_pragma(line[0], {PRAGMA_OMP_ATOMIC}))
    return directive->construct == DIR_ATOMIC;
  return is_openmp_loop(line) && (directive->has_loop || dir_is_compute(directive)) &&
         !dir_is_offload(directive);
}

bool cannot_start_statement(const cpp_token &token) {
  return token.type == CPP_CLOSE_BRACE || ends_input(token) ||
         is_any_word(token, {"else", "void", "char", "short", "int", "long", "float", "double",
                             "signed", "unsigned", "struct", "union", "enum", "typedef", "const",
                             "static", "extern", "auto", "register"}) ||
         (c_dialect_cxx() && is_any_word(token, {"template", "namespace", "class", "using"}));
}

/* ---- Declarations ---- */

int bracket_change(const cpp_token &token) {
  return (token.type == CPP_OPEN_PAREN || token.type == CPP_OPEN_SQUARE) -
         (token.type == CPP_CLOSE_PAREN || token.type == CPP_CLOSE_SQUARE);
}

int angle_change(const cpp_token &token) {
  return (token.type == CPP_LESS) - (token.type == CPP_GREATER) - 2 * (token.type == CPP_RSHIFT);
}

/* Keeps TOKEN and, if it is `(`, `[` or `<`, all up to its partner.  Returns the next token. */
cpp_token keep_group(tokens &code, cpp_token token) {
  int brackets = 0, angles = 0;
  while (token.type != CPP_EOF) {
    code.push_back(token);
    brackets += bracket_change(token);
    angles += brackets == 0 ? angle_change(token) : 0;
    token = next_token();
    if (brackets <= 0 && angles <= 0)
      break;
  }
  return token;
}

/* Keeps `requires A<T> && (B)`, whose first token is TOKEN, and returns the next. */
cpp_token keep_constraint(tokens &code, cpp_token token) {
  do {
    token = keep_group(code, keep_group(code, token));
    if (token.type == CPP_LESS)
      token = keep_group(code, token);
  } while (token.type == CPP_SCOPE || token.type == CPP_AND_AND || token.type == CPP_OR_OR);
  return token;
}

bool starts_standard_attribute(const cpp_token &token) {
  return token.type == CPP_OPEN_SQUARE && cpp_peek_token(parse_in, 0)->type == CPP_OPEN_SQUARE;
}

} // namespace

cpp_token keep_declaration_prefix(tokens &code) {
  cpp_token token = next_token();
  for (;;) {
    if (token.type == CPP_PRAGMA) {
      keep_pragma(code, token);
      token = next_token();
    } else if (c_dialect_cxx() && is_word(token, "template")) {
      token = keep_group(code, keep_group(code, token));
      if (is_word(token, "requires"))
        token = keep_constraint(code, token);
    } else if (is_any_word(token, {"extern", "__extension__"}) || token.type == CPP_STRING ||
               starts_standard_attribute(token)) {
      token = keep_group(code, token);
    } else {
      return token;
    }
  }
}

bool may_be_rival(const cpp_token &token) {
  return is_loop_hint(token) || starts_openmp_loop(token) ||
         is_pragma(token,
                   {PRAGMA_OMP_PARALLEL, PRAGMA_OMP_TARGET, PRAGMA_OMP_TEAMS, PRAGMA_OMP_ATOMIC});
}

void read_neighbours(tokens &code, const directive *before) {
  const cpp_token token = next_token();
  if (!may_be_rival(token)) {
    if (before && dir_has_statement(before) && cannot_start_statement(token)) {
      error_at(before->at, "expected a statement after %qs", before->name);
      code.clear();
    }
    keep(code, token);
    return;
  }

  tokens line, rest;
  keep_pragma(line, token);
  if (before && is_rival(line, before)) {
    read_neighbours(code, before);
    return;
  }
  const std::vector<const directive *> &all = all_directives();
  const auto earlier = static_cast<ptrdiff_t>(all.size());
  read_neighbours(rest, nullptr);
  if (std::none_of(all.begin() + earlier, all.end(),
                   [&](const directive *after) { return is_rival(line, after); }))
    code.insert(code.end(), line.begin(), line.end());
  code.insert(code.end(), rest.begin(), rest.end());
}

void place_attributes(tokens &code, const tokens &attributes, const directive *routine) {
  const cpp_token token = keep_declaration_prefix(code);
  bool is_in_lambda = token.type == CPP_OPEN_SQUARE || token.type == CPP_OPEN_PAREN;
  if (c_dialect_cxx() && is_in_lambda)
    apply_routine_to_lambda(routine);
  else if (token.type == CPP_NAME || token.type == CPP_SCOPE || token.type == CPP_COMPL)
    code.insert(code.end(), attributes.begin(), attributes.end());
  keep(code, token);
}

} // namespace offramp
