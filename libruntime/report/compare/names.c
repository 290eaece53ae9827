/* From an address to what the user calls it, by way of the shapes of offramp-check.h.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include <stdlib.h>
#include <string.h>

/* ---- Shapes ---- */

static int64_t read_number(const char **text) {
  return strtol(*text, (char **)text, 10);
}

struct member {
  int64_t offset;
  const char *name, *shape;
  int name_length;
};

static const char *end_of(const char *shape);

/* Reads the member at *TEXT, unless the struct ends there. */
static bool next_member(const char **text, struct member *member) {
  if (*(*text)++ != ',')
    return false;
  member->offset = read_number(text);
  member->name = *text + 1;
  member->name_length = (int)strcspn(member->name, "=");
  member->shape = member->name + member->name_length + 1;
  *text = end_of(member->shape);
  return true;
}

static const char *members_of(const char *shape) {
  shape++;
  read_number(&shape);
  return shape;
}

static const char *end_of(const char *shape) {
  if (*shape == '*' || *shape == '&')
    return end_of(shape + 1);
  const char *rest = members_of(shape);
  if (*shape == '[')
    return end_of(rest + 1);
  for (struct member member; *shape == '{' && next_member(&rest, &member);)
    continue;
  return rest;
}

/* 0 if that is not known. */
static int64_t size_of(const char *shape) {
  if (*shape == '*')
    return sizeof(void *);
  const char *rest = shape + 1;
  int64_t number = read_number(&rest);
  return *shape == '[' ? number * size_of(rest + 1) : number;
}

/* ---- Elements ---- */

static void extend(char **name, const char *suffix) {
  char *longer = ofr_copy_text(ofr_text("%s%s", *name, suffix));
  free(*name);
  *name = longer;
}

/* Moves ELEMENT, which starts an array of SHAPE, to the one that holds ADDRESS. */
static void index_into(struct ofr_element *element, const char *shape, const char *address) {
  int64_t size = size_of(shape), offset = address - element->range.start;
  element->shape = shape;
  if (size == 0)
    return;
  int64_t index = (offset - (offset < 0 ? size - 1 : 0)) / size;
  element->range.start += index * size;
  extend(&element->name, ofr_text("[%ld]", (long)index));
}

/* False for padding.  A flexible array has no end, and a base class has no name. */
static bool select_member(struct ofr_element *element, const char *address) {
  int64_t offset = address - element->range.start;
  const char *rest = members_of(element->shape);
  for (struct member member; next_member(&rest, &member);) {
    int64_t size = size_of(member.shape);
    if (offset < member.offset ||
        (offset >= member.offset + size && (size || *member.shape != '[')))
      continue;
    size_t length = strlen(element->name);
    bool follows_pointer =
        length > 3 && !strcmp(element->name + length - 3, "[0]") && element->type == '*';
    if (member.name_length) {
      element->name[follows_pointer ? length - 3 : length] = '\0';
      extend(&element->name,
             ofr_text("%s%.*s", follows_pointer ? "->" : ".", member.name_length, member.name));
      element->type = '?';
    }
    element->range.start += member.offset;
    element->shape = member.shape;
    return true;
  }
  return false;
}

struct ofr_element ofr_element_from(const struct ofr_origin *origin, char *address) {
  struct ofr_element element = {ofr_copy_text(origin->name), *origin->shape,
                                ofr_range_of(origin->value, 0), origin->shape + 1};
  if (element.type == '*')
    index_into(&element, element.shape, address);
  while (*element.shape == '[' || (*element.shape == '{' && select_member(&element, address)))
    if (*element.shape == '[')
      index_into(&element, strchr(element.shape, ']') + 1, address);
  element.type = *element.shape == '{' ? '?' : *element.shape;
  element.range.end = element.range.start + size_of(element.shape);
  if (element.type != '?' && ofr_holds(element.range, address))
    return element;
  element.type = '?';
  extend(&element.name, ofr_text(" (byte %ld)", (long)(address - element.range.start)));
  element.range = ofr_range_of(address, 1);
  return element;
}

/* ---- Origins ---- */

char *ofr_resolve_shape(const char *shape, const char *record) {
  char *resolved = ofr_copy_text("");
  for (const char *mark; (mark = strchr(shape, '@'));) {
    const char *start = shape;
    shape = mark + 1;
    int64_t length;
    memcpy(&length, record + read_number(&shape), sizeof length);
    extend(&resolved, ofr_text("%.*s%ld", (int)(mark - start), start, (long)length));
  }
  extend(&resolved, shape);
  return resolved;
}

