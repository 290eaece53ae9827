/* A two-dimensional section of a pointer to pointers moves the rows and builds a device
   table of row pointers, whether the rows share one allocation or not.  A single row can
   be updated, and the host's row pointers are unchanged afterwards. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int rows = 23, cols = 41, bad = 0;
  int **src = malloc(rows * sizeof *src), **dst = malloc(rows * sizeof *dst);
  int *block = malloc(rows * cols * sizeof *block);
  for (int r = 0; r < rows; r++) {
    src[r] = malloc((cols + r) * sizeof **src);
    dst[r] = block + r * cols;
    for (int c = 0; c < cols; c++) {
      src[r][c] = 100 * r + c;
      dst[r][c] = -1;
    }
  }

#pragma acc data copyin(src[0:rows][0:cols]) copy(dst[0:rows][0:cols])
  {
    for (int c = 0; c < cols; c++)
      src[7][c] = -c;
#pragma acc update device(src[7:1][0:cols])
#pragma acc parallel loop collapse(2) present(src[0:rows][0:cols], dst[0:rows][0:cols])
    for (int r = 1; r < rows - 1; r++)
      for (int c = 0; c < cols; c++)
        dst[r][c] = src[r - 1][c] + 2 * src[r + 1][cols - 1 - c];
  }

  for (int r = 0; r < rows; r++) {
    bad += dst[r] != block + r * cols;
    for (int c = 0; c < cols; c++) {
      int edge = r == 0 || r == rows - 1;
      bad += block[r * cols + c] != (edge ? -1 : src[r - 1][c] + 2 * src[r + 1][cols - 1 - c]);
    }
  }
  for (int r = 0; r < rows; r++)
    free(src[r]);
  free(src);
  free(dst);
  free(block);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
