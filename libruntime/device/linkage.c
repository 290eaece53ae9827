/* Which units a device must load together, and what may come of trying.
   SPDX-License-Identifier: MIT */
#include "device/linkage.h"

#include <stdlib.h>
#include <string.h>

static bool is_imported(const char *name, const struct offramp_unit **units) {
  for (; *units; units++)
    for (const char *const *import = (*units)->lane_imports; import && *import; import++)
      if (!strcmp(*import, name))
        return true;
  return false;
}

/* The importers were compiled without seeing these routines. */
static void note_limits(struct ofr_linkage *linkage, const struct offramp_unit *exporter,
                        const struct offramp_unit **units, enum offramp_target target) {
  for (size_t i = 0; exporter->export_limits && exporter->exports[i]; i++) {
    if (!is_imported(exporter->exports[i], units))
      continue;
    const struct offramp_limits *limits = &exporter->export_limits[i];
    linkage->routine_needs |= limits->needs;
    if (limits->refusals[target] && !linkage->routine_refusal)
      linkage->routine_refusal = ofr_copy_text(limits->refusals[target]);
  }
}

const struct offramp_unit **ofr_start_linkage(struct ofr_linkage *linkage,
                                              const struct offramp_unit *unit,
                                              enum offramp_target target) {
  const char *missing;
  const struct offramp_unit **units = ofr_linked_units(unit, &missing);
  if (missing) {
    free(units);
    ofr_fail_linkage(linkage,
                     ofr_text("%s needs device code for %s, which no unit has; mark its "
                              "definition with `#pragma acc routine`",
                              unit->file, missing),
                     true);
    return NULL;
  }
  for (size_t i = 0; units[i]; i++)
    note_limits(linkage, units[i], units, target);
  return units;
}

void ofr_fail_linkage(struct ofr_linkage *linkage, ofr_error error, bool unfit) {
  linkage->failure = ofr_copy_text(error);
  linkage->unfit = unfit;
}

void ofr_destroy_linkage(struct ofr_linkage *linkage) {
  free(linkage->failure);
  free(linkage->routine_refusal);
}

const char *ofr_linkage_refusal(const struct ofr_linkage *linkage,
                                const struct offramp_region *region) {
  if (linkage->routine_refusal && (region->flags & OFFRAMP_REGION_CALLS_ROUTINES) &&
      !(region->flags & OFFRAMP_REGION_ONLY_DRIVER_CALLS))
    return linkage->routine_refusal;
  return linkage->unfit ? linkage->failure : NULL;
}
