/* The present table: which host data has a copy on a device, and which pointers are attached.
   SPDX-License-Identifier: MIT

   The caller of each function holds the table's lock. */
#ifndef OFFRAMP_CORE_TABLE_H
#define OFFRAMP_CORE_TABLE_H

#include "core/queue.h"
#include "report/event.h"

struct ofr_mapping {
  struct ofr_range host;
  ptrdiff_t shift; /* from a host address to its device address */
  char *base;      /* the pointer that its section was counted from */
  int64_t structured, dynamic;
  enum ofr_lifetime {
    OFR_COUNTED,
    OFR_RESIDENT, /* declared or constant: it stays when its counts are zero */
    OFR_BORROWED, /* likewise, from acc_map_data */
    OFR_LEAVING,  /* the directive at hand has dropped its last reference */
  } lifetime;
  struct ofr_block *block; /* null if it is borrowed */
  size_t attachments;
  bool postponed;          /* its first upload is still to come, before the table is unlocked */
  bool is_declared_target; /* offramp_declare_target holds a dynamic reference */
  bool staged;             /* a mark, while the data that a region can reach is being listed */

  /* So that no queue overtakes the work that filled it, and it outlives all that uses it. */
  struct ofr_queue *creator;
  uint64_t created_at, used_at, users;

  struct ofr_mapping *newer, *older; /* with the same base, which they do not hold */
  int line;
  char name[36]; /* a copy, since the code that made the mapping may be unloaded */
};

/* A pointer in present data whose device copy holds a device address. */
struct ofr_attachment {
  char *location;
  int64_t count;
  char *host_value, *device_value;
  char *anchor; /* a host address in the target, which host_value need not be */
};

struct ofr_table {
  pthread_mutex_t lock;
  struct ofr_tree mappings, by_base, attachments;
  struct ofr_arena records; /* of mappings */
};

/* The first mapping that overlaps RANGE, and the one after MAPPING that does. */
struct ofr_mapping *ofr_first_mapping(const struct ofr_table *table, struct ofr_range range);
struct ofr_mapping *ofr_next_mapping(const struct ofr_table *table, struct ofr_range range,
                                     const struct ofr_mapping *mapping);
#define OFR_EACH_MAPPING(mapping, table, range)                                                    \
  for (struct ofr_mapping * (mapping) = ofr_first_mapping(table, range); (mapping);                \
       (mapping) = ofr_next_mapping(table, range, mapping))

static inline struct ofr_mapping *ofr_mapping_at(const struct ofr_table *table, const void *host) {
  return ofr_first_mapping(table, ofr_range_of(host, 1));
}

/* What a pointer with no extent points to: the mapping that holds it, or one made from it. */
struct ofr_mapping *ofr_target_of(const struct ofr_table *table, const void *pointer);
/* The mapping that holds a device address.  This alone looks at every mapping. */
struct ofr_mapping *ofr_mapping_of_device(const struct ofr_table *table, const void *address);

struct ofr_survey {
  enum { OFR_ABSENT, OFR_PARTLY_PRESENT, OFR_PRESENT } presence;
  struct ofr_mapping *first;
  bool scattered; /* its parts do not all have the first's shift */
};
struct ofr_survey ofr_survey(const struct ofr_table *table, struct ofr_range range);

/* Its name is all zeros so far. */
void ofr_name_mapping(struct ofr_mapping *mapping, const char *name);
/* HOST is absent.  The mapping starts with no references. */
struct ofr_mapping *ofr_add_mapping(struct ofr_table *table, struct ofr_range host, void *base,
                                    ptrdiff_t shift, const char *name,
                                    const struct offramp_site *site);
/* Its memory is freed after the work that is now on QUEUE. */
void ofr_delete_mapping(struct ofr_queue *queue, struct ofr_mapping *mapping,
                        const struct offramp_site *site);
/* Deletes every mapping, leaving the memory to the pool.  Fatal if a construct holds one. */
void ofr_clear_table(struct ofr_device *device, const struct offramp_site *site);

static inline void ofr_report_mapping(enum ofr_event_kind kind, struct ofr_queue *queue,
                                      const struct ofr_mapping *mapping,
                                      const struct offramp_site *site) {
  OFR_MOMENT(kind, site, queue, .variable = mapping->name, .host = mapping->host.start,
             .address = mapping->host.start + mapping->shift, .bytes = ofr_bytes(mapping->host));
}

/* Call these before queueing work on a mapping, after that, and before it leaves the device. */
static inline void ofr_follow_creator(struct ofr_queue *queue, const struct ofr_mapping *mapping,
                                      const struct offramp_site *site) {
  if (mapping->creator && mapping->creator != queue)
    ofr_follow(queue, mapping->creator, mapping->created_at, site);
}

/* For a use whose work may not be queued yet: no wait that has already happened counts for it. */
#define OFR_JUST_NOW UINT64_MAX

static inline void ofr_note_use(struct ofr_mapping *mapping, const struct ofr_queue *queue,
                                uint64_t stamp) {
  mapping->users |= queue->bit;
  mapping->used_at = stamp;
}

void ofr_follow_users(struct ofr_queue *queue, const struct ofr_mapping *mapping,
                      const struct offramp_site *site);

/* The first attached pointer that overlaps RANGE, which lies in MAPPING; or null. */
struct ofr_attachment *ofr_first_attachment(const struct ofr_table *table,
                                            const struct ofr_mapping *mapping,
                                            struct ofr_range range);
/* Both leave the device's copy of the pointer alone. */
void ofr_add_attachment(struct ofr_table *table, struct ofr_mapping *holder,
                        const struct ofr_attachment *attachment);
void ofr_delete_attachment(struct ofr_table *table, struct ofr_mapping *holder,
                           struct ofr_attachment *attachment);

static inline struct ofr_range ofr_pointer_range(const void *location) {
  return ofr_range_of(location, sizeof(void *));
}

#define OFR_EACH_ATTACHMENT(attachment, table, mapping)                                            \
  for (const struct ofr_attachment *(attachment) =                                                 \
           ofr_first_attachment(table, mapping, (mapping)->host);                                  \
       (attachment);                                                                               \
       (attachment) = ofr_first_attachment(                                                        \
           table, mapping,                                                                         \
           (struct ofr_range){(attachment)->location + sizeof(void *), (mapping)->host.end}))

/* Every address that data can have. */
#define OFR_EVERYWHERE ((struct ofr_range){NULL, (char *)INTPTR_MAX})

#endif
