/* Sunway's clauses and annotations change no result, and data outside them is used in place. */
/* { dg-languages c c++ } */
/* { dg-oracle } */
#include "check.h"

enum { ROWS = 37, DEPTH = 19, COLUMNS = 45, LENGTH = 301 };

static int left[ROWS][DEPTH], right[DEPTH][COLUMNS], product[ROWS][COLUMNS];
static int weights[COLUMNS], line[LENGTH], other[LENGTH];
static double cube[5][7][23], turned[5][7][23];

static void matrix_product(void) {
  int i, j, k;
#pragma acc parallel loop local(i, j, k) copyin(left, right) copy(product) \
    swapin(right(dimension order:1, 2))
  for (i = 0; i < ROWS; i++) {
#pragma acc loop tile(2) annotate(tilemask(product))
    for (k = 0; k < COLUMNS; k++)
      for (j = 0; j < DEPTH; j++)
        product[i][k] += left[i][j] * right[j][k];
  }
  SHOW_ALL(int, product);
}

/* The rest of a `copyout` array keeps its values. */
static void table_in_every_row(void) {
  int i, j;
#pragma acc parallel copyin(weights) copyout(product) annotate(entire(weights))
  {
#pragma acc loop
    for (i = 3; i < ROWS - 3; i += 2)
      for (j = 1; j < COLUMNS; j++)
        product[i][j] = weights[j] + i;
  }
  SHOW_ALL(int, product);
}

static void blocks_by_index(void) {
#pragma acc parallel loop copyin(left[i][*], line[i]) copyout(other[i])
  for (int i = 0; i < ROWS; i++) {
    int sum = line[i];
    for (int j = 0; j < DEPTH; j++)
      sum += left[i][j];
    other[i] = sum;
  }
  SHOW_ALL(int, other);
}

static void named_tiles(int width, double scale) {
  int x, y, z;
#pragma acc parallel loop collapse(2) tile(x:width, z:1, y:2), packin(width, scale), \
    swapin(cube(dimension order:2, 1, 3)), swap(turned(dimension order:3, 2, 1)) \
    annotate(readonly=(scale, cube); co_compute; slice(cube[z][y]))
  for (z = 0; z < 5; z++)
    for (y = 0; y < 7; y++)
      for (x = 1; x < 22; x++)
        turned[z][y][x] += scale * (cube[z][y][x - 1] + cube[z][y][x + 1]);
  SHOW_ALL(double, turned);
#pragma acc schedyield
#pragma acc parallel loop packout(turned) pack(line, other) num_gangs(64) annotate(tilemask(x:cube))
  for (z = 0; z < 5; z++)
    for (x = 0; x < 23; x++) {
      turned[z][0][x] = cube[z][1][x];
      line[z * 23 + x] += other[z * 23 + x]++;
    }
  SHOW_ALL(double, turned);
  SHOW_ALL(int, line);
}

/* Only a tile that is no constant shows whose `copyout` this is. */
static void run_time_tile(int *out, int n) {
#pragma acc parallel loop tile(n / 64 + 1) copyout(out)
  for (int i = 0; i < n; i += 3)
    out[i] = -i;
}

static void follow_chain(int *row, const int *source) {
#pragma acc loop tile(4)
  for (int k = 1; k < COLUMNS; k++)
    row[k] += row[source[k]] % 10;
}

/* A directive on an inner loop does not promise that its iterations are independent. */
static void inner_recurrence(const int *source) {
  int i, k;
#pragma acc parallel loop copy(product) copyin(source)
  for (i = 0; i < ROWS; i++) {
#pragma acc loop tile(4) annotate(readonly(source))
    for (k = 1; k < COLUMNS; k++)
      product[i][k] = product[i][source[k]] % 1000 + k;
    follow_chain(product[i], source);
  }
  SHOW_ALL(int, product);
}

