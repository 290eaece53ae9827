/* printf in a region gives the host's text, in order with the host's own output. */
/* { dg-oracle } */
#include "check.h"

int main(void) {
  int values[] = {3, -14, 159};
  size_t count = COUNT(values);
  double real = 2.5;

  printf("before\n");
#pragma acc serial
  {
    printf("plain text\n");
    printf("%d %5d|%-5d|%05u %x %c %%\n", values[0], values[1], values[2], values[0], values[2],
           'a' + values[0]);
    printf("%ld %lld %zu %hd\n", values[1] * (1L << 40), values[2] * (1LL << 33), count,
           (short)values[1]);
    printf("%f %.2e %g %8.3f\n", real, real * 1000, real / 4, (float)real);
    printf("%s \"quoted\" \\ ?"
           "?/ \t*/ caf\xc3\xa9\n",
           "literal");
    printf("x");
    printf("\n");
  }
  printf("between\n");
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    if (i == 777)
      printf("iteration %d of the loop\n", i);
  printf("after\n");
}
