// Mistakes that only C++ can make.
struct vector {
  float &operator[](int);
  float *data;
};

void sections(vector v) {
#pragma acc update self(v[:]) /* { dg-error "25: .* needs a length" } */
#pragma acc update self(vector::data) /* { dg-error "non-static data member|is a member, with no object" } */
}

int other(int);
auto lambda =
#pragma acc routine seq bind(other) /* { dg-error "25: .* must precede a variable that holds the lambda" } */
    [](int x) { return x; };

#pragma acc parallel /* { dg-error "13: expected a statement after .parallel." } */
void outside() {
}
