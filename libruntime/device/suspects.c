/* The kernels that may be to blame for a fault, which a device reports at some later call.
   SPDX-License-Identifier: MIT */
#include "device/suspects.h"

#include <stdlib.h>

struct ofr_suspect {
  const void *queue;
  const char *file;
  int64_t line;
};

void ofr_suspects_init(struct ofr_suspects *suspects) {
  *suspects = (struct ofr_suspects){0};
  pthread_mutex_init(&suspects->lock, NULL);
}

void ofr_suspects_destroy(struct ofr_suspects *suspects) {
  pthread_mutex_destroy(&suspects->lock);
  free(suspects->list);
}

static bool same_place(const struct ofr_suspect *a, const struct ofr_suspect *b) {
  return a->line == b->line && a->file == b->file;
}

void ofr_suspect(struct ofr_suspects *suspects, const void *queue,
                 const struct ofr_launch *launch) {
  struct ofr_suspect new = {queue, launch->unit->file, launch->unit->kernels[launch->kernel].line};
  pthread_mutex_lock(&suspects->lock);
  bool known = false;
  for (size_t i = suspects->count; !known && i-- > 0;)
    known = suspects->list[i].queue == queue && same_place(&suspects->list[i], &new);
  if (!known) {
    if (suspects->count == suspects->room) {
      suspects->room = 2 * suspects->room + 8;
      suspects->list = ofr_resize(suspects->list, suspects->room, sizeof new);
    }
    suspects->list[suspects->count++] = new;
  }
  pthread_mutex_unlock(&suspects->lock);
}

void ofr_acquit(struct ofr_suspects *suspects, const void *queue) {
  pthread_mutex_lock(&suspects->lock);
  size_t kept = 0;
  for (size_t i = 0; i < suspects->count; i++)
    if (suspects->list[i].queue != queue)
      suspects->list[kept++] = suspects->list[i];
  suspects->count = kept;
  pthread_mutex_unlock(&suspects->lock);
}

static bool is_first_at_its_place(const struct ofr_suspect *list, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (same_place(&list[i], &list[index]))
      return false;
  return true;
}

ofr_error ofr_blame(struct ofr_suspects *suspects, const char *cause) {
  int places = 0;
  pthread_mutex_lock(&suspects->lock);
  for (size_t i = 0; i < suspects->count; i++)
    if (is_first_at_its_place(suspects->list, i))
      cause = ofr_text("%s%s %s:%ld", cause, places++ ? " or" : ", in the kernel at",
                       suspects->list[i].file, (long)suspects->list[i].line);
  pthread_mutex_unlock(&suspects->lock);
  return places > 1 ? ofr_text("%s; run with OFFRAMP_SYNCHRONOUS=1 to learn which", cause) : cause;
}
