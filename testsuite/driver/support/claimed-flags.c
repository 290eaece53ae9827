/* Prints those of the flags on stdin that the driver would not hand to GCC as they are. */
#include "driver/flags.h"

#include <stdio.h>
#include <string.h>

int main(void) {
  for (char word[512]; fgets(word, sizeof word, stdin);) {
    word[strcspn(word, "\n")] = '\0';
    const struct flag *flag = flag_for(word);
    if (flag && flag->action != FLAG_KEEP_TWO)
      puts(word);
  }
  return 0;
}
