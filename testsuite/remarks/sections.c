/* Data clauses, written and implicit, are reported with the bounds that a user would write. */
/* { dg-do compile } */
/* { dg-languages c c++ } */
#define SIDE 300
#define AT(i, j) ((i) * columns + (j))

static double plate[SIDE][SIDE], next[SIDE][SIDE];
struct field {
  int count;
  float *values;
};
struct point {
  float x, y;
};

void written(int n, float *a, float *b) {
  /* { dg-info {@LINE+2@, Generating copy\(plate\[:\]\[:\]\) \[if not already present\]$} } */
  /* { dg-info {^ {9}Generating copyin\(a\[:n\],b\[1:n\]\) \[if not already present\]$} } */
#pragma acc data copy(plate) pcopyin(a[0:n], b[1:n])
  {
    /* { dg-info {@LINE+1@, Generating update self\(a\[:n\]\)$} } */
#pragma acc update host(a[0:n])
  }
  /* { dg-info {@LINE+1@, Generating enter data create\(b\[:n\]\)$} } */
#pragma acc enter data create(b[:n])
}

void stencil(void) {
  /* { dg-info {implicit copyin\(plate\[:SIDE\]\[:SIDE\]\)} } */
  /* The edges of the rows lie between the elements that are written, so they go up too. */
  /* { dg-info {implicit copy\(next\[1:SIDE-2\]\[1:SIDE-2\]\)} } */
#pragma acc kernels
  for (int i = 1; i < SIDE - 1; i++)
    for (int j = 1; j < SIDE - 1; j++)
      next[i][j] = plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1];
}

void flat(int rows, int columns, float *whole, float *odd, const float *shifted, float *some) {
  /* { dg-info {implicit copyout\(whole\[:columns\*rows\]\)} } */
#pragma acc parallel loop
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      whole[AT(i, j)] = 0;

  /* { dg-info {implicit copy\(odd\[1:2\*rows-1\]\)} } */
  /* { dg-info {implicit copyin\(shifted\[columns:rows\+1\]\)} } */
  /* { dg-info {implicit copy\(some\[:rows\]\)} } */
#pragma acc parallel loop
  for (int i = 0; i < rows; i++) {
    odd[2 * i + 1] = shifted[columns + i] - shifted[columns + i + 1];
    if (shifted[columns + i] > 0)
      some[i] = 1;
  }
}

void members(struct field *f, struct point *points, float scale) {
  float sum;
  /* { dg-info {implicit copyout\(f->values\[:f->count\]\)} } */
  /* { dg-info {implicit copyin\(points\[:f->count\]\)} } */
  /* { dg-info {implicit firstprivate\(scale\)} } */
  /* { dg-info {implicit private\(sum\)} } */
#pragma acc parallel loop
  for (int i = 0; i < f->count; i++) {
    sum = points[i].x + points[i].y;
    f->values[i] = scale * sum;
  }
}

/* { dg-no-info "implicit.*named.values|GPU copy of named" } */
void member_in_a_clause(int n, struct field *f, const int *where) {
  struct field named = *f;
#pragma acc data copy(named.values[0:n]) copyin(where[0:n])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    named.values[where[i]] = 0;
}

void without_bounds(int n, float *edged, float *scattered, const int *where, float *resident) {
  /* { dg-info {implicit copy\(edged\[:\*\]\)} } */
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (i > 0)
      edged[i - 1] = 0;

  /* { dg-info {@LINE+2@, Accelerator restriction: size of the GPU copy of scattered is unknown} } */
  /* { dg-info {Fix: give its bounds in a data clause, as in copy\(scattered\[0:n\]\)} } */
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    scattered[where[i]] = 0;

  /* { dg-info {Generating default present\(resident\[:n/2\]\)} } */
#pragma acc parallel loop default(present)
  for (int i = 0; i < n / 2; i++)
    resident[i] = 0;
}

#ifndef __cplusplus
void variable_length(int n, const int m, int p, double cube[n][m][p]) {
#else
void variable_length(int n, double (*cube)[4][5]) {
  const int m = 4, p = 5;
#endif
  /* { dg-info {implicit copyout\(cube\[:n\]\[:[m4]\]\[:[p5]\]\)} } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        cube[i][j][k] = 0;
}

double extent_of_many_factors(int n) {
  double flat[2][n * n * n * n * n * n * n];
  /* { dg-info {implicit copy\(flat\[:2\]\[:\]\)} } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    flat[1][i] = i;
  return flat[1][0];
}
