/* The other file of routines.c. */
int weight;
#pragma acc declare create(weight)

static const int offsets[] = {5, 6, 7};

#pragma acc routine seq
int weighted(int x) {
  return weight * x + offsets[x % 3];
}

#pragma acc routine vector
int row_sum(const int *row, int width) {
  int sum = 0;
#pragma acc loop vector reduction(+:sum)
  for (int j = 0; j < width; j++)
    sum += weighted(row[j]);
  return sum;
}
