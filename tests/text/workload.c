/* main writes 3 blocks of 100 bytes to one file, and 2 of 5000 to another by way of save(), which leaks 1000. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__ ((noinline))

static char block[5000];
static void *volatile kept;

KEEP static void
note (int fd, size_t size)
{
  if (write (fd, block, size) < 0)
    abort ();
}

KEEP static void
save (int fd)
{
  note (fd, sizeof block);
  kept = malloc (1000);
}

int
main (void)
{
  int small = open ("small", O_CREAT | O_WRONLY, 0600), large = open ("large \"<b>\"", O_CREAT | O_WRONLY, 0600);

  for (int i = 0; i < 3; i++)
    note (small, 100);
  for (int i = 0; i < 2; i++)
    save (large);
  return close (small) + close (large);
}
