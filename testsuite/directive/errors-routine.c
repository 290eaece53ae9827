/* A `routine` directive that finds no function. */
/* { dg-languages c c++ } */
#pragma acc routine(missing) seq /* { dg-error "13: no function .missing. is declared" } */

#pragma acc routine seq bind(absent) /* { dg-error "25: no function .absent. is declared" } */
int bound(int x);

#pragma acc routine seq /* { dg-error "13: expected a function after .routine." } */
int variable;

#pragma acc routine seq /* { dg-error "13: expected a function after .routine." } */
