/* What a region's code calls as it runs on host threads: for its memory, and for its own teams.
   SPDX-License-Identifier: MIT */
#include "offload/card.h"
#include <stdlib.h>
#include <sys/resource.h>

void offramp_enlarge_stack(void) {
  const rlim_t wanted = (rlim_t)1 << 30;
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= wanted)
    return;
  limit.rlim_cur = OFR_MIN(wanted, limit.rlim_max);
  (void)setrlimit(RLIMIT_STACK, &limit);
}

void *offramp_allocate_private(const char *file, int64_t line, int64_t bytes, int64_t align) {
  void *memory;
  if (posix_memalign(&memory, (size_t)OFR_MAX(align, 16), (size_t)bytes) == 0)
    return memory;
  const char *function = ofr_self.run ? ofr_self.run->region->site->function : "";
  ofr_fatal(&(struct offramp_site){file, function, .line = line},
            "out of memory for a private array of %lld bytes", (long long)bytes);
}

void offramp_prepare_team(struct offramp_team *team, void (*body)(void *), void *data,
                          int64_t has_reductions) {
  *team = (struct offramp_team){has_reductions ? *(void **)data : NULL, body, data, ofr_self.run};
}

void offramp_join_team(void *team) {
  const struct offramp_team *joined = team;
  struct offramp_run *outer = ofr_self.run;
  ofr_self.run = joined->run;
  joined->body(joined->data);
  /* Or else the team's last tasks would run after this thread has left the region. */
  if (joined->run && joined->run->card) {
#pragma omp barrier
  }
  ofr_self.run = outer;
}

/* Globals come last, so the search runs backwards. */
void *offramp_isolated_address(void *host) {
  const struct offramp_run *run = ofr_self.run;
  if (run && run->card)
    return ofr_static_address(run->card, host);
  if (!run || !run->bindings)
    return host;
  for (size_t i = run->map_count; i-- > run->first_unit_global;)
    if (run->bindings[i].base == host)
      return (char *)host + run->bindings[i].shift;
  for (size_t i = run->map_count; i-- > 0;)
    if (run->bindings[i].base == host || ofr_holds(run->bindings[i].host, host))
      return (char *)host + run->bindings[i].shift;
  return host;
}
