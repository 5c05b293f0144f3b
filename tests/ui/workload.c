/* Known I/O for the window's tests: workload ROUNDS. Each round writes 100 bytes to “small.dat”. Then, after a pause,
 * come three writes of 4 KiB to “<b>&large.dat” and two reads of 1 KiB from it. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static char buffer[4096];

__attribute__ ((noinline)) static int
write_small (long rounds)
{
  int fd = open ("small.dat", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  int failures = 0;

  for (long i = 0; i < rounds; i++)
    failures += write (fd, buffer, 100) != 100;
  return failures + close (fd);
}

__attribute__ ((noinline)) static int
write_large (void)
{
  int fd = open ("<b>&large.dat", O_RDWR | O_CREAT | O_TRUNC, 0600);
  int failures = 0;

  for (int i = 0; i < 3; i++)
    failures += write (fd, buffer, sizeof buffer) != sizeof buffer;
  lseek (fd, 0, SEEK_SET);
  for (int i = 0; i < 2; i++)
    failures += read (fd, buffer, 1024) != 1024;
  return failures + close (fd);
}

int
main (int argc, char **argv)
{
  int failures = write_small (argc > 1 ? strtol (argv[1], NULL, 10) : 1);

  usleep (1000000);
  failures += write_large ();
  usleep (200000);
  return failures != 0;
}
