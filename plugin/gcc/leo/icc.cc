/* What icc understood with no header and LEO programs rely on: attributes, intrinsics and hints.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each word is a *conditional macro*, which `#ifdef` does not see and `#define` replaces.  libcpp
   asks about each use whether, and as what, to expand it. */
#include "gcc/leo/icc.h"

#include "gcc/capture/neighbours.h"
#include "gcc/leo/device-only.h"
#include "gcc/leo/marking.h"
#include "gcc/plugin.h"

namespace offramp {
namespace {

decltype(cpp_callbacks::macro_to_expand) chained;

/* ---- Intrinsics ---- */

/* Hints about Knights Corner's caches, vectors and cores say nothing about another device's. */
const char *const intrinsics[] = {
    "__assume_aligned(p,n)=((void)(p))",
    "__assume(fact)=((void)0)",
    "_mm_prefetch(p,hint)=((void)(p))",
    "_mm_malloc(bytes,align)=__offramp_memalign(align,bytes)",
    "_mm_free(p)=__builtin_free(p)",
    "_InterlockedIncrement(p)=__atomic_add_fetch((volatile int*)(p),1,5)",
    "_InterlockedDecrement(p)=__atomic_sub_fetch((volatile int*)(p),1,5)",
    "_InterlockedExchangeAdd(p,n)=__atomic_fetch_add((volatile int*)(p),n,5)",
    "kmp_set_defaults(settings)=((void)(settings))",
    "kmp_set_blocktime(time)=((void)(time))",
    "_Offload_number_of_devices()=__offramp_number_of_devices()",
    "_Offload_get_device_number()=__offramp_get_device_number()",
};
std::set<const cpp_hashnode *> intrinsic_nodes;

void declare_intrinsics(void * /*unused*/, void * /*unused*/) {
  auto declare = [](const char *name, const char *symbol, tree type) {
    tree function =
        keep_alive(add_builtin_function(name, type, 0, NOT_BUILT_IN, symbol, NULL_TREE));
    TREE_NOTHROW(function) = 1;
    return function;
  };
  tree allocator =
      build_function_type_list(ptr_type_node, size_type_node, size_type_node, NULL_TREE);
  DECL_IS_MALLOC(declare("__offramp_memalign", "memalign", allocator)) = 1;
  tree question = build_function_type_list(integer_type_node, NULL_TREE);
  declare("__offramp_number_of_devices", "_Offload_number_of_devices", question);
  declare("__offramp_get_device_number", "_Offload_get_device_number", question);
}

/* The token that is AHEAD tokens on, padding aside, before macros are expanded. */
const cpp_token &peek(int ahead) {
  for (int index = 0;; index++) {
    const cpp_token *token = cpp_peek_token(parse_in, index);
    if (token->type == CPP_EOF || (token->type != CPP_PADDING && ahead-- == 0))
      return *token;
  }
}

/* Whether the parentheses that come next hold parameters, or none and then a body. */
bool declares_function() {
  if (peek(0).type != CPP_OPEN_PAREN)
    return true;
  if (peek(1).type == CPP_CLOSE_PAREN)
    return peek(2).type == CPP_OPEN_BRACE;
  const int type = is_word(peek(1), "std") ? 3 : 1;
  return is_any_word(peek(type), {"void", "const", "volatile", "char", "int", "long", "unsigned",
                                  "size_t", "bool"}) &&
         peek(type + 1).type != CPP_OPEN_PAREN;
}

/* A header's or the program's own function of that name prevails from then on. */
cpp_hashnode *expand_intrinsic(cpp_hashnode *node, location_t at) {
  if (!in_system_header_at(at) && !declares_function())
    return node;
  intrinsic_nodes.erase(node);
  return nullptr;
}

/* ---- Attributes ---- */

const char *const attribute_words[] = {"__attribute__", "__attribute", "__declspec"};

int nesting_change(const cpp_token &token) {
  return (token.type == CPP_OPEN_PAREN) - (token.type == CPP_CLOSE_PAREN);
}

/* Whether the parentheses that come next may hold something of icc's, perhaps from a macro. */
bool may_need_rewriting() {
  bool found = false;
  for (int ahead = 0, depth = 0; ahead == 0 || depth > 0; ahead++) {
    const cpp_token &token = peek(ahead);
    if (token.type == CPP_EOF)
      return false;
    depth += nesting_change(token);
    found |= depth == 2 && token.type == CPP_NAME &&
             (is_any_word(token, {"target", "align"}) || cpp_macro_p(token.val.node.node));
  }
  return found;
}

/* Reads parentheses and what they hold. */
tokens read_group() {
  tokens group;
  for (int depth = 0; group.empty() || depth > 0; depth += nesting_change(group.back())) {
    const cpp_token token = next_token();
    if (token.type == CPP_EOF) {
      _cpp_backup_tokens(parse_in, 1);
      break;
    }
    group.push_back(token);
  }
  return group;
}

/* ITEM is a word, with or without arguments.  Appends GCC's form of it to CODE. */
void translate_attribute(tokens item, tokens &code) {
  const location_t at = item[0].src_loc;
  bool is_target = item.size() > 3 && is_word(item[0], "target");
  if (is_target && is_any_word(item[2], {"mic", "MIC"}))
    return append(code, OFFRAMP_TARGET_ATTRIBUTE, at);
  if (is_target && is_word(item[2], "gfx"))
    error_at(at, "%<target(gfx)%> is not supported; only %<target(mic)%> is");
  if ((is_target && is_any_word(item[2], {"gfx", "none"})) || is_word(item[0], "vector"))
    return;
  bool aligns = is_word(item[0], "align");
  if (aligns)
    append(code, "__aligned__", at);
  code.insert(code.end(), item.begin() + aligns, item.end());
}

/* GROUP has its items, with or without commas between them, in LEVELS parentheses. */
tokens translate_attributes(const tokens &group, size_t levels, location_t at) {
  tokens code;
  append(code, "__attribute__ ( (", at);
  for (size_t first = levels, end; first + levels < group.size(); first = end) {
    end = first + 1;
    if (group[first].type == CPP_COMMA)
      continue;
    for (int depth = 0; end + levels < group.size() && depth + nesting_change(group[end]) > 0;)
      depth += nesting_change(group[end++]);
    end += end > first + 1;
    if (code.back().type != CPP_OPEN_PAREN && code.back().type != CPP_COMMA)
      append(code, ",", at);
    translate_attribute(tokens(&group[first], &group[first] + (end - first)), code);
  }
  append(code, ") )", at);
  return code;
}

bool starts_class_definition() {
  if (!is_any_word(peek(0), {"struct", "union", "class"}))
    return false;
  const cpp_token &after_name = peek(peek(1).type == CPP_NAME ? 2 : 1);
  return after_name.type == CPP_OPEN_BRACE || after_name.type == CPP_COLON;
}

/* icc takes attributes before `template`, `extern "C"` and `struct`, and GCC only after them. */
void place(const tokens &attributes) {
  tokens code;
  if (is_any_word(peek(0), {"template", "extern"}))
    push_tokens({keep_declaration_prefix(code)});
  if (starts_class_definition())
    code.push_back(next_token());
  code.insert(code.end(), attributes.begin(), attributes.end());
  /* Under -E, words that touch would be printed as one. */
  for (cpp_token &token : code)
    token.flags |= PREV_WHITE;
  push_tokens(code);
}

cpp_hashnode *expand_attributes(const cpp_token &name, location_t at) {
  bool is_declspec = is_word(name, "__declspec");
  if (is_declspec ? peek(0).type != CPP_OPEN_PAREN
                  : in_system_header_at(at) || !may_need_rewriting())
    return nullptr;
  place(translate_attributes(read_group(), is_declspec ? 1 : 2, at));
  return empty_macro();
}

/* ---- The rest ---- */

const char *const shared_memory_words[] = {"_Cilk_offload", "_Cilk_offload_to", "_Cilk_shared"};

const char *const hint_pragmas[] = {
    "block_loop", "distribute_point", "forceinline", "inline",   "ivdep",      "loop",
    "loop_count", "noblock_loop",     "nofusion",    "noinline", "noparallel", "noprefetch",
    "nounroll",   "nounroll_and_jam", "novector",    "parallel", "prefetch",   "simd",
    "unroll",     "unroll_and_jam",   "vector"};

template <size_t count> bool is_among(const cpp_token &token, const char *const (&words)[count]) {
  return std::any_of(words, words + count, [&](const char *word) { return is_word(token, word); });
}

cpp_hashnode *on_conditional_macro(cpp_reader *reader, const cpp_token *token) {
  const cpp_token name = *token;
  if (intrinsic_nodes.count(name.val.node.node))
    return expand_intrinsic(name.val.node.node, name.src_loc);
  if (is_among(name, attribute_words))
    return expand_attributes(name, name.src_loc);
  if (!is_among(name, shared_memory_words))
    return chained ? chained(reader, token) : nullptr;
  error_at(name.src_loc, "%qs is not supported; use %<#pragma offload%> and %<target(mic)%>",
           text_of(name.val.node.node));
  return empty_macro();
}

/* Null if the command line has defined it. */
cpp_hashnode *define_conditional(const std::string &definition) {
  cpp_hashnode *node = identifier_node(definition.substr(0, definition.find('(')).c_str());
  if (cpp_macro_p(node))
    return nullptr;
  define_macro(definition.c_str());
  node->flags |= NODE_CONDITIONAL;
  return node;
}

} // namespace

void start_icc_extensions() {
  on_event(PLUGIN_START_UNIT, declare_intrinsics);
}

void accept_icc_extensions() {
  if (!flag_preprocess_only)
    for (const char *name : hint_pragmas)
      cpp_register_pragma(
          parse_in, nullptr, name, [](cpp_reader *) {}, false);
  const cpp_options *settings = cpp_get_options(parse_in);
  if (settings->traditional || settings->lang == CLK_ASM)
    return;
  watch_device_macros();
  if (settings->preprocessed)
    return;

  if (options.offload != offload_default::none)
    define_macro("__INTEL_OFFLOAD=1");
  for (const char *definition : intrinsics)
    intrinsic_nodes.insert(define_conditional(definition));
  for (const char *word : attribute_words)
    define_conditional(word);
  for (const char *word : shared_memory_words)
    define_conditional(word);
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  chained = callbacks->macro_to_expand;
  callbacks->macro_to_expand = on_conditional_macro;
}

} // namespace offramp