/* Hand-made chunks, each with a scratch array. */
static void local_arrays(void) {
  int chunk, i, scratch[8], bias[4];
#pragma acc parallel local(scratch, bias) private(i) cache(line:16, weights)
  {
    for (i = 0; i < 4; i++)
      bias[i] = weights[i];
#pragma acc loop
    for (chunk = 0; chunk < LENGTH / 8; chunk++) {
      for (i = 0; i < 8; i++)
        scratch[i] = line[chunk * 8 + i];
#pragma acc loop vector
      for (i = 0; i < 8; i++)
        other[chunk * 8 + i] = scratch[7 - i] + bias[chunk % 4];
    }
  }
  SHOW_ALL(int, other);
}

static int counter, temporary, global_flag;

static void set_if_odd(int value, int *flag) {
  if (value % 2)
    *flag = 1;
}

static void scalars(void) {
  int found = 0, missed = 0, by_address = 0, once = 0, largest = 0;
  long total = 5;
#pragma acc parallel loop copyin(counter, line) copy(once) local(largest) reduction(max: largest) \
    annotate(readonly(line))
  for (counter = 0; counter < LENGTH; counter++) {
    temporary = line[counter] * 2;
    other[counter] = temporary + 1;
    total += temporary;
    largest = temporary > largest ? temporary : largest;
    set_if_odd(counter, &by_address);
    if (counter == 200) {
      found = global_flag = 1;
      once = temporary;
    }
    if (counter == LENGTH)
      missed = 1;
  }
  SHOW_ALL(int, other);
  int results[] = {found, missed, by_address, once, largest, global_flag, (int)total};
  SHOW_ALL(int, results);
}

static void scale_row(int *row, const int *by, int n) {
#pragma acc data copyin(by) copy(row) index(n) annotate(dimension(row(n), by(n)))
  {
#pragma acc loop tile(8)
    for (int k = 0; k < n; k++)
      row[k] = row[k] % 100 * by[k];
  }
}

/* It has nothing of Sunway's but its callers, and the host calls it too. */
static void clear_ends(int *row, int n) {
#pragma acc data copyout(row[0:n])
  row[0] = row[n - 1] = 0;
}

static void data_inside(void) {
  int i, j, k;
#pragma acc parallel loop copyout(product)
  for (i = 1; i < ROWS; i++) {
#pragma acc data copyin(left[i], right)
    for (k = 0; k < COLUMNS; k++) {
      int sum = 0;
#pragma acc data copyin(right[j][k])
      for (j = 0; j < DEPTH; j++)
        sum += left[i][j] * right[j][k];
      product[i][k] = sum;
    }
    scale_row(product[i], weights, COLUMNS);
    clear_ends(product[i], COLUMNS);
  }
  clear_ends(product[0], COLUMNS);
  SHOW_ALL(int, product);
}

/* There is no copy on a device for the host's writes to miss. */
static void data_around(void) {
#pragma acc data copyin(line) copyout(other) annotate(entire(line))
  for (int step = 0; step < 2; step++) {
    line[step] = 77;
#pragma acc parallel loop copyout(other)
    for (int i = step; i < LENGTH / 2; i++)
      other[i] = line[i] + step;
    SHOW(other[step]);
  }
  SHOW_ALL(int, other);
}

int main(void) {
  FILL_ALL(int, left, random_below(9) - 4);
  FILL_ALL(int, right, random_below(9) - 4);
  FILL_ALL(int, product, random_below(100));
  FILL_ALL(int, weights, random_below(at_ + 1) / 2);
  FILL_ALL(int, line, random_below(1000));
  FILL_ALL(int, other, -7);
  FILL_ALL(double, cube, random_below(64));
  matrix_product();
  table_in_every_row();
  blocks_by_index();
  named_tiles(10, 0.5);
  run_time_tile(other, LENGTH);
  SHOW_ALL(int, other);
  inner_recurrence(weights);
  local_arrays();
  scalars();
  data_inside();
  data_around();
  return 0;
}
