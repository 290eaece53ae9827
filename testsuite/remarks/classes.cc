// C++ functions go by their signatures, and containers by the user's own expressions.
// { dg-do compile }
#include <algorithm>
#include <vector>

namespace mesh {

// { dg-info {^mesh::blend\(float, float\):$} }
// { dg-info { @LINE+1@, Generating implicit acc routine seq$} }
inline float blend(float a, float b) {
  return std::max(a, b) / 2;
}

// { dg-no-info {^std::} }
// { dg-info {^mesh::smooth\(std::vector<float>&, const std::vector<float>&\):$} }
void smooth(std::vector<float> &to, const std::vector<float> &from) {
  // { dg-info {implicit copyout\(to\[:to.size\(\)\]\)} }
  // { dg-info {implicit copyin\(from\[:to.size\(\)\+1\]\)} }
#pragma acc parallel loop
  for (size_t i = 0; i < to.size(); i++)
    to[i] = blend(from[i], from[i + 1]);
}

template <typename T> struct line {
  T *cells;
  int length;

  // { dg-info {^void mesh::line<T>::sum_up\(\) \[with T = int\]:$} }
  // { dg-info {^void mesh::line<T>::sum_up\(\) \[with T = double\]:$} }
  void sum_up() {
    // An `int` cell might be the length itself.
    // { dg-info {Its bound is length, and cells\[i\] at line @LINE+6@ may change that} }
    // { dg-info {implicit copy\(cells\[:length\]\)} }
    // { dg-info { @LINE+3@, Loop carried dependence of cells-> prevents} }
    // { dg-info {cells\[i\] is written at line @LINE+3@ and cells\[i - 1\] is read} }
#pragma acc kernels
    for (int i = 1; i < length; i++)
      cells[i] += cells[i - 1];
  }
};

template struct line<int>;
template struct line<double>;

} // namespace mesh
