#include "other-file.h"

span::span(int low, int high) : low(low), high(high), weight(0.5) {
}

span::span(const span &other) : low(other.low), high(other.high), weight(other.weight * 2) {
}

span::~span() {
  weight = -1;
}

span widened(span value, signed char by, bool upward) {
  (upward ? value.high : value.low) += by;
  return value;
}

triple reversed(triple value, __complex__ float by) {
  return {{value.items[2], char(value.items[1] + __imag__ by), value.items[0]}};
}
