/* The devices as LEO programs number them, and LEO's form of errors.
   SPDX-License-Identifier: MIT */
#include "offload/card.h"
#include "offload/signal.h"
#include "report/message.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct {
  enum ofr_kind kind;
  int count;
  int devices[OFR_DEVICES_OF_A_KIND];
  struct ofr_card *_Atomic opened[OFR_DEVICES_OF_A_KIND];
} cards;

/* A bit for each device that OFFLOAD_DEVICES allows. */
static uint64_t allowed_devices(void) {
  static const char separators[] = ", \t\r\n";
  const char *text = ofr_text_setting("OFFLOAD_DEVICES");
  if (!text)
    return UINT64_MAX;
  uint64_t allowed = 0;
  for (const char *at = text; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
    size_t length = strcspn(at, separators);
    if (length == strlen("none") && strncasecmp(at, "none", length) == 0)
      continue;
    if (strspn(at, "0123456789") != length)
      ofr_offload_error(
          NULL, NULL, "OFFLOAD_DEVICES is \"%s\", but must be numbers with commas, or none", text);
    unsigned long number = strtoul(at, NULL, 10);
    allowed |= number < OFR_DEVICES_OF_A_KIND ? 1ULL << number : 0;
  }
  return allowed;
}

static void count_cards(void) {
  uint64_t allowed = allowed_devices();
  if (!allowed)
    return;
  ofr_watch_for_deaths();
  cards.kind = ofr_offload_kind();
  for (int device = 0; device < ofr_census(cards.kind)->count; device++)
    if (allowed >> device & 1)
      cards.devices[cards.count++] = device;
}

int ofr_card_count(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, count_cards);
  return cards.count;
}

struct ofr_card *ofr_find_card(int number) {
  return cards.opened[number];
}

struct ofr_card *ofr_open_card(int64_t number, const struct offramp_site *site) {
  int index = (int)(OFR_MAX(number, 0) % ofr_card_count());
  struct ofr_card *card = cards.opened[index];
  if (card && ofr_find_device(cards.kind, cards.devices[index]))
    return card;
  if (card && !card->device->is_open)
    ofr_offload_error(site, NULL, "device %d was shut down, and its variables are lost", index);

  struct ofr_device *device = ofr_open_device(cards.kind, cards.devices[index], site);
  pthread_mutex_lock(&device->table.lock);
  if (!cards.opened[index])
    cards.opened[index] =
        ofr_duplicate(&(struct ofr_card){index, device, .signals = ofr_new_signals(),
                                         .openmp = ofr_first_openmp(index, device)},
                      sizeof *card);
  pthread_mutex_unlock(&device->table.lock);
  return cards.opened[index];
}

enum { MESSAGE_BYTES = 1024 };

static void say(const struct offramp_site *site, const char *name, const char *message) {
  fflush(stdout);
  char place[MESSAGE_BYTES] = "";
  if (site && site->line)
    snprintf(place, sizeof place, " (%s%s%s%s:%ld)", name ? "variable " : "", name ? name : "",
             name ? ", " : "", site->file, (long)site->line);
  ofr_print_line("offload error: %s%s", message, place);
}

void ofr_offload_error(const struct offramp_site *site, const char *name, const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  say(site, name, message);
  ofr_stop(acc_error_other, site, message);
}

void ofr_offload_abort(const struct offramp_site *site, const char *text) {
  const char *message = ofr_copy_text(text); /* A listener may call ofr_text. */
  say(site, NULL, message);
  ofr_emit_error(acc_error_other, site, message);
  abort();
}
