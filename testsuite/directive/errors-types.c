/* Operands of the wrong type or value. */
/* { dg-languages c c++ } */
struct pair {
  int number, *pointer;
};
extern int unsized[];
int *source(void);
int count(void);

void sections(int *p, int n, double x) {
  int a[8][4];
#pragma acc update self(p[0:x]) /* { dg-error {25: .p\[0:x\]. in .self. has a bound that is not an integer} } */
#pragma acc update self(p[:]) /* { dg-error "needs a length, since its type does not give one" } */
#pragma acc update self(unsized[2:]) /* { dg-error "needs a length" } */
#pragma acc update self(p[0:n][0:n]) /* { dg-error "has more subscripts than its type has dimensions" } */
#pragma acc update self(p[0:-1]) /* { dg-error "has a negative length" } */
#pragma acc update self(a[6:3]) /* { dg-error "reaches outside its array" } */
#pragma acc update self(a[0:n][0:5]) /* { dg-error "reaches outside its array" } */
#pragma acc update self(unsized) /* { dg-error "has an unknown size" } */
#pragma acc update self(count) /* { dg-error "is a function, not a variable" } */
#pragma acc update self(count()) /* { dg-error "is neither a variable nor a pointer" } */
#pragma acc update self(source()) /* { dg-error "needs a range" } */
}

void clauses(int **rows, int n, double x, struct pair s) {
#pragma acc enter data attach(s.number) /* { dg-error "31: .s.number. in .attach. is not a pointer" } */
#pragma acc data deviceptr(n) /* { dg-error "28: .n. in .deviceptr. is not a pointer" } */
#pragma acc host_data use_device(source(), rows[0]) /* { dg-error "34: .* is not a variable or a member" } */
  /* { dg-error "44: .* is not a variable or a member" .-1 } */
  n++;
#pragma acc wait(x) /* { dg-error "13: .wait. needs an integer, not .double." } */
#pragma acc wait async(rows) /* { dg-error "18: .async. needs an integer" } */
#pragma acc update self(n) wait(1) wait(devnum: 0 : 2) /* { dg-error "36: .* must be the only one" } */
}

void constants(int *a, int n) {
#pragma acc parallel loop collapse(n) /* { dg-error "27: .collapse. needs a positive integer constant" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop tile(0) /* { dg-error "27: .tile. needs a positive integer constant" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop collapse(33) /* { dg-error "27: .collapse. can be at most 32" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop gang(dim: 4) /* { dg-error "27: .dim. can be at most 3" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

int table[4];
struct pair both;
#pragma acc declare copy(table) /* { dg-error "26: .copy. in .declare. must be inside a function" } */
#pragma acc declare create(both.number) /* { dg-error "28: .* must be a whole variable with static storage" } */

void links(int n) {
#pragma acc declare link(n) /* { dg-error "26: .n. in .link. must be a whole variable with static storage" } */
}
