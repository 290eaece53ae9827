/* Checks fill.c, and has no directive itself. */
void fill(int n, int *values);

int main(void) {
  int values[100];
  fill(100, values);
  for (int i = 0; i < 100; i++)
    if (values[i] != 3 * i)
      return 1;
  return 0;
}
