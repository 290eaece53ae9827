/* Pointers inside structs are attached on the device and unharmed on the host. */
/* { dg-oracle } */
#include "check.h"

struct vector {
  int length;
  double *values;
};

struct matrix {
  int rows, *starts, *columns;
  struct vector *entries;
};

static struct vector *new_vector(int length) {
  struct vector *v = malloc(sizeof *v);
  *v = (struct vector){length, malloc(length * sizeof *v->values)};
  FILL(i, length, v->values, random_below(100));
#pragma acc enter data copyin(v[0:1])
#pragma acc enter data copyin(v->values[0:length])
  return v;
}

static void show_and_free(struct vector *v) {
#pragma acc exit data copyout(v->values[0:v->length])
#pragma acc exit data copyout(v[0:1])
  SHOW_ARRAY(double, v->values, v->length);
  free(v->values);
  free(v);
}

static void sparse_product(int n) {
  int starts[n + 1], columns[3 * n];
  FILL(i, n + 1, starts, 3 * i - i % 2);
  FILL_ALL(int, columns, random_below(n));
  struct matrix m = {n, starts, columns, new_vector(3 * n)};
  struct vector *x = new_vector(n), *y = new_vector(n);
#pragma acc data copy(m) copyin(m.starts[0:n + 1], m.columns[0:3 * n]) present(m.entries[0:1])
#pragma acc parallel loop present(x, y)
  for (int row = 0; row < m.rows; row++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    for (int at = m.starts[row]; at < m.starts[row + 1]; at++)
      sum += m.entries->values[at] * x->values[m.columns[at]];
    y->values[row] = sum;
  }
  CHECK(m.starts == starts && m.columns == columns);
  show_and_free(m.entries);
  show_and_free(x);
  show_and_free(y);
}

static void array_of_structs(void) {
  struct vector all[5];
  double storage[5][40];
  FILL_ALL(double, storage, random_below(100));
  FILL(k, 5, all, ((struct vector){8 * k + 1, storage[4 - k]}));
#pragma acc enter data copyin(all)
  for (int k = 0; k < 5; k++) {
#pragma acc enter data copyin(all[k].values[0:all[k].length])
  }
#pragma acc parallel loop gang default(present)
  for (int k = 0; k < 5; k++)
#pragma acc loop vector
    for (int i = 0; i < all[k].length; i++)
      all[k].values[i] += k;
  for (int k = 0; k < 5; k++) {
#pragma acc exit data copyout(all[k].values[0:all[k].length])
  }
#pragma acc exit data delete(all)
  SHOW_ALL(double, storage);
}

static void member_alone(struct vector *v) {
#pragma acc parallel loop copy(v->values[0:v->length])
  for (int i = 0; i < v->length; i++)
    v->values[i] *= 2;
#pragma acc kernels
  for (int i = 0; i < v->length; i++)
    v->values[i] += i;
}

int main(void) {
  sparse_product(211);
  array_of_structs();
  double values[300];
  FILL_ALL(double, values, random_below(100));
  member_alone(&(struct vector){300, values});
  SHOW_ALL(double, values);
}
