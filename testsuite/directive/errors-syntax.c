/* Each mistake in a directive's own text is an error at its token. */
/* { dg-languages c c++ } */
void names(int *a, int n) {
#pragma acc paralel /* { dg-error "13: unknown OpenACC directive 'paralel'; did you mean 'parallel'" } */
#pragma acc frobnicate /* { dg-error "13: unknown OpenACC directive 'frobnicate'$" } */
#pragma acc /* { dg-error "expected the name of an OpenACC directive at the end" } */
#pragma acc 42 /* { dg-error "13: expected the name of an OpenACC directive before '42'" } */
#pragma acc enter copyin(a) /* { dg-error "19: expected 'data' before 'copyin'" } */
#pragma acc data copyni(a) /* { dg-error "18: unknown clause 'copyni'; did you mean 'copyin'" } */
#pragma acc data COPY(a) /* { dg-error "18: unknown clause 'COPY'; did you mean 'copy'" } */
#pragma acc parallel lop /* { dg-error "22: unknown clause 'lop'; did you mean 'loop'" } */
#pragma acc parallel for /* { dg-error "22: unknown clause 'for'; did you mean 'loop'" } */
#pragma acc data gang /* { dg-error "18: 'gang' is not allowed on 'data'" } */
#pragma acc kernels private(n) /* { dg-error "21: 'private' is not allowed on 'kernels'" } */
#pragma acc serial num_gangs(2) /* { dg-error "20: 'num_gangs' is not allowed on 'serial'" } */
#pragma acc data copy(a) + /* { dg-error {26: expected a clause before '\+'} } */
  a[0] = n;
}

void brackets(int *a, int n) {
#pragma acc data copy(a[0:n] /* { dg-error {22: this '\(' has no '\)'} } */
#pragma acc data copy(a[0:n) /* { dg-error {28: expected '\]' before '\)'} } */
#pragma acc data copy(a)) /* { dg-error {25: unmatched '\)'} } */
  a[0] = n;
}

void arguments(int *a, int n) {
#pragma acc data copy /* { dg-error "18: 'copy' needs an argument in parentheses" } */
#pragma acc cache /* { dg-error "13: 'cache' needs an argument in parentheses" } */
#pragma acc loop seq(2) /* { dg-error "18: 'seq' takes no argument on 'loop'" } */
#pragma acc data copy() /* { dg-error {23: expected a variable before '\)'} } */
#pragma acc data copy(a,) /* { dg-error {25: expected a variable before '\)'} } */
#pragma acc data copy(3) /* { dg-error "23: expected a variable before '3'" } */
#pragma acc data copy(a n) /* { dg-error {25: expected ',' or '\)' before 'n'} } */
#pragma acc data copy(a + 1) /* { dg-error {25: expected ',' or '\)' before '\+'} } */
#pragma acc data copy(a[]) /* { dg-error {25: expected an expression before '\]'} } */
#pragma acc data copy(a[0:n:2]) /* { dg-error "28: unexpected ':' after an expression" } */
#pragma acc data copy(a[0:n].x) /* { dg-error "24: only subscripts may follow a range" } */
#pragma acc data copyin(zero: a) /* { dg-error "25: 'zero' is not a modifier of 'copyin'" } */
#pragma acc data if() /* { dg-error "21: expected an expression" } */
#pragma acc data async(1, 2) /* { dg-error "25: unexpected ',' after an expression" } */
#pragma acc data default(shared) /* { dg-error "26: expected 'none' or 'present' before 'shared'" } */
#pragma acc data default(none, a) /* { dg-error {30: expected '\)' before ','} } */
#pragma acc loop reduction(n) /* { dg-error "28: expected one of the operators .* before 'n'" } */
#pragma acc loop reduction(+ n) /* { dg-error "30: expected ':' before 'n'" } */
#pragma acc loop gang(2, num:3) /* { dg-error "26: 'gang' has more than one 'num' argument" } */
#pragma acc loop gang(dim:1, dim:2) /* { dg-error "30: 'gang' has more than one 'dim' argument" } */
#pragma acc parallel num_gangs(1, 2, 3, 4) /* { dg-error "41: 'num_gangs' takes at most 3 arguments" } */
#pragma acc routine gang(4) /* { dg-error "26: expected 'dim:' before '4'" } */
#pragma acc routine(1) seq /* { dg-error "21: expected the name of a function before '1'" } */
#pragma acc routine bind(f g) /* { dg-error {28: expected '\)' before 'g'} } */
  a[0] = n;
}

void device_types(int *a, int n) {
#pragma acc init device_type(abacus) /* { dg-error "30: unknown device type 'abacus'$" } */
#pragma acc loop device_type(nvidai) seq /* { dg-error "30: unknown device type 'nvidai'; did you mean 'nvidia'" } */
#pragma acc init device_type(4) /* { dg-error "30: expected a device type before '4'" } */
#pragma acc init device_type(host nvidia) /* { dg-error "35: expected ',' or" } */
#pragma acc set device_type(host, nvidia) /* { dg-error "35: 'set' takes one device type" } */
#pragma acc data device_type(host) copy(a) /* { dg-error "36: 'copy' must come before 'device_type'" } */
#pragma acc loop dtype(host) seq dtype(host) auto /* { dg-error "34: an earlier 'device_type' names the same device" } */
  a[0] = n;
}

void combinations(int *a, int n) {
#pragma acc data if(n) if(n) /* { dg-error "24: more than one 'if' clause" } */
#pragma acc data default(none) default(present) /* { dg-error "32: more than one 'default' clause" } */
#pragma acc loop seq gang /* { dg-error "22: 'gang' conflicts with 'seq'" } */
#pragma acc loop auto independent /* { dg-error "23: 'independent' conflicts with 'auto'" } */
#pragma acc atomic read write /* { dg-error "25: 'write' conflicts with 'read'" } */
#pragma acc routine gang vector /* { dg-error "26: 'vector' conflicts with 'gang'" } */
#pragma acc loop private(n) reduction(+:n) /* { dg-error "41: 'n' is already in a 'private' clause" } */
#pragma acc loop reduction(*:n) reduction(+:n) /* { dg-error "45: 'n' is already in a 'reduction' clause" } */
#pragma acc enter data async /* { dg-error "13: 'enter data' needs a 'copyin', 'create' or 'attach' clause" } */
#pragma acc exit data finalize /* { dg-error "13: 'exit data' needs a 'copyout', 'delete' or 'detach' clause" } */
#pragma acc update if_present /* { dg-error "13: 'update' needs a 'self', 'host' or 'device' clause" } */
#pragma acc host_data /* { dg-error "13: 'host_data' needs a 'use_device' clause" } */
#pragma acc declare /* { dg-error "13: 'declare' needs a data clause" } */
#pragma acc set if(n) /* { dg-error "13: 'set' needs a 'default_async', 'device_num' or 'device_type' clause" } */
  a[0] = n;
}

#define PRAGMA(text) _Pragma(#text)

void limits_and_macros(int *a, int n) {
#pragma acc update self(a[0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0][0]) /* { dg-error "74: a section has at most 16 subscripts" } */
#pragma acc data copy(a[0:n]) \
    presnt(n) /* { dg-error "5: unknown clause 'presnt'" } */
  _Pragma("acc wiat") /* { dg-error "3: unknown OpenACC directive 'wiat'; did you mean 'wait'" } */
  a[0] = n;
}
