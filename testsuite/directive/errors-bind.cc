// A `bind` that device code cannot follow.
int other(long x);
#pragma acc routine seq bind(other) /* { dg-error "25: .other. does not have the parameters and result of" } */
int mismatched(int x);

int run(int n) {
  auto capturing = [n](int x) { return x + n; };
#pragma acc routine seq bind(capturing) /* { dg-error "25: .* is a lambda that captures variables" } */
  auto plain = [](int x) { return x; };
#pragma acc serial copy(n)
  n = mismatched(n) + plain(n);
  return n;
}
