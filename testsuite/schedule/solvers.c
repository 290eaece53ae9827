/* Long straight bodies that update memory in place, as the sweeps of line solvers do. */
/* { dg-devices threaded } */
/* { dg-option-sets -O2 } */
/* { dg-also-on host } */
/* { dg-info "OpenCL code: Loads go ahead of stores if a run-time test" } */
#include "support/twice.h"

/* Each step rewrites the next two rows, which the following steps load again.  ROWS and TERMS may
   be one array, and PLANE may be zero. */
static void eliminate(int length, int lines, int plane, unsigned *rows, unsigned *terms) {
#pragma acc parallel loop if (offload)
  for (int line = 0; line < lines; line++)
    for (int i = 0; i < length - 2; i++) {
      unsigned *row = rows + i * lines + line, *term = terms + i * lines + line;
      row[plane] *= row[0] + 3;
      term[0] += row[plane];
      row[lines] -= row[plane] * row[plane + lines];
      term[lines] -= row[lines] * term[0];
      row[2 * lines] ^= row[plane] + term[lines];
      term[0] += row[0];
    }
}

/* Loads that do not wait for the last turn, unless OUT is IN moved by a row. */
static void scan_columns(int length, int lines, const unsigned *in, unsigned *out, int *counts) {
#pragma acc parallel loop if (offload)
  for (int line = 0; line < lines; line++) {
    unsigned sum = 1;
    for (int i = line % 3; i < length - 1; i++) {
      sum = 3 * sum + in[i * lines + line];
      out[i * lines + line] = sum;
      if (sum & 1)
        counts[sum % 4 * lines + line]++;
    }
  }
}

/* Places that overlap in part, that a loaded subscript picks, and that a changing variable does. */
static void patch(int n, unsigned (*cells)[8], const int *picks) {
#pragma acc parallel loop if (offload)
  for (int i = 0; i < n; i++) {
    unsigned *cell = cells[i];
    cell[0] += 0x01020304;
    ((unsigned char *)cell)[1] = (unsigned char)cell[1];
    cell[2] = cell[0];
    cell[picks[i]] += 5;
    cell[3] = cell[2] + ((unsigned char *)cell)[3];
    for (int at = picks[i], turn = 0; turn < picks[n - 1 - i]; turn++) {
      cell[at] += cell[7];
      at = (int)(cell[at] % 7);
      cell[7] += cell[at];
      if (cell[7] & 1)
        cell[at] = cell[0];
      cell[0] += cell[at];
    }
  }
}

/* More places than can wait, or be remembered. */
#define STEP(k) cells[i][k] += cells[i][((k) + 149) % 150] * cells[i][(k) / 2];
#define STEP5(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3) STEP(k + 4)
#define STEP25(k) STEP5(k) STEP5(k + 5) STEP5(k + 10) STEP5(k + 15) STEP5(k + 20)
static void chain(int n, unsigned (*cells)[150]) {
#pragma acc parallel loop if (offload)
  for (int i = 0; i < n; i++) {
    STEP25(0) STEP25(25) STEP25(50) STEP25(75) STEP25(100) STEP25(125) STEP5(0)
  }
}

int main(void) {
  static const int shapes[][2] = {{0, 3}, {3, 1}, {7, 67}, {23, 301}};
  for (unsigned s = 0; s < sizeof shapes / sizeof *shapes; s++) {
    int length = shapes[s][0], lines = shapes[s][1], count = length * lines;
    for (int sharing = 0; sharing < 4; sharing++) {
      unsigned *rows = CARVE(unsigned, 2 * count, 1), *terms = CARVE(unsigned, count, 0);
      TWICE(eliminate(length, lines, sharing & 1 ? 0 : count, rows, sharing & 2 ? rows : terms));
    }
    for (int shifted = 0; shifted < 2; shifted++) {
      unsigned *in = CARVE(unsigned, count + lines, 0), *out = CARVE(unsigned, count, 1);
      int *counts = CARVE(int, 4 * lines, 0);
      TWICE(scan_columns(length, lines, in, shifted ? in + lines : out, counts));
    }
    unsigned *cells = CARVE(unsigned, 8 * count, 0);
    int *picks = CARVE(int, count, 0);
    TWICE(patch(count, (unsigned(*)[8])cells, picks));

    cells = CARVE(unsigned, 150 * lines, 0);
    TWICE(chain(lines, (unsigned(*)[150])cells));
  }
}
