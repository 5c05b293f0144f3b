#include "record/preload/preload.h"

#include <dlfcn.h>

extern Wrapped __start_wrapped[] __attribute__ ((visibility ("hidden")));
extern Wrapped __stop_wrapped[] __attribute__ ((visibility ("hidden")));

/* dlsym() does not see what glibc keeps only for old programs, and before 2.36 it gives the oldest of several
 * versions. */
static const struct
{
  const char *prefix;
  const char *version;
} versions[] = {
  { "__fxstatat", "GLIBC_2.4" }, { "__fxstat", "GLIBC_2.2.5" },          { "__lxstat", "GLIBC_2.2.5" },
  { "__xstat", "GLIBC_2.2.5" },  { "pthread_cond_wait", "GLIBC_2.3.2" }, { "pthread_cond_timedwait", "GLIBC_2.3.2" },
};

static void *
find_next (const char *name)
{
  for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
    if (strncmp (name, versions[i].prefix, strlen (versions[i].prefix)) == 0)
      return dlvsym (RTLD_NEXT, name, versions[i].version);
  return dlsym (RTLD_NEXT, name);
}

/* All at once and early, because dlsym() takes the loader's lock and is not safe in a signal handler. */
void
find_wrapped_functions (void)
{
  static __thread bool searching __attribute__ ((tls_model ("initial-exec")));
  bool was_in_library = self.in_library;
  int saved_errno = errno;

  if (searching)
    return;
  searching = self.in_library = true;
  for (Wrapped *wrapped = __start_wrapped; wrapped < __stop_wrapped; wrapped++)
    *(void **) wrapped->pointer = find_next (wrapped->name);
  dlerror ();
  searching = false;
  self.in_library = was_in_library;
  errno = saved_errno;
}
