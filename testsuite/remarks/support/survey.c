/* One region of each common shape.  layout.sh holds its line numbers. */
const int rows = 512, columns = 256;

int add_tables(void) {
  int left[rows][columns], sum[rows][columns];
  left[0][0] = 1;
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      sum[i][j] = left[i][j] + j;
  return sum[1][1];
}

void count_keys(int n, const unsigned char *keys, int counts[256]) {
#pragma acc parallel loop copy(counts[0:256])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    counts[keys[i]]++;
  }
}

void sum_up(int n, double *a) {
#pragma acc kernels
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
