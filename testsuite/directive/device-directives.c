/* `init`, `set`, `shutdown`, and clauses that depend on the device type. */
/* { dg-languages c c++ } */
/* { dg-devices emulator } */
/* { dg-env OFFRAMP_EMULATOR_DEVICES=2 } */
#include "check.h"
#include <openacc.h>

static int evaluated;

static int note(int mark) {
  evaluated = evaluated * 10 + mark;
  return mark;
}

int main(void) {
  int x = 1, second = 1;
#pragma acc init
#pragma acc init device_type(host, emulator) device_num(0)
#pragma acc set device_type(host)
  CHECK_EQUAL(acc_get_device_type(), acc_device_host);
#pragma acc set device_type(emulator) device_num(second) default_async(7)
  CHECK_EQUAL(acc_get_device_type(), acc_device_emulator);
  CHECK_EQUAL(acc_get_device_num(acc_device_emulator), 1);
  CHECK_EQUAL(acc_get_default_async(), 7);
#pragma acc set device_num(0) if (!second)
  CHECK_EQUAL(acc_get_device_num(acc_device_emulator), 1);

#pragma acc serial copy(x) async(note(1)) device_type(nvidia) async(note(2)) device_type(*)        \
    async(note(3))
  x++;
#pragma acc wait(devnum: second : queues: note(3))
  CHECK_EQUAL(x, 2);
  CHECK_EQUAL(evaluated, 33);

#pragma acc enter data create(x)
#pragma acc shutdown device_type(emulator) if (!second)
  CHECK(acc_is_present(&x, sizeof x));
#pragma acc shutdown device_type(emulator)
  CHECK(!acc_is_present(&x, sizeof x));
  return 0;
}
