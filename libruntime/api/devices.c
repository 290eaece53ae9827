/* The API's routines that count, choose and describe devices.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include "report/message.h"

_Static_assert((int)acc_device_default == OFFRAMP_DEVICE_DEFAULT &&
                   (int)acc_device_host == OFFRAMP_DEVICE_HOST &&
                   (int)acc_device_nvidia == OFFRAMP_DEVICE_NVIDIA &&
                   (int)acc_device_opencl == OFFRAMP_DEVICE_OPENCL &&
                   (int)acc_device_multicore == OFFRAMP_DEVICE_MULTICORE &&
                   (int)acc_device_emulator == OFFRAMP_DEVICE_EMULATOR &&
                   (int)acc_async_noval == OFFRAMP_ASYNC_DEFAULT &&
                   (int)acc_async_sync == OFFRAMP_ASYNC_SYNC,
               "directives and the API must agree");

int acc_get_num_devices(acc_device_t type) {
  OFR_API_SITE(site);
  enum ofr_kind kind = ofr_kind_of(type, &site);
  return kind == OFR_KINDS ? 0 : ofr_census(kind)->count;
}

void acc_set_device_type(acc_device_t type) {
  OFR_API_SITE(site);
  offramp_set(&site, type, OFFRAMP_NO_VALUE, OFFRAMP_NO_VALUE);
}

void acc_set_device(acc_device_t type) {
  acc_set_device_type(type);
}

acc_device_t acc_get_device_type(void) {
  return ofr_type_of(ofr_current_kind());
}

acc_device_t acc_get_device(void) {
  return acc_get_device_type();
}

void acc_set_device_num(int number, acc_device_t type) {
  OFR_API_SITE(site);
  offramp_set(&site, type, OFR_MAX(number, -1), OFFRAMP_NO_VALUE);
}

int acc_get_device_num(acc_device_t type) {
  OFR_API_SITE(site);
  enum ofr_kind kind = ofr_kind_of(type, &site);
  return kind == OFR_KINDS || ofr_census(kind)->count == 0 ? -1 : ofr_current_number(kind);
}

/* One number for a type and a device of it; zero if there is no such device. */
int acc_get_deviceid(int number, acc_device_t type) {
  OFR_API_SITE(site);
  enum ofr_kind kind = ofr_kind_of(type, &site);
  if (kind == OFR_KINDS || number < 0 || number >= ofr_census(kind)->count)
    return 0;
  return 1 + (int)kind * OFR_DEVICES_OF_A_KIND + number;
}

void acc_set_deviceid(int id) {
  OFR_API_SITE(site);
  if (id < 1 || id > OFR_KINDS * OFR_DEVICES_OF_A_KIND)
    ofr_fatal(&site, "%d is not the id of a device", id);
  offramp_set(&site, ofr_type_of((id - 1) / OFR_DEVICES_OF_A_KIND),
              (id - 1) % OFR_DEVICES_OF_A_KIND, OFFRAMP_NO_VALUE);
}

/* Leaves DESCRIPTION empty, and gives OFR_KINDS, if there is no such device. */
static enum ofr_kind describe(int number, acc_device_t type, const struct offramp_site *site,
                              struct ofr_description *description) {
  *description = (struct ofr_description){0};
  enum ofr_kind kind = ofr_kind_of(type, site);
  if (kind == OFR_KINDS || number < 0 || number >= ofr_census(kind)->count)
    return OFR_KINDS;
  ofr_backends[kind]->describe(number, description);
  return kind;
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property) {
  OFR_API_SITE(site);
  struct ofr_description description;
  enum ofr_kind kind = describe(number, type, &site, &description);
  if (kind == OFR_KINDS)
    return 0;
  switch (property) {
  case acc_property_memory:
    return description.memory;
  case acc_property_free_memory:
    return ofr_pool_available(ofr_open_device(kind, number, &site));
  case acc_property_shared_memory_support:
    return ofr_backends[kind]->shares_memory;
  default:
    return 0;
  }
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property) {
  OFR_API_SITE(site);
  struct ofr_description description;
  describe(number, type, &site, &description);
  switch (property) {
  case acc_property_name:
    return description.name;
  case acc_property_vendor:
    return description.vendor;
  case acc_property_driver:
    return description.driver;
  default:
    return NULL;
  }
}

size_t acc_get_memory(void) {
  return acc_get_property(acc_get_device_num(acc_device_current), acc_device_current,
                          acc_property_memory);
}

size_t acc_get_free_memory(void) {
  return acc_get_property(acc_get_device_num(acc_device_current), acc_device_current,
                          acc_property_free_memory);
}

void acc_init(acc_device_t type) {
  OFR_API_SITE(site);
  offramp_init(&site, type, OFFRAMP_NO_VALUE);
}

void acc_init_device(int number, acc_device_t type) {
  OFR_API_SITE(site);
  offramp_init(&site, type, number);
}

void acc_shutdown(acc_device_t type) {
  OFR_API_SITE(site);
  offramp_shutdown(&site, type, OFFRAMP_NO_VALUE);
}

void acc_shutdown_device(int number, acc_device_t type) {
  OFR_API_SITE(site);
  offramp_shutdown(&site, type, number);
}

/* A staged region counts as being on its device, since it sees that device's data. */
int acc_on_device(acc_device_t type) {
  const struct ofr_device *device = ofr_self.run ? ofr_self.run->device : NULL;
  if (!device || device->backend->shares_memory)
    return type == acc_device_host ||
           (type == acc_device_multicore && device && device->kind == OFR_MULTICORE);
  return type == acc_device_not_host || type == ofr_type_of(device->kind);
}
