/* Calls of every kind: direct, inlined two deep, twice from one caller, and into a library. */
#include <stdio.h>

static volatile unsigned long sink;

static inline __attribute__ ((always_inline)) void
innermost (unsigned long n)
{
  sink = sink * 31 + n;
}

static inline __attribute__ ((always_inline)) void
middle (unsigned long n)
{
  for (unsigned long i = 0; i < n; i++)
    innermost (i);
}

static __attribute__ ((noipa)) void
host (unsigned long n)
{
  middle (n); /* the inlined call */
  sink += 7;
}

static __attribute__ ((noipa)) void
twice (unsigned long n)
{
  host (n);     /* first site */
  host (2 * n); /* second site */
  puts ("done");
  sink = 0;
}

int
main (int argc, char **argv)
{
  twice (argc);
  return 0;
}
