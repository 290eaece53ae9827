/* Directives in the wrong place, and jumps that would skip their work. */
/* { dg-languages c c++ } */
void no_statement(int n) {
  {
#pragma acc data copy(n) /* { dg-error "13: expected a statement after .data." } */
  }
#pragma acc parallel /* { dg-error "13: expected a statement after .parallel." } */
  int m = n;
#pragma acc data copy(n)
#pragma acc declare create(m) /* { dg-error "13: expected a statement after .data." } */
  n += m;
}

void no_braces(int n) {
  if (n)
#pragma acc wait /* { dg-error "13: .wait. cannot take the place of a statement; put it in braces" } */
    n++;
  while (n--)
#pragma acc update self(n) /* { dg-error "13: .update. cannot take the place of a statement" } */
    ;
#pragma acc data copy(n)
#pragma acc update self(n) /* { dg-error "13: .update. cannot take the place of a statement" } */
  n++;
}

void nesting(int *a, int n) {
#pragma acc parallel
  {
#pragma acc update self(n) /* { dg-error "13: .update. cannot be inside the .parallel. construct" } */
#pragma acc kernels /* { dg-error "13: .kernels. cannot be inside the .parallel. construct" } */
    a[0] = 1;
#pragma acc atomic
#pragma acc atomic /* { dg-error "13: .atomic. cannot be inside the .atomic. construct" } */
    a[0]++;
  }
}

void leaving(int n) {
  for (int i = 0; i < n; i++) {
#pragma acc serial
    {
      if (n == 1)
        return; /* { dg-error ".return. cannot leave the .serial. construct" } */
      if (n == 2)
        break; /* { dg-error ".break. cannot leave the .serial. construct" } */
      if (n == 3)
        continue; /* { dg-error ".continue. cannot leave the .serial. construct" } */
      if (n == 4)
        goto out; /* { dg-error ".goto. cannot leave the .serial. construct" } */
    }
  }
out:
#pragma acc data copy(n)
  break; /* { dg-error ".break. cannot leave the .data. construct" } */
}

void entering(int n) {
  if (n == 1)
    goto in; /* { dg-error ".goto. cannot enter the .data. construct" } */
  switch (n) {
  case 2:
#pragma acc data copy(n)
  {
  in:
    n++;
    break;
  case 3: /* { dg-error ".case. cannot enter the .data. construct" } */
    n--;
  }
  }
}

void computed(int n) {
  void *place = &&out;
#pragma acc data copy(n)
  goto *place; /* { dg-error {.goto \*. cannot leave the .data. construct} } */
out:;
}
