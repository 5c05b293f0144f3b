#include "record/preload/wrap.h"

#include "record/channel/proc-text.h"

#include <dlfcn.h>

#pragma weak dlvsym

extern Wrapped __start_wrapped[] __attribute__ ((visibility ("hidden")));
extern Wrapped __stop_wrapped[] __attribute__ ((visibility ("hidden")));

static long
fail_as_unsupported (void)
{
  errno = ENOSYS;
  return -1;
}

void *
find_next (const char *name)
{
  static const struct
  {
    const char *prefix;
    const char *version;
  } versions[] = { STRATA_SYMBOL_VERSIONS };
  void *next = dlsym (RTLD_NEXT, name);

  for (size_t i = 0; dlvsym != NULL && i < sizeof versions / sizeof *versions; i++)
    if (strata_skip_prefix (name, versions[i].prefix) != NULL)
      {
        void *wanted = dlvsym (RTLD_NEXT, name, versions[i].version);
        bool is_oldest = next == dlvsym (RTLD_NEXT, name, STRATA_OLDEST_SYMBOL_VERSION);

        /* Anything else that dlsym() finds belongs to another library that intercepts the call, such as a sanitizer. */
        return wanted != NULL && (next == NULL || is_oldest) ? wanted : next;
      }
  return next;
}

void
find_wrapped (Wrapped *wrapped)
{
  /* The compiler is told that dlsym() never calls back, but before glibc 2.34 it allocates. */
  static __thread Wrapped *volatile sought __attribute__ ((tls_model ("initial-exec")));
  Wrapped *outer = sought;
  bool was_in_library = self.in_library;
  int saved_errno = errno;
  void *next;

  if (sought == wrapped || *(void **) wrapped->pointer != NULL)
    return;
  sought = wrapped;
  self.in_library = true;
  next = find_next (wrapped->name);
  *(void **) wrapped->pointer = next != NULL ? next : (void *) fail_as_unsupported;
  self.in_library = was_in_library;
  sought = outer;
  errno = saved_errno;
}

/* Early, because dlsym() takes the loader's lock and is not safe in a signal handler. But not from the first wrapped
 * call: a search that fails allocates its message, and that call may come from the allocator. */
__attribute__ ((constructor (101))) static void
find_all_wrapped (void)
{
  bool was_in_library = self.in_library;

  for (Wrapped *wrapped = __start_wrapped; wrapped < __stop_wrapped; wrapped++)
    find_wrapped (wrapped);
  /* The first call takes the error of a failed search, and the second frees its text. */
  self.in_library = true;
  dlerror ();
  dlerror ();
  self.in_library = was_in_library;
}
