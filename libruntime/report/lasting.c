/* Copies of names and sites for reports, since the library that they lie in may be unloaded.
   SPDX-License-Identifier: MIT */
#include "report/lasting.h"
#include <search.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *ofr_find_or_add(void **root, int (*compare)(const void *, const void *), const void *key,
                      size_t key_bytes, size_t bytes) {
  void **node = tfind(key, root, compare);
  if (!node)
    node = ofr_must_exist(tsearch(memcpy(ofr_allocate(bytes), key, key_bytes), root, compare));
  return *node;
}

static const void *keep(void **root, int (*compare)(const void *, const void *), const void *value,
                        size_t bytes) {
  pthread_mutex_lock(&lock);
  const void *kept = ofr_find_or_add(root, compare, value, bytes, bytes);
  pthread_mutex_unlock(&lock);
  return kept;
}

static int compare_texts(const void *a, const void *b) {
  return strcmp(a, b);
}

const char *ofr_lasting_text(const char *text) {
  static void *texts;
  return text ? keep(&texts, compare_texts, text, strlen(text) + 1) : NULL;
}

static int compare_sites(const void *a, const void *b) {
  return memcmp(a, b, sizeof(struct offramp_site));
}

const struct offramp_site *ofr_lasting_site(const struct offramp_site *site) {
  static void *sites;
  if (!site)
    return NULL;
  struct offramp_site copy = *site;
  copy.file = ofr_lasting_text(site->file);
  copy.function = ofr_lasting_text(site->function);
  return keep(&sites, compare_sites, &copy, sizeof copy);
}
