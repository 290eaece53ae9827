/* The structured and the dynamic reference counter are separate.  Leaving a dynamic
   lifetime, even with finalize, neither frees nor copies data that a data construct holds,
   and the last one out copies back.  Stale-copy checks apply only with separate memory. */
#include <stdio.h>

enum { N = 300 };
static int cell[N], bad;

static void bump(int by) {
#pragma acc parallel loop present(cell)
  for (int i = 0; i < N; i++)
    cell[i] += by;
}

static void expect(int offset, const char *when) {
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += cell[i] != i + offset;
  if (wrong)
    printf("wrong values %s\n", when);
  bad += wrong;
}

int main(void) {
  int probe[1] = {1};
#pragma acc parallel num_gangs(1) copyin(probe)
  probe[0] = 0;
  int separate = probe[0];
  for (int i = 0; i < N; i++)
    cell[i] = i;

#pragma acc data copy(cell)
  {
    bump(1);
#pragma acc exit data copyout(cell)
    expect(separate ? 0 : 1, "after an exit with no matching enter");
#pragma acc enter data copyin(cell)
#pragma acc enter data copyin(cell)
    bump(10);
#pragma acc exit data copyout(cell) finalize
    expect(separate ? 0 : 11, "after finalize inside a data construct");
    bump(100);
  }
  expect(111, "after the first data construct");

#pragma acc data copy(cell)
  {
#pragma acc enter data create(cell)
    bump(1000);
  }
  expect(separate ? 111 : 1111, "while a dynamic lifetime remains");
  bump(10000);
#pragma acc exit data copyout(cell)
  expect(11111, "after the last exit");
#pragma acc exit data delete(cell)

  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
