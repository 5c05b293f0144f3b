/* Preloaded into a reader. It stops itself before it first opens the file in STRATA_HALT_AT. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int
open64 (const char *path, int flags, ...)
{
  static int has_halted;
  int (*next) (const char *, int, ...) = dlsym (RTLD_NEXT, "open64");
  const char *wanted = getenv ("STRATA_HALT_AT");
  va_list arguments;
  mode_t mode;

  va_start (arguments, flags);
  mode = flags & O_CREAT ? va_arg (arguments, mode_t) : 0;
  va_end (arguments);
  if (wanted != NULL && strcmp (path, wanted) == 0 && has_halted++ == 0)
    raise (SIGSTOP);
  return next (path, flags, mode);
}
