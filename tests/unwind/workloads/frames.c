/* Frames of many shapes, between two breakpoints. With an argument, some have a size that varies. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__ ((noinline))

static volatile long sink;

static APART void
stop (void)
{
  __asm__ volatile("int3" ::: "memory");
}

static APART void
use (volatile char *bytes)
{
  bytes[0] = 1;
}

static APART void
take_many (long a, long b, long c, long d, long e, long f, long g, long h, long i)
{
  sink = a + b + c + d + e + f + g + h + i + getppid ();
}

static APART void
push_arguments (void)
{
  take_many (sink, sink, sink, sink, sink, sink, sink, sink, sink);
  sink++;
}

static APART void
return_early (long n)
{
  if (n == 0)
    return;
  for (long i = 0; i < n; i++)
    push_arguments ();
  sink += n;
}

static APART void
fill_pages (void)
{
  volatile char bytes[70000];

  use (bytes);
  sink += bytes[0];
}

static APART void
choose (long n)
{
  switch (n)
    {
    case 0:
      fill_pages ();
      break;
    case 1:
      return_early (0);
      break;
    case 2:
      return_early (2);
      break;
    case 3:
      take_many (n, sink, n, sink, n, sink, n, sink, sink);
      break;
    case 4:
      sink = 4;
      break;
    default:
      abort ();
    }
  sink += n;
}

static APART void
vary (long n)
{
  volatile char *bytes = __builtin_alloca (n);

  use (bytes);
  sink += bytes[0];
}

static APART void
realign (long n)
{
  volatile char aligned[64] __attribute__ ((aligned (64)));

  use (aligned);
  vary (n);
}

static int
compare (const void *a, const void *b)
{
  return strcmp (a, b);
}

int
main (int argc, char **argv)
{
  char words[3][8] = { "pear", "fig", "apple" }, text[32];

  stop ();
  for (sink = 0; sink < 1; sink++)
    for (volatile long i = 0; i < 5; i++)
      choose (i);
  if (argc > 1)
    realign (100L * argc);
  qsort (words, 3, sizeof words[0], compare);
  sink = snprintf (text, sizeof text, "%s %d", words[0], argc);
  stop ();
  return 0;
}
