/* Makes GCC's arguments from a translated command line.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "driver/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static word_list items_of(const struct request *request, const char *key) {
  const struct setting *setting = find_setting(request, key);
  return setting ? setting->items : (word_list){0};
}

/* With a GPU among the targets the runtime chooses, so that the program also runs without one. */
static void resolve_targets(struct request *request) {
  word_list targets = items_of(request, "target");
  if (targets.count && !has_word(targets, "nvidia") && !has_word(targets, "opencl")) {
    add_setting(request, "defaults",
                has_word(targets, "multicore") ? "ACC_DEVICE_TYPE:multicore"
                                               : "ACC_DEVICE_TYPE:host");
    add_setting(request, "gpu", NULL);
    find_setting(request, "gpu")->items = split_words("none", "");
  }
  if (!find_setting(request, "report"))
    return;
  IR_EACH (target, targets.count ? targets : split_words("nvidia", ""))
    if (strcmp(target, "host") != 0 || targets.count == 1)
      add_setting(request, "info", strcmp(target, "host") == 0 ? "multicore" : target);
}

static const char *plugin_argument(const struct setting *setting) {
  word_list said = {0};
  const char *argument = ir_format("-fplugin-arg-offramp-%s", setting->key);
  /* The other keys take lists. */
  if (has_word(split_words("maxregcount offload", " "), setting->key))
    return ir_format("%s=%s", argument, setting->items.items[setting->items.count - 1]);
  IR_EACH (item, setting->items)
    if (!has_word(said, item)) {
      argument = ir_format("%s%c%s", argument, said.count ? ',' : '=', item);
      IR_PUSH(said, item);
    }
  return argument;
}

/* They come before the user's words, so that a -fplugin-arg among those has the last say. */
static void add_plugin(word_list *words, const struct request *request, const char *folder) {
  word_list switches = items_of(request, "acc"),
            own_keys = split_words("acc library report target", " ");
  if (switches.count && strcmp(switches.items[switches.count - 1], "off") == 0) {
    IR_PUSH(*words, ir_format("-isystem%s/include", folder));
    return;
  }
  IR_PUSH(*words, ir_format("-fplugin=%s/offramp.so", folder));
  IR_EACH (setting, request->settings)
    if (!has_word(own_keys, setting->key))
      IR_PUSH(*words, plugin_argument(setting));
}

/* Adds the headers and libraries under ROOT. */
static void add_installation(word_list *words, const char *root) {
  IR_PUSH(*words, ir_format("-isystem%s/include", root));
  IR_EACH (name, split_words("lib64 lib/intel64 lib", " ")) {
    const char *folder = ir_format("%s/%s", root, name);
    if (access(folder, F_OK) != 0)
      continue;
    IR_PUSH(*words, ir_format("-L%s", folder));
    IR_PUSH(*words, "-Xlinker");
    IR_PUSH(*words, ir_format("-rpath=%s", folder));
  }
}

/* Makefiles give -mkl to programs that never call it, so it is no error if there is none. */
static void add_mkl(word_list *words) {
  const char *root = getenv("MKLROOT"), *debians = "/usr/include/mkl";
  if (root && *root)
    add_installation(words, root);
  else if (access(debians, F_OK) == 0)
    IR_PUSH(*words, ir_format("-isystem%s", debians));
  else
    return;
  IR_PUSH(*words, "-lmkl_rt");
}

static void add_libraries(word_list *words, word_list libraries) {
  const char *cuda = getenv("CUDA_HOME");
  if (has_word(libraries, "cudart"))
    add_installation(words, cuda && *cuda ? cuda : "/usr/local/cuda");
  IR_EACH (library, libraries)
    if (strcmp(library, "mkl_rt") == 0)
      add_mkl(words);
    else
      IR_PUSH(*words, ir_format("-l%s", library));
}

word_list arguments_for(struct request request, const char *folder) {
  word_list words = {0};
  resolve_targets(&request);
  add_plugin(&words, &request, folder);
  IR_PUSH(words, ir_format("-specs=%s/offramp.specs", folder));
  IR_EACH (word, request.words)
    IR_PUSH(words, word);
  add_libraries(&words, items_of(&request, "library"));
  return words;
}
