/* Spends its time in calls that a recorder wraps. One of its own functions ends like a Fortran symbol. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *volatile block;

__attribute__ ((noipa)) size_t
measure_ (const char *text)
{
  return strlen (text) + 1;
}

int
main (int argc, char **argv)
{
  int fd = open ("/dev/null", O_WRONLY);
  FILE *stream = fdopen (fd, "w");

  usleep (200000);
  for (int i = 0; i < 50000; i++)
    if (write (fd, argv[0], measure_ (argv[0])) < 0)
      return 1;
  block = malloc (100);
  fputs ("text", stream);
  return fclose (stream);
}
