/* Built twice, with another NUMBER and another name for WORK. */
#include <fcntl.h>
#include <unistd.h>

#ifndef NUMBER
#define NUMBER 1
#endif

int enter (void);

__attribute__ ((noinline)) static int
WORK (void)
{
  int fd = open ("/dev/null", O_WRONLY);

  return (int) write (fd, "abc", NUMBER) + close (fd);
}

int
enter (void)
{
  return WORK () * 10;
}
