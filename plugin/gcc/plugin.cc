/* The plugin's entry: its arguments, the version check, and the stages that it starts.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/plugin.h"

#include "context.h"
#include "incpath.h"
#include "plugin-version.h"

#include "gcc/api-names.h"
#include "gcc/capture.h"
#include "gcc/linger.h"
#include "gcc/lower.h"
#include "gcc/minfo.h"
#include "gcc/outline.h"
#include "gcc/unit.h"

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace offramp {

plugin_options options;

namespace {

const char *plugin_name;

tree living_nodes;
const ggc_root_tab roots[] = {
    {&living_nodes, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB};

class unit_pass : public simple_ipa_opt_pass {
public:
  unit_pass(const char *name, void (*run)(), optgroup_flags_t group)
      : simple_ipa_opt_pass({SIMPLE_IPA_PASS, name, group, TV_NONE, 0, 0, 0, 0, 0}, g), run(run) {
  }
  unsigned execute(function * /*unused*/) override {
    if (!seen_error())
      run();
    return 0;
  }

private:
  void (*run)();
};

/* A key sets a FLAG and takes no value, or takes one, which is kept in TEXT or given to READ. */
struct known_key {
  const char *name;
  bool *flag;
  const char **text;
  bool (*read)(const char *value); /* false if it is wrong; VALUE may be null */
  const char *values;              /* what READ takes */
};

bool read_info(const char *targets) {
  options.info = targets ? minfo_targets(targets) : ~0U;
  return options.info != 0;
}

bool read_offload_default(const char *value) {
  const std::string name = value ? value : "";
  options.offload = name == "optional" ? offload_default::optional
                    : name == "none"   ? offload_default::none
                                       : offload_default::mandatory;
  return options.offload != offload_default::mandatory || name == "mandatory";
}

const known_key known_keys[] = {
    {"defaults", nullptr, &options.defaults, nullptr, nullptr},
    {"disable", nullptr, &options.disable, nullptr, nullptr},
    {"fastmath", &options.fast_math, nullptr, nullptr, nullptr},
    {"flushz", &options.flush_to_zero, nullptr, nullptr, nullptr},
    {"gpu", nullptr, &options.gpu, nullptr, nullptr},
    {"info", nullptr, nullptr, read_info, "nothing, or a list of nvidia, opencl and multicore"},
    {"keep", &options.keep, nullptr, nullptr, nullptr},
    {"ldm", &options.ldm, nullptr, nullptr, nullptr},
    {"lineinfo", &options.line_info, nullptr, nullptr, nullptr},
    {"maxregcount", nullptr, &options.registers, nullptr, nullptr},
    {"offload", nullptr, nullptr, read_offload_default, "mandatory, optional or none"},
    {"sunway", &options.sunway, nullptr, nullptr, nullptr},
    {"target-mic", &options.marks_all, nullptr, nullptr, nullptr},
    {"trace-rewrites", &options.trace_rewrites, nullptr, nullptr, nullptr},
};

void set_option(const known_key &key, const char *value) {
  if (key.flag && !value)
    *key.flag = true;
  else if (key.text && value && *value)
    *key.text = value;
  else if (key.flag != nullptr)
    error("%<-fplugin-arg-%s-%s%> takes no value", plugin_name, key.name);
  else if (key.text)
    error("%<-fplugin-arg-%s-%s%> needs a value", plugin_name, key.name);
  else if (!key.read(value))
    error("%<-fplugin-arg-%s-%s%> takes %s", plugin_name, key.name, key.values);
}

bool read_argument(const plugin_argument &argument) {
  std::string names;
  for (const known_key &key : known_keys) {
    if (strcmp(key.name, argument.key) == 0) {
      set_option(key, argument.value);
      return !seen_error();
    }
    names += (names.empty() ? "" : ", ") + std::string(key.name);
  }
  error("unknown option %<-fplugin-arg-%s-%s%>; the keys are %s", plugin_name, argument.key,
        names.c_str());
  return false;
}

/* As "12.2.0 for x86_64-linux-gnu", or the release alone if GCC was configured with no target. */
std::string identity_of(const plugin_gcc_version &compiler) {
  const char *option = strstr(compiler.configuration_arguments, " --target=");
  if (!option)
    return compiler.basever;
  const char *target = strchr(option, '=') + 1;
  return std::string(compiler.basever) + " for " + std::string(target, strcspn(target, " "));
}

/* GCC's own check compares the whole configure line, which changes with each revision of a
   distribution's package though the compiler's data structures do not.  Even GCC's diagnostics
   differ between releases, so the message goes around them. */
void check_compiler(const plugin_gcc_version *loader) {
  const std::string ours = identity_of(gcc_version), theirs = identity_of(*loader);
  if (ours == theirs)
    return;
  fprintf(stderr,
          "error: offramp was built for GCC %s, but this is GCC %s\n"
          "note: compile with offramp-gcc or offramp-g++, which run the right GCC; or get offramp "
          "for this one: build it with CC and CXX set, or on Debian install gcc-%.*s-offramp\n",
          ours.c_str(), theirs.c_str(), static_cast<int>(strcspn(loader->basever, ".")),
          loader->basever);
  exit(FATAL_EXIT_CODE);
}

/* Not lto1, which loads the plugin too, nor the compiler of another language in a mixed build. */
bool compiles_c_or_cxx() {
  return lang_GNU_C() || lang_GNU_CXX();
}

} // namespace

const char *plugin_folder() {
  static const char *folder;
  if (!folder) {
    Dl_info library;
    dladdr(&plugin_is_GPL_compatible, &library);
    char *path = lrealpath(library.dli_fname);
    *strrchr(path, '/') = '\0';
    folder = path;
  }
  return folder;
}

tree keep_alive(tree node) {
  living_nodes = tree_cons(NULL_TREE, node, living_nodes);
  return node;
}

void on_event(plugin_event event, plugin_callback_func callback) {
  register_callback(plugin_name, event, callback, nullptr);
}

const opt_pass *add_unit_pass(const char *name, pass_positioning_ops position,
                              const char *reference, void (*run)(), optgroup_flags_t group) {
  register_pass_info place = {new unit_pass(name, run, group), reference, 1, position};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
  return place.pass;
}

} // namespace offramp

EXPORTED int plugin_init(plugin_name_args *plugin_info, plugin_gcc_version *version) {
  using namespace offramp;
  plugin_name = plugin_info->base_name;
  check_compiler(version);
  for (int i = 0; i < plugin_info->argc; i++)
    if (!read_argument(plugin_info->argv[i]))
      return 1;

  static struct plugin_info about = {OFFRAMP_VERSION,
                                     "Compiles accelerator directives; see offramp-gcc(1)."};
  register_callback(plugin_name, PLUGIN_INFO, nullptr, &about);
  if (!compiles_c_or_cxx())
    return 0;

  register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                    const_cast<ggc_root_tab *>(roots));
  /* Ahead of GCC's own openacc.h. */
  add_path(concat(plugin_folder(), "/include", nullptr), INC_SYSTEM, true, false);
  start_capture();
  start_lowering();
  start_outline();
  start_api_names();
  start_unit_pass();
  start_lingering();
  return 0;
}
