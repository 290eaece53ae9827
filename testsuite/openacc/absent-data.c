/* A `present` clause on absent data stops the program with the variable and the line. */
/* { dg-devices separate } */
int main(void) {
  int values[8] = {0};
  /* { dg-shouldfail {absent-data\.c:@LINE+1@.*values|values.*absent-data\.c:@LINE+1@} } */
#pragma acc parallel loop present(values)
  for (int i = 0; i < 8; i++)
    values[i]++;
}
