/* Mistakes in Sunway's clauses. */
/* { dg-languages c c++ } */
int a[8][8], n, *p;

void wrong(void) {
#pragma acc parallel swapin(a(dimension order:1, 1)) /* { dg-error "list each number from 1 to 2 once" } */
  ;
#pragma acc parallel swapin(a(dimension order:0, 1)) /* { dg-error "list each number from 1 to 2 once" } */
  ;
#pragma acc parallel swap(a(order:2, 1)) /* { dg-error "expected 'dimension order:'" } */
  ;
#pragma acc parallel swapout(a(dimension order:1, 3, 2)) /* { dg-error "has rank 2, but its order is for rank 3" } */
  ;
#pragma acc parallel annotate(dimension(p[n])) /* { dg-error "its lengths in parentheses" } */
  ;
#pragma acc parallel annotate(dimension(p(0.5))) /* { dg-error "not an integer" } */
  ;
#pragma acc parallel annotate(entire) /* { dg-error "'entire' needs an argument" } */
  ;
#pragma acc parallel annotate(entir(a); readonly(n)) /* { dg-warning "'entir' is skipped; did you mean 'entire'" } */
  ;
#pragma acc parallel anotate(entire(a)) /* { dg-error "did you mean 'annotate'" } */
  ;
#pragma acc parallel cache(a:) /* { dg-error "expected an expression" } */
  ;
#pragma acc parallel loop tile(i:0) /* { dg-error "needs a positive integer constant" } */
  for (int i = 0; i < 8; i++)
    ;
#pragma acc enter data packin(a) /* { dg-error "'packin' is not allowed on 'enter data'" } */
}
