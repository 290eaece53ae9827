// Members, references, templates, functors and the standard library's value types in regions.
// { dg-oracle }
#include "check.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <vector>

namespace {

constexpr int size = 409;

struct Point {
  float x, y;
  Point operator+(const Point &other) const {
    return {x + other.x, y + other.y};
  }
};

template <typename T> class Field {
public:
  explicit Field(int length)
      : length(length), values(new T[length]()){
#pragma acc enter data copyin(this[0:1], values[0:length])
                        } Field(const Field &) = delete;
  ~Field() {
#pragma acc exit data delete(values[0:length], this[0:1])
    delete[] values;
  }

  T &operator[](int i) {
    return values[i];
  }

  template <typename Function> void apply(Function function) {
#pragma acc parallel loop present(this)
    for (int i = 0; i < length; i++)
      (*this)[i] = function(values[i], i);
  }

  T sum() const {
    T total = 0;
#pragma acc parallel loop reduction(+:total) present(values[0:length])
    for (int i = 0; i < length; i++)
      total += values[i];
    return total;
  }

private:
  int length;
  T *values;
};

struct Ramp {
  int slope;
  template <typename T> T operator()(T old, int i) const {
    return old + slope * i;
  }
};

template <typename T> void fields() {
  Field<T> field(size);
  T limit = 500;
  field.apply(Ramp{3});
  field.apply([limit](T old, int) { return std::min(old, limit); });
  SHOW(field.sum());
}

void references(int (&array)[size], const int &step, long &total) {
#pragma acc parallel loop reduction(+:total)
  for (int i = 0; i < size; i++) {
    int &element = array[i];
    element += step;
    total += element;
  }
#pragma acc parallel loop
  for (int &element : array)
    element *= 2;
}

void containers() {
  std::vector<double> in(size), out(size);
  std::array<Point, size> points{};
  std::vector<std::complex<double>> squares(size);
  for (double &value : in)
    value = random_below(30);
#pragma acc parallel loop
  for (size_t i = 0; i < in.size(); i++)
    out[i] = std::sqrt(in[i] * in[i]) + std::abs(10 - in[i]) + std::floor(in[i] / 4);
  SHOW_ARRAY(double, out.data(), size);

  const double *source = in.data();
  std::complex<double> *target = squares.data();
#pragma acc kernels copyin(source[0:size]) copyout(target[0:size])
  for (int i = 0; i < size; i++) {
    std::complex<double> z(source[i] + 1, i + 1);
    std::array<float, 2> parts = {{float(z.real()), float(std::norm(z))}};
    target[i] = z * z;
    points[i] = Point{parts[i % 2], 1} + Point{1, float(i)};
  }
  SHOW_ARRAY(double, squares.data(), 2 * size);
  SHOW_ARRAY(float, points.data(), 2 * size);
}

void exception_leaves_data() {
  int values[size] = {};
  try {
#pragma acc data copy(values)
    {
#pragma acc parallel loop
      for (int i = 0; i < size; i++)
        values[i] = i;
      throw 1;
    }
  } catch (int) {
    SHOW_ALL(int, values);
  }
}

} // namespace

int main() {
  fields<int>();
  fields<double>();
  int array[size] = {1, 2, 3};
  long total = 4;
  references(array, 5, total);
  SHOW_ALL(int, array);
  SHOW(total);
  containers();
  exception_leaves_data();
}
