/* `bind`, `host_data`, `declare` and `zero:` tell the device's side from the host's. */
/* { dg-devices separate } */
#include "check.h"
#include <openacc.h>

enum { N = 203 };

#pragma acc routine seq nohost
static int on_device(int x) {
  return x + 1000;
}

#pragma acc routine seq bind(on_device)
static int where(int x) {
  return x;
}

static void bound_routine(void) {
  int out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = where(i) + 5000 * !!acc_on_device(acc_device_not_host);
  CHECK_EACH(i, N, out, where(i) + 6000);
  CHECK(acc_on_device(acc_device_host));
}

static void fill_on_device(int *values) {
#pragma acc parallel loop deviceptr(values)
  for (int i = 0; i < N; i++)
    values[i] = i;
}

static void device_addresses(void) {
  int array[N] = {0}, absent[1], *pointer = absent, *seen;
#pragma acc data copyout(array)
  {
#pragma acc host_data use_device(array)
    fill_on_device(seen = array);
    CHECK(seen != array && seen == acc_deviceptr(array));
    CHECK_EACH(i, N, array, 0);
#pragma acc host_data use_device(pointer) if_present
    seen = pointer;
    CHECK(seen == absent);
  }
  CHECK_EACH(i, N, array, i);
}

static void for_the_function(int *values, int leave_early) {
#pragma acc declare copy(values[0:N])
#pragma acc parallel loop present(values[0:N])
  for (int i = 0; i < N; i++)
    values[i] += 1;
  if (leave_early)
    return;
#pragma acc serial present(values[0:N])
  values[0] += 10;
}

static void cleared(void) {
  int values[N], scratch[N], step = 2;
  FILL(i, N, values, 9);
  FILL(i, N, scratch, 9);
#pragma acc parallel loop copyout(zero: values) create(zero: scratch) copyin(readonly: step)
  for (int i = 0; i < N; i += 2)
    values[i] += scratch[i] + step;
  CHECK_EACH(i, N, values, i % 2 ? 0 : 2);
  for_the_function(values, 1);
  for_the_function(values, 0);
  CHECK_EACH(i, N, values, (i % 2 ? 2 : 4) + 10 * (i == 0));
}

int main(void) {
#pragma acc init
#pragma acc set device_num(0) default_async(3)
  CHECK_EQUAL(acc_get_default_async(), 3);
  bound_routine();
  device_addresses();
#pragma acc shutdown
  cleared();
}
