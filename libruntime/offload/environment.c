/* The environment that code on a card sees: MIC_ENV_PREFIX, and OpenMP's first settings.
   SPDX-License-Identifier: MIT */
#include "device/ranks.h"
#include "offload/card.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A card's own settings, NAME=VALUE|NAME=VALUE, with a zero for each bar; and their length. */
static const char *listed_settings(const char *prefix, int number, size_t *length) {
  static char *_Atomic lists[OFR_DEVICES_OF_A_KIND];
  static size_t lengths[OFR_DEVICES_OF_A_KIND];
  const char *text = lists[number] ? NULL : getenv(ofr_text("%s_%d_ENV", prefix, number));
  if (text) {
    char *list = ofr_copy_text(text), *none = NULL;
    lengths[number] = strlen(list);
    for (char *bar = list; (bar = strchr(bar, '|'));)
      *bar++ = '\0';
    if (!atomic_compare_exchange_strong(&lists[number], &none, list))
      free(list);
  }
  *length = lists[number] ? lengths[number] : 0;
  return lists[number];
}

/* The value that the variable NAME has on card NUMBER, or null. */
static const char *card_setting(int number, const char *name) {
  const char *prefix = ofr_text_setting("MIC_ENV_PREFIX");
  if (!prefix)
    return getenv(name);
  const char *value = getenv(ofr_text("%s_%d_%s", prefix, number, name));
  size_t length, name_length = strlen(name);
  const char *list = listed_settings(prefix, number, &length);
  for (size_t at = 0; !value && at < length; at += strlen(list + at) + 1)
    if (strncmp(list + at, name, name_length) == 0 && list[at + name_length] == '=')
      value = list + at + name_length + 1;
  return value ? value : getenv(ofr_text("%s_%s", prefix, name));
}

char *offramp_isolated_getenv(const char *name) {
  const struct ofr_card *card = ofr_running_card();
  return card ? (char *)card_setting(card->number, name) : getenv(name);
}

/* The first of a list of numbers. */
static int count_setting(int number, const char *name, int fallback) {
  const char *text = card_setting(number, name);
  if (!text || !*text)
    return fallback;
  long value = strtol(text, NULL, 10);
  if (value < 1 || value > INT_MAX)
    ofr_offload_error(NULL, NULL, "%s is \"%s\" on device %d, but must be a positive number", name,
                      text, number);
  return (int)value;
}

static bool is_true(int number, const char *name) {
  const char *text = card_setting(number, name);
  return text && strcasestr(text, "true");
}

static void read_schedule(struct ofr_openmp *openmp, const char *text) {
  static const struct {
    const char *name;
    omp_sched_t kind;
  } kinds[] = {{"static", omp_sched_static},
               {"dynamic", omp_sched_dynamic},
               {"guided", omp_sched_guided},
               {"auto", omp_sched_auto}};
  for (size_t i = 0; i < OFR_COUNT(kinds); i++)
    if (strcasestr(text, kinds[i].name))
      openmp->schedule = kinds[i].kind;
  const char *comma = strchr(text, ',');
  openmp->chunk = comma ? (int)strtol(comma + 1, NULL, 10) : 0;
}

/* What the host's code has told its own OpenMP does not count. */
struct ofr_openmp ofr_first_openmp(int number, const struct ofr_device *device) {
  int cores = ofr_runs_host_code(device)
                  ? ofr_number_setting("ACC_NUM_CORES", ofr_own_cores(), 1, INT_MAX)
                  : OFR_GPU_TEAM;
  int levels = is_true(number, "OMP_NESTED") ? omp_get_supported_active_levels() : 1;
  struct ofr_openmp openmp = {
      count_setting(number, "OMP_NUM_THREADS", cores), is_true(number, "OMP_DYNAMIC"),
      count_setting(number, "OMP_MAX_ACTIVE_LEVELS", levels), 0, omp_sched_static};
  const char *schedule = card_setting(number, "OMP_SCHEDULE");
  if (schedule)
    read_schedule(&openmp, schedule);
  return openmp;
}
