/* Reads the plugin's arguments.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/options.h"

#include "gcc/remarks/minfo.h"

namespace offramp {

plugin_options options;

namespace {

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

void set_option(const char *plugin_name, const known_key &key, const char *value) {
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

bool read_argument(const char *plugin_name, const plugin_argument &argument) {
  std::string names;
  for (const known_key &key : known_keys) {
    if (strcmp(key.name, argument.key) == 0) {
      set_option(plugin_name, key, argument.value);
      return !seen_error();
    }
    names += (names.empty() ? "" : ", ") + std::string(key.name);
  }
  error("unknown option %<-fplugin-arg-%s-%s%>; the keys are %s", plugin_name, argument.key,
        names.c_str());
  return false;
}

} // namespace

bool read_options(const plugin_name_args &plugin) {
  return std::all_of(plugin.argv, plugin.argv + plugin.argc, [&](const plugin_argument &argument) {
    return read_argument(plugin.base_name, argument);
  });
}

} // namespace offramp
