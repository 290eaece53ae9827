/* The names of source files as programs hold them, so that a build need not show its folder.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/compat.h"

#include "file-prefix-map.h"
#include "toplev.h"

#include "gcc/trees/file-names.h"

namespace offramp {
namespace {

std::map<std::string, std::string> paths_by_name;

} // namespace

/* A name serves both as __FILE__ does and as line information, so either kind of map counts. */
const char *embedded_name(const char *path) {
  if (!path)
    return nullptr;
  const char *name = remap_macro_filename(path);
  if (name == path)
    name = remap_debug_filename(path);
  return name == path ? path : paths_by_name.emplace(name, path).first->first.c_str();
}

const char *path_of_embedded(const char *name) {
  auto found = paths_by_name.find(name);
  return found == paths_by_name.end() ? name : found->second.c_str();
}

const char *embedded_folder() {
  const char *folder = embedded_name(get_src_pwd());
  return IS_ABSOLUTE_PATH(folder) ? folder : concat("/proc/self/cwd/", folder, nullptr);
}

} // namespace offramp
