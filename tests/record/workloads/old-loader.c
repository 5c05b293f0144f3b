/* A program whose dlsym() allocates until it has got memory once, as that of glibc before 2.34 does. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

/* The tail call keeps the caller, from which RTLD_NEXT counts. */
void *
dlsym (void *handle, const char *name)
{
  static void *volatile result;
  void *(*real) (void *, const char *) = dlvsym (RTLD_NEXT, "dlsym", "GLIBC_2.2.5");

  if (result == NULL)
    result = calloc (1, 32);
  return real (handle, name);
}

int
main (void)
{
  return write (STDOUT_FILENO, "ok\n", 3) != 3;
}
