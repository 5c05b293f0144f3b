/* Writes from an inlined function, whose name only the debug information has. */
#include <unistd.h>

#ifndef NAME
#define NAME write_greeting
#endif

static inline __attribute__ ((always_inline)) long
NAME (void)
{
  return write (1, "hello\n", 6); /* the call */
}

int
main (void)
{
  return NAME () != 6;
}
