/* An OpenMP loop in which the second of two threads has seven times the work of the first, unless there is an argument.
 * It can also be a library, for a program that has no OpenMP runtime of its own. */
#include <time.h>

__attribute__ ((noipa)) static void
work_for (long ns)
{
  struct timespec start, now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &start);
  do
    {
      for (volatile int i = 0; i < 20000; i++)
        continue;
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
    }
  while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < ns);
}

int
main (int argc, char **argv)
{
  for (int step = 0; step < 10; step++)
#pragma omp parallel for schedule(static) num_threads(2)
    for (int half = 0; half < 2; half++)
      work_for ((argc > 1 ? 4 : 1 + 6 * half) * 4000000L);
  return 0;
}
