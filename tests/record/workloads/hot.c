/* Uses 0.2 s of CPU time in outer(), through a call into the C library, and writes 3 bytes there. It is portable to
 * other C libraries, and can be built as a library itself. */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef OUTER
#define OUTER outer
#endif

void enter (void);

static volatile long sink;

__attribute__ ((noinline)) static void
inner (void)
{
  for (int i = 0; i < 100000; i++)
    sink += labs (i);
}

__attribute__ ((noinline)) static void
OUTER (void)
{
  for (clock_t start = clock (); clock () - start < CLOCKS_PER_SEC / 5;)
    inner ();
  sink = write (STDOUT_FILENO, "ok\n", 3);
}

void
enter (void)
{
  OUTER ();
  sink = 0;
}

int
main (void)
{
  enter ();
  return 0;
}
