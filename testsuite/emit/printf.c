/* Formats that a device's printf lacks are rewritten, and a user's text stays text.
   { dg-stdout {^-5 18446744073709551615 -7 -128 65535 ff$} }
   { dg-stdout {^\[   42\] \[42   \] \[2\.50\] \[ 2\.500e\+00\] 100% x$} }
   { dg-stdout {^"quoted" \\ \?\?/ offramp_fail literal$} }
   { dg-stdout {^plain$} }
   { dg-stdout {^z$} } */
#include <stddef.h>
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  int one = argc;
#pragma acc serial
  {
    printf("%lld %zu %td %hhd %hu %lx\n", -5LL * one, (size_t)-one, (ptrdiff_t)-7 * one, 128 * one,
           -one, 255ul * one);
    printf("[%*d] [%*d] [%.*f] [%10.3e] 100%% %c\n", 5, 42 * one, -5, 42, 2, 2.5f * one, 2.5 * one,
           'x');
    printf("\"quoted\" \\ ?\?/ offramp_fail %s\n", "literal");
    puts("plain");
    putchar('y' + one);
    putchar('\n');
  }
  return 0;
}