/* The data that the pointer at OFFSET in the record was mapped with; empty if that is unknown. */
static struct ofr_range extent_of(const struct ofr_replay *replay, int64_t offset) {
  const struct offramp_region *region = replay->run->region;
  void *extent[2] = {NULL, NULL};
  for (int64_t i = 0; i < region->argument_count; i++)
    if (region->arguments[i].offset == offset)
      offramp_extent(replay->run, region->arguments[i].map, extent);
  return (struct ofr_range){extent[0], extent[1]};
}

/* How far the pointer VALUE is from ADDRESS: 0 if that is in its data, and the most if it cannot
   lead there. */
static size_t distance(const struct ofr_replay *replay, char *value, struct ofr_range extent,
                       char *address) {
  if (ofr_holds(extent, address))
    return 0;
  const struct ofr_history *history = ofr_history_at(replay->device, address);
  const struct ofr_history *target = ofr_history_at(replay->device, value);
  if (!value || value > address || (history && target && target != history))
    return SIZE_MAX;
  return (size_t)(address - value) + 1;
}

static struct ofr_origin nearest_argument(const struct ofr_replay *replay, char *address,
                                          size_t *least) {
  struct member best = {0};
  char *best_value = NULL;
  const char *rest = members_of(replay->shape);
  for (struct member member; next_member(&rest, &member);) {
    char *value = ofr_load_pointer(replay->record + member.offset);
    struct ofr_range extent = extent_of(replay, member.offset);
    if (*member.shape == '&' && ofr_bytes(extent) == 0)
      extent = ofr_range_of(value, (size_t)size_of(member.shape + 1));
    size_t far = distance(replay, value, extent, address);
    if (far < *least || (far == 0 && value > best_value && value <= address)) {
      *least = far;
      best = member;
      best_value = value;
    }
  }
  if (!best.name)
    return (struct ofr_origin){0};
  return (struct ofr_origin){ofr_copy_text(ofr_text("%.*s", best.name_length, best.name)),
                             best.shape, best_value};
}

/* A variable that only routines name has no shape. */
static struct ofr_origin unit_global(const struct ofr_replay *replay, char *address) {
  const struct offramp_unit *unit = replay->run->region->unit;
  const struct ofr_history *history = ofr_history_at(replay->device, address);
  ptrdiff_t shift = history && history->host ? history->range.start - history->host : 0;
  for (const struct offramp_map *map = unit->globals; map < unit->globals + unit->global_count;
       map++)
    if (ofr_holds(ofr_range_of(map->start, (size_t)map->bytes), address - shift))
      return (struct ofr_origin){ofr_copy_text(map->name), "&?0", (char *)map->start + shift};
  return (struct ofr_origin){0};
}

static struct ofr_origin origin_within(const struct ofr_replay *replay, char *address, int depth) {
  size_t least = SIZE_MAX;
  struct ofr_origin origin = nearest_argument(replay, address, &least);
  struct ofr_origin global = least > 0 ? unit_global(replay, address) : (struct ofr_origin){0};
  if (global.name) {
    free(origin.name);
    return global;
  }
  const struct ofr_loaded_pointer *loaded =
      ofr_tree_above(&replay->pointers, ofr_complement(address + 1));
  if (!loaded || depth == 0 ||
      distance(replay, loaded->value, (struct ofr_range){0}, address) >= least)
    return origin;
  struct ofr_origin holder = origin_within(replay, loaded->location, depth - 1);
  if (!holder.name)
    return origin;
  struct ofr_element pointer = ofr_element_from(&holder, loaded->location);
  free(holder.name);
  free(origin.name);
  return (struct ofr_origin){pointer.name, pointer.type == '*' ? pointer.shape : "*?0",
                             loaded->value};
}

/* A list would otherwise be named by all of its links. */
struct ofr_origin ofr_origin_of(const struct ofr_replay *replay, char *address) {
  enum { MOST_POINTERS = 6 };
  return origin_within(replay, address, MOST_POINTERS);
}

struct ofr_element ofr_element_at(const struct ofr_replay *replay, char *address) {
  struct ofr_origin origin = ofr_origin_of(replay, address);
  if (!origin.name) {
    const struct ofr_history *history = ofr_history_at(replay->device, address);
    origin = (struct ofr_origin){ofr_copy_text(history ? history->name : "the data"), "&?0",
                                 history ? history->range.start : address};
  }
  struct ofr_element element = ofr_element_from(&origin, address);
  free(origin.name);
  return element;
}
