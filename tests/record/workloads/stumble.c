/* Preloaded into the recorder alone. It pauses at random before a file is opened or read, as on a busy machine. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_PAUSE_US 6000

static unsigned seed = 1;

__attribute__ ((constructor)) static void
spare_the_command (void)
{
  unsetenv ("LD_PRELOAD");
}

static void
stumble (int one_in)
{
  if (rand_r (&seed) % one_in == 0)
    usleep (rand_r (&seed) % LONGEST_PAUSE_US);
}

int
open64 (const char *path, int flags, ...)
{
  int (*next) (const char *, int, ...) = dlsym (RTLD_NEXT, "open64");
  va_list arguments;
  mode_t mode;

  va_start (arguments, flags);
  mode = flags & O_CREAT ? va_arg (arguments, mode_t) : 0;
  va_end (arguments);
  if (strncmp (path, "/proc/", strlen ("/proc/")) == 0)
    stumble (strstr (path, "/cmdline") != NULL ? 2 : 20);
  return next (path, flags, mode);
}

ssize_t
pread64 (int fd, void *bytes, size_t size, off64_t offset)
{
  ssize_t (*next) (int, void *, size_t, off64_t) = dlsym (RTLD_NEXT, "pread64");

  stumble (20);
  return next (fd, bytes, size, offset);
}
