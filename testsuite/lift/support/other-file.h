// Routines that one file defines and another calls.
struct span {
  short low, high;
  double weight;
#pragma acc routine seq
  span(int low, int high);
#pragma acc routine seq
  span(const span &other);
#pragma acc routine seq
  ~span();
};
struct triple {
  char items[3];
};

#pragma acc routine seq
span widened(span value, signed char by, bool upward);
#pragma acc routine seq
triple reversed(triple value, __complex__ float by);
