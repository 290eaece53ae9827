// A class template with a static constexpr member keeps itself on the device: the
// constructor copies in this and then a member array, and member functions run loops
// that use members and call other members.  Two objects do not disturb each other.
#include <cstdio>

template <typename T> class Strip {
public:
  static constexpr int margin = 2;

  Strip(int length, T factor)
      : size(length + 2 * margin), factor(factor), cell(new T[size]()){
#pragma acc enter data copyin(this[0:1])
#pragma acc enter data copyin(cell[0:size])
                                                   } Strip(const Strip &) = delete;
  ~Strip() {
#pragma acc exit data delete(cell[0:size])
#pragma acc exit data delete(this[0:1])
    delete[] cell;
  }
  T &at(int i) {
    return cell[i + margin];
  }
  void ramp() {
    int inner = size - 2 * margin;
#pragma acc parallel loop present(this[0:1], cell[0:size])
    for (int i = 0; i < inner; i++)
      at(i) += factor * i;
  }
  T total() {
    T sum = 0;
    int all = size;
#pragma acc parallel loop present(this[0:1], cell[0:size]) reduction(+:sum)
    for (int i = 0; i < all; i++)
      sum += cell[i];
    return sum;
  }
  void fetch() {
#pragma acc update self(cell[0:size])
  }

private:
  int size;
  T factor;
  T *cell;
};

int main() {
  Strip<int> whole(100, 3);
  Strip<double> half(64, 0.5);
  whole.ramp();
  half.ramp();
  whole.ramp();
  int bad = whole.total() != 6 * 4950 || half.total() != 1008.0;
  whole.fetch();
  half.fetch();
  bad += whole.at(-1) != 0 || whole.at(99) != 594 || half.at(63) != 31.5 || half.at(64) != 0;
  std::puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
