/* The plugin's entry: the version check, and the stages that it starts.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/plugin.h"

#include "context.h"
#include "incpath.h"
#include "plugin-version.h"

#include "gcc/capture/capture.h"
#include "gcc/generate/api-names.h"
#include "gcc/generate/linger.h"
#include "gcc/generate/unit.h"
#include "gcc/lower/lower.h"
#include "gcc/prepare/prepare.h"

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace offramp {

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
  if (!read_options(*plugin_info))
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
  start_preparing();
  start_api_names();
  start_unit_pass();
  start_lingering();
  return 0;
}
