/* The one choice of the kind of device that a process's LEO directives use.
   SPDX-License-Identifier: MIT

   Device addresses are real and last, so data cannot move to another kind later.  A GPU is chosen
   only if it can run every region of the program. */
#include "core/unit.h"
#include "offload/card.h"
#include "report/message.h"
#include <stdlib.h>

struct survey {
  struct ofr_device *device; /* null while it is not worth opening */
  enum offramp_target target;
  OFR_VECTOR(const char *, 16) routines; /* surveyed already */
  bool forks;
  const struct offramp_site *culprit;
  const char *reason;
};

static bool is_new(struct survey *survey, const char *name) {
  for (size_t i = 0; i < survey->routines.count; i++)
    if (survey->routines.at[i] == name)
      return false;
  *OFR_APPEND(survey->routines) = name;
  return true;
}

static const char *obstacle(const struct survey *survey, const struct offramp_region *region) {
  return survey->device ? ofr_refusal(region, survey->device)
                        : ofr_missing_driver(region, survey->target);
}

static void survey_region(struct survey *survey, const struct offramp_region *region) {
  if (survey->reason)
    return;
  survey->forks |= region->flags & OFFRAMP_REGION_FORKS;
  survey->culprit = region->site;
  survey->reason = obstacle(survey, region);
  for (const char *const *name = region->callees; !survey->reason && name && *name; name++) {
    struct offramp_region routine;
    if (!is_new(survey, *name))
      continue;
    if (ofr_find_routine(region->unit, *name, &routine)) {
      survey_region(survey, &routine);
    } else {
      survey->culprit = region->site;
      survey->reason = ofr_text("it calls %s, whose definition has no target(mic)", *name);
    }
  }
}

static void survey_unit(struct survey *survey, const struct offramp_unit *unit) {
  for (int64_t i = 0; i < unit->offload->region_count; i++)
    survey_region(survey, unit->offload->regions[i]);
  if (unit->offload->initialise && !survey->reason) {
    survey->culprit = &ofr_runtime_site;
    survey->reason = ofr_text("a marked variable of %s has a constructor", unit->file);
  }
}

static void survey_program(struct survey *survey) {
  const struct offramp_unit **units = ofr_registered_units();
  OFR_START(survey->routines);
  for (const struct offramp_unit **unit = units; *unit; unit++)
    if ((*unit)->offload)
      survey_unit(survey, *unit);
  OFR_FINISH(survey->routines);
  free((void *)units);
}

/* What the compiler knew is enough to spare most programs the start of a GPU that they cannot use.
 */
static bool may_want_gpu(void) {
  struct survey cuda = {.target = OFFRAMP_TARGET_CUDA}, opencl = {.target = OFFRAMP_TARGET_OPENCL};
  survey_program(&cuda);
  survey_program(&opencl);
  return (cuda.forks && !cuda.reason) || (opencl.forks && !opencl.reason);
}

enum ofr_kind ofr_offload_kind(void) {
  bool is_named = !ofr_is_choice_free();
  enum ofr_kind kind = is_named || may_want_gpu() ? ofr_current_kind() : OFR_EMULATOR;
  if (kind != OFR_CUDA && kind != OFR_OPENCL)
    return OFR_EMULATOR;
  struct survey survey = {.device = ofr_open_device(kind, ofr_current_number(kind), NULL)};
  survey_program(&survey);
  if (!survey.reason)
    return kind;
  if (is_named)
    ofr_warn_once(survey.culprit,
                  "this program's offloads run on the emulator, since %s device %d cannot run this "
                  "code: %s",
                  survey.device->backend->name, survey.device->number, survey.reason);
  return OFR_EMULATOR;
}
