/* Takes page faults, then spends longer in a system call that takes none. Prints the CPU time of the former, in ns. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>

#define PAGES 256
#define PAGE_SIZE 4096

static long
get_cpu_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

int
main (void)
{
  static char noise[65536];
  long start = get_cpu_time ();

  for (int round = 0; round < 250 || get_cpu_time () - start < 300000000; round++)
    {
      volatile char *block = mmap (NULL, PAGES * PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

      for (long page = 0; page < PAGES; page++)
        block[page * PAGE_SIZE] = 1;
      munmap ((void *) block, PAGES * PAGE_SIZE);
    }

  long faults = get_cpu_time () - start;
  while (get_cpu_time () - start < 3 * faults)
    if (getrandom (noise, sizeof noise, 0) < 0)
      return 1;
  printf ("%ld\n", faults);
  return 0;
}
