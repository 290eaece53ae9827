/* The external definition of a function that callees.c defines inline. */
int tripled(int x) {
  return 3 * x;
}
