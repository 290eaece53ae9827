/* Heat spreads across a plate whose rows are shared between MPI ranks.  See doc/clusters.md.
   SPDX-License-Identifier: MIT

     halo           rows pass through host memory, which suits any MPI
     halo direct    MPI gets device addresses, so on a GPU it must be CUDA-aware */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 90, WIDTH = 512, STEPS = 100 };

/* A rank owns rows 1 to `rows` of its plate.  Rows 0 and `rows + 1` are its halo. */
static int rows, above, below;

static void swap_rows(double *plate) {
  MPI_Sendrecv(plate + WIDTH, WIDTH, MPI_DOUBLE, above, 0, plate + (rows + 1) * WIDTH, WIDTH,
               MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(plate + rows * WIDTH, WIDTH, MPI_DOUBLE, below, 1, plate, WIDTH, MPI_DOUBLE, above,
               1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void exchange_halo(double *plate, bool direct) {
  if (direct) {
#pragma acc host_data use_device(plate)
    swap_rows(plate);
    return;
  }
#pragma acc update self(plate[WIDTH:WIDTH], plate[rows * WIDTH:WIDTH])
  swap_rows(plate);
#pragma acc update device(plate[0:WIDTH], plate[(rows + 1) * WIDTH:WIDTH])
}

/* Takes one step from OLD to NEXT and returns the largest change. */
static double relax(int n, const double *old, double *next) {
  double change = 0;
#pragma acc parallel loop collapse(2) reduction(max : change) present(old, next)
  for (int i = 1; i <= n; i++)
    for (int j = 1; j < WIDTH - 1; j++) {
      int at = i * WIDTH + j;
      next[at] = (old[at - WIDTH] + old[at + WIDTH] + old[at - 1] + old[at + 1]) / 4;
      change = fmax(change, fabs(next[at] - old[at]));
    }
  return change;
}

/* Each row has one owner, so summing over the ranks only gathers. */
static void report(int rank, int first_row, const double *plate, double change) {
  double own[ROWS] = {0}, heat[ROWS], largest_change;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < WIDTH; j++)
      own[first_row + i] += plate[(i + 1) * WIDTH + j];
  MPI_Reduce(own, heat, ROWS, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce(&change, &largest_change, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank != 0)
    return;
  for (int i = 0; i < ROWS; i++)
    printf("row %d: %.17g\n", i, heat[i]);
  printf("last change: %.17g\n", largest_change);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  bool direct = argc > 1 && !strcmp(argv[1], "direct");
  int first_row = ROWS * rank / ranks;
  rows = ROWS * (rank + 1) / ranks - first_row;
  above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

  int cells = (rows + 2) * WIDTH;
  double *plate = calloc(cells, sizeof *plate), *spare = calloc(cells, sizeof *spare), change = 0;
  if (rows == 0 || !plate || !spare) {
    (void)fprintf(stderr, "halo: %s\n", rows ? "out of memory" : "more ranks than rows");
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
  }
  /* The left edge is hot, and more so further down. */
  for (int i = 1, at = WIDTH; i <= rows; i++, at += WIDTH)
    plate[at] = spare[at] = 100 + first_row + i;

#pragma acc data copy(plate[0:cells]) copyin(spare[0:cells])
  for (int step = 0; step < STEPS; step += 2) {
    exchange_halo(plate, direct);
    relax(rows, plate, spare);
    exchange_halo(spare, direct);
    change = relax(rows, spare, plate);
  }

  report(rank, first_row, plate, change);
  free(plate);
  free(spare);
  MPI_Finalize();
}
