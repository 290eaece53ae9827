/* A clause on partly present data stops the program with the variable and the line. */
/* { dg-devices separate } */
int main(void) {
  int values[8] = {0};
#pragma acc enter data copyin(values[0:4])
  /* { dg-shouldfail {data\.c:@LINE+1@.*values|values.*data\.c:@LINE+1@} } */
#pragma acc parallel loop copy(values[2:6])
  for (int i = 2; i < 8; i++)
    values[i]++;
}
