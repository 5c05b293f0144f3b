/* Spends a fifth of a second in the vDSO, reading the clock. */
#include <time.h>

int
main (void)
{
  struct timespec now;

  while (clock () < CLOCKS_PER_SEC / 5)
    for (int i = 0; i < 10000; i++)
      clock_gettime (CLOCK_MONOTONIC, &now);
  return 0;
}
