/* A function with no `routine` directive, which finds its data by itself. */
extern int shared_table[];

int doubled_entry(int i) {
  return 2 * shared_table[i];
}
