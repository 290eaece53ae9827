/* Routines for regions in another file. */
#pragma offload_attribute(push, target(mic))
struct line {
  double start, slope;
};
void fill_with(double *x, int n, struct line line);
double total(const double *x, int n);
double doubled(double value);
int call_count(void);
#pragma offload_attribute(pop)
