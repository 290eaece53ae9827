/* The present table, in the form in which PGI's runtime prints it.
   SPDX-License-Identifier: MIT */
#include "report/dump.h"
#include "report/message.h"
#include <stdio.h>

static void print_blocks(const struct ofr_table *table, size_t most) {
  const struct ofr_block *last = NULL;
  size_t count = 0;
  OFR_EACH_MAPPING (mapping, table, OFR_EVERYWHERE) {
    if (count++ == most)
      return;
    if (mapping->block && mapping->block != last)
      ofr_print_line("allocated block device:%p size:%zu thread:%d",
                     (void *)mapping->block->address, mapping->block->bytes, ofr_thread_number());
    last = mapping->block;
  }
}

/* Devices count from 1 here. */
static void dump(const struct ofr_device *device, size_t most) {
  struct ofr_description description = {0};
  device->backend->describe(device->number, &description);
  flockfile(stderr);
  ofr_print_line("Present table dump for device[%d]: %s %d, %s, threadid=%d", device->number + 1,
                 device->backend->label, device->number, description.name, ofr_thread_number());
  size_t count = 0;
  OFR_EACH_MAPPING (mapping, &device->table, OFR_EVERYWHERE) {
    if (count++ < most)
      ofr_print_line("host:%p device:%p size:%zu presentcount:%ld+%ld line:%d name:%s",
                     (void *)mapping->host.start, (void *)(mapping->host.start + mapping->shift),
                     ofr_bytes(mapping->host), (long)mapping->structured, (long)mapping->dynamic,
                     mapping->line, mapping->name);
  }
  if (count == 0)
    ofr_print_line("...empty...");
  if (count > most)
    ofr_print_line("...and %zu more...", count - most);
  print_blocks(&device->table, most);
  funlockfile(stderr);
}

void ofr_dump_table(const struct ofr_device *device) {
  dump(device, SIZE_MAX);
}

void ofr_dump_table_for_error(const struct ofr_device *device) {
  enum { MOST_MAPPINGS = 200 };
  fflush(stdout);
  dump(device, MOST_MAPPINGS);
}
