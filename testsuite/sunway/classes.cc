/* Sunway's clauses on members, containers, references and templates. */
#include "check.h"

#include <vector>

namespace {

template <typename T> class grid {
public:
  grid(int rows, int columns) : rows(rows), columns(columns), cells(new T[rows * columns]()) {
  }
  grid(const grid &) = delete;
  ~grid() {
    delete[] cells;
  }

  template <int Tile> void scatter(const std::vector<int> &order, const T &scale) {
#pragma acc parallel loop tile(i:Tile) copyin(order) packin(scale, rows) copyout(cells) \
    annotate(dimension(cells(rows, columns)))
    for (int i = 0; i < rows; i++) {
#pragma acc loop tile(4)
      for (int j = 0; j < columns; j++)
        cells[order[i] * columns + j] = scale * (i + j);
    }
  }

  const int rows, columns;
  T *const cells;
};

template <typename T> void check_grid(T scale) {
  grid<T> g(51, 9);
  std::vector<int> order(g.rows);
  FILL(i, g.rows, order, g.rows - 1 - i);
  g.template scatter<8>(order, scale);
  CHECK_EACH(at, g.rows * g.columns, g.cells,
             scale * (g.rows - 1 - at / g.columns + at % g.columns));
}

void containers() {
  const int n = 300;
  std::vector<double> in(n), out(n, -1);
  std::vector<int> order(n);
  FILL(i, n, in, i);
  FILL(i, n, order, i * 7 % n);
  auto twice = [](double x) { return 2 * x; };
  bool has_large = false;
#pragma acc parallel loop cache(in) copyout(out) annotate(dimension(in(in.size())))
  for (int i = 1; i < n; i++) {
    out[i] = twice(in[order[i]]);
    if (out[i] > n)
      has_large = true;
  }
  CHECK_EACH(i, n, out, i ? 2 * order[i] : -1);
  CHECK(has_large);
}

} // namespace

int main() {
  check_grid(3);
  check_grid(0.5);
  containers();
  return 0;
}
