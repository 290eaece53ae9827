/* `entire` stages small arrays in scratchpad, under each way of sharing out a nest. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

enum { ROWS = 70, COLUMNS = 64, LARGE = 9000 };

struct entry {
  char tag;
  short step;
  double weight;
};

static int offsets[COLUMNS], grid[ROWS][COLUMNS], large[LARGE], keys[ROWS * COLUMNS];
static struct entry entries[37];

static void in_every_row(void) {
  /* { dg-info "All of offsets is staged in scratchpad" } */
#pragma acc parallel loop copyin(offsets) copyout(grid) annotate(entire(offsets))
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      grid[i][j] = offsets[j] + i;
  SHOW_ALL(int, grid);
}

/* Only part of the bytes is mapped, and it starts at an odd address. */
static void several_types(const signed char *bytes, int n) {
  double total = 0;
  /* { dg-info "All of entries is staged in scratchpad" } */
  /* { dg-info "All of bytes is staged in scratchpad" } */
#pragma acc parallel loop reduction(+: total) annotate(entire(bytes, entries))
  for (int i = 0; i < n; i++) {
    const struct entry *entry = &entries[keys[i] % 37];
    for (int k = 3; k < 24; k++)
      total += entry->weight * entry->step + entry->tag * bytes[k];
  }
  SHOW(total);
}

static void rows_for_groups(const int *table, int length, int *sums) {
  /* { dg-info "All of table is staged in scratchpad" } */
#pragma acc parallel loop annotate(entire(table); dimension(table(length)))
  for (int i = 0; i < ROWS; i++) {
    int sum = 0;
    for (int j = 0; j < COLUMNS; j++)
      sum += table[keys[i * COLUMNS + j] % length];
    sums[i] = sum;
  }
  SHOW_ARRAY(int, sums, ROWS);
}

/* Each iteration reads what it has just written, through another pointer. */
static void overlapping(const int *table, int *out) {
#pragma acc parallel loop annotate(entire(table))
  for (int i = 0; i < COLUMNS; i++) {
    out[i] = 3 * i;
    out[i] += table[i];
  }
  SHOW_ARRAY(int, out, COLUMNS);
}

static void poor_hints(void) {
  /* { dg-no-info "All of (large|grid) is staged" } */
#pragma acc parallel loop annotate(entire(large, grid))
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      grid[i][j] += large[keys[i * COLUMNS + j]];
  SHOW_ALL(int, grid);
}

/* Each nest sees what the one before it wrote. */
static void changed_between_nests(void) {
#pragma acc parallel annotate(entire(offsets))
  for (int step = 0; step < 3; step++) {
#pragma acc loop
    for (int j = 0; j < COLUMNS; j++)
      offsets[j] += step * j;
#pragma acc loop
    for (int i = 0; i < ROWS; i++)
      grid[i][step] = offsets[(i + step) % COLUMNS];
  }
  SHOW_ALL(int, grid);
}

int main(void) {
  signed char bytes[32];
  int sums[ROWS];
  FILL_ALL(signed char, bytes, random_below(100) - 50);
  FILL_ALL(int, offsets, random_below(1000));
  FILL_ALL(int, large, random_below(1000));
  FILL_ALL(int, keys, random_below(LARGE));
  FILL(i, COUNT(entries), entries, ((struct entry){(char)i, (short)(3 * i), 0.5 * i}));
  in_every_row();
  several_types(bytes + 2, 300);
  rows_for_groups(large + 1, 100, sums);
  rows_for_groups(large, LARGE, sums);
  overlapping(offsets, offsets);
  overlapping(large, offsets);
  poor_hints();
  changed_between_nests();
  return 0;
}
