/* An atomic capture of a struct member, reached through a pointer inside a routine,
   hands every caller its own slot: each multiple of 3 is stored exactly once.
   The struct's buffer is copied by hand, and the host pointer survives the copy back. */
#include <stdio.h>
#include <stdlib.h>

struct outbox {
  int capacity, used;
  int *item;
};

#pragma acc routine seq
static void post(struct outbox *box, int value) {
  int mine;
#pragma acc atomic capture
  mine = box->used++;
  if (mine < box->capacity)
    box->item[mine] = value;
}

int main(void) {
  enum { N = 30000, WANT = N / 3 };
  struct outbox *box = malloc(sizeof *box);
  int *store = malloc(WANT * sizeof *store), bad = 0;
  char *seen = calloc(N, 1);
  *box = (struct outbox){WANT, 0, store};

#pragma acc enter data copyin(box[0:1])
#pragma acc enter data create(box->item[0:WANT])
#pragma acc parallel loop gang vector present(box[0:1])
  for (int i = 0; i < N; i++)
    if (i % 3 == 0)
      post(box, i);
#pragma acc exit data copyout(box->item[0:WANT])
#pragma acc exit data copyout(box[0:1])

  bad += box->used != WANT || box->item != store;
  for (int k = 0; k < WANT; k++) {
    int v = store[k];
    bad += v < 0 || v >= N || v % 3 != 0 || seen[v]++;
  }
  free(seen);
  free(store);
  free(box);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
