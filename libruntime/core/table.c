/* The present table: which host data has a copy on a device, and which pointers are attached.
   SPDX-License-Identifier: MIT */
#include "core/devices.h"
#include "report/message.h"
#include <stdlib.h>
#include <string.h>

struct ofr_mapping *ofr_first_mapping(const struct ofr_table *table, struct ofr_range range) {
  struct ofr_mapping *mapping = ofr_tree_above(&table->mappings, range.start);
  return mapping && ofr_overlap(mapping->host, range) ? mapping : NULL;
}

struct ofr_mapping *ofr_next_mapping(const struct ofr_table *table, struct ofr_range range,
                                     const struct ofr_mapping *mapping) {
  range.start = mapping->host.end;
  return range.start < range.end ? ofr_first_mapping(table, range) : NULL;
}

static struct ofr_mapping *newest_with_base(const struct ofr_table *table, const char *base) {
  struct ofr_mapping *mapping = ofr_tree_above(&table->by_base, base);
  return mapping && mapping->base == base ? mapping : NULL;
}

/* A pointer for one-based subscripts may well lie in the mapping of the array next door. */
struct ofr_mapping *ofr_target_of(const struct ofr_table *table, const void *pointer) {
  struct ofr_mapping *holder = ofr_mapping_at(table, pointer);
  if (holder && holder->base == pointer)
    return holder;
  struct ofr_mapping *made_from = newest_with_base(table, pointer);
  return made_from ? made_from : holder;
}

struct ofr_mapping *ofr_mapping_of_device(const struct ofr_table *table, const void *address) {
  OFR_EACH_MAPPING (mapping, table, OFR_EVERYWHERE) {
    if (ofr_holds(ofr_shifted(mapping->host, mapping->shift), address))
      return mapping;
  }
  return NULL;
}

struct ofr_survey ofr_survey(const struct ofr_table *table, struct ofr_range range) {
  struct ofr_survey survey = {OFR_ABSENT, NULL, false};
  size_t present = 0;
  OFR_EACH_MAPPING (mapping, table, range) {
    if (!survey.first)
      survey.first = mapping;
    survey.scattered |= mapping->shift != survey.first->shift;
    present += ofr_bytes(ofr_common(mapping->host, range));
    survey.presence = present == ofr_bytes(range) ? OFR_PRESENT : OFR_PARTLY_PRESENT;
  }
  return survey;
}

void ofr_name_mapping(struct ofr_mapping *mapping, const char *name) {
  memcpy(mapping->name, name, strnlen(name, sizeof mapping->name - 1));
}

struct ofr_mapping *ofr_add_mapping(struct ofr_table *table, struct ofr_range host, void *base,
                                    ptrdiff_t shift, const char *name,
                                    const struct offramp_site *site) {
  struct ofr_mapping *mapping = ofr_arena_take(&table->records, sizeof *mapping);
  *mapping = (struct ofr_mapping){host, shift, base, .line = (int)site->line};
  ofr_name_mapping(mapping, name);
  ofr_tree_put(&table->mappings, host.end, mapping);
  if (!ofr_holds(host, base)) {
    mapping->older = newest_with_base(table, base);
    if (mapping->older)
      mapping->older->newer = mapping;
    ofr_tree_put(&table->by_base, mapping->base + 1, mapping);
  }
  return mapping;
}

static void unlink_from_base(struct ofr_table *table, const struct ofr_mapping *mapping) {
  if (mapping->older)
    mapping->older->newer = mapping->newer;
  if (mapping->newer)
    mapping->newer->older = mapping->older;
  else if (mapping->older)
    ofr_tree_put(&table->by_base, mapping->base + 1, mapping->older);
  else
    ofr_tree_remove(&table->by_base, mapping->base + 1);
}

static void forget_mapping(struct ofr_table *table, struct ofr_mapping *mapping) {
  for (struct ofr_attachment *attachment;
       (attachment = ofr_first_attachment(table, mapping, mapping->host));)
    ofr_delete_attachment(table, mapping, attachment);
  if (!ofr_holds(mapping->host, mapping->base))
    unlink_from_base(table, mapping);
  ofr_tree_remove(&table->mappings, mapping->host.end);
  ofr_arena_give(&table->records, mapping);
}

void ofr_delete_mapping(struct ofr_queue *queue, struct ofr_mapping *mapping,
                        const struct offramp_site *site) {
  ofr_report_mapping(OFR_EVENT_DELETE, queue, mapping, site);
  struct ofr_block *block = mapping->block;
  forget_mapping(&queue->device->table, mapping);
  if (block)
    ofr_release_block(queue, block, site);
}

void ofr_clear_table(struct ofr_device *device, const struct offramp_site *site) {
  for (struct ofr_mapping *mapping;
       (mapping = ofr_first_mapping(&device->table, OFR_EVERYWHERE));) {
    if (mapping->structured > 0)
      ofr_fail(acc_error_device_shutdown, site,
               "%s device %d cannot be shut down inside a construct that holds %s",
               device->backend->name, device->number, mapping->name);
    forget_mapping(&device->table, mapping);
  }
}

void ofr_follow_users(struct ofr_queue *queue, const struct ofr_mapping *mapping,
                      const struct offramp_site *site) {
  for (struct ofr_queue *other = queue->device->queues.newest; other; other = other->next)
    if (mapping->users & other->bit)
      ofr_follow(queue, other, mapping->used_at, site);
}

struct ofr_attachment *ofr_first_attachment(const struct ofr_table *table,
                                            const struct ofr_mapping *mapping,
                                            struct ofr_range range) {
  if (mapping->attachments == 0)
    return NULL;
  struct ofr_attachment *attachment = ofr_tree_above(&table->attachments, range.start);
  return attachment && ofr_overlap(ofr_pointer_range(attachment->location), range) ? attachment
                                                                                   : NULL;
}

void ofr_add_attachment(struct ofr_table *table, struct ofr_mapping *holder,
                        const struct ofr_attachment *attachment) {
  ofr_tree_put(&table->attachments, ofr_pointer_range(attachment->location).end,
               ofr_duplicate(attachment, sizeof *attachment));
  holder->attachments++;
}

void ofr_delete_attachment(struct ofr_table *table, struct ofr_mapping *holder,
                           struct ofr_attachment *attachment) {
  ofr_tree_remove(&table->attachments, ofr_pointer_range(attachment->location).end);
  holder->attachments--;
  free(attachment);
}
