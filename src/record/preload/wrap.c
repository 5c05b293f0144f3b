#include "record/preload/preload.h"

#include <dlfcn.h>

extern Wrapped __start_wrapped[] __attribute__ ((visibility ("hidden")));
extern Wrapped __stop_wrapped[] __attribute__ ((visibility ("hidden")));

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
    *(void **) wrapped->pointer = dlsym (RTLD_NEXT, wrapped->name);
  /* Before glibc 2.36, dlsym() gives the oldest version of these, which takes another structure. */
  for (Wrapped *wrapped = __start_wrapped; wrapped < __stop_wrapped; wrapped++)
    if (strcmp (wrapped->name, "pthread_cond_wait") == 0 || strcmp (wrapped->name, "pthread_cond_timedwait") == 0)
      *(void **) wrapped->pointer = dlvsym (RTLD_NEXT, wrapped->name, "GLIBC_2.3.2");
  dlerror ();
  searching = false;
  self.in_library = was_in_library;
  errno = saved_errno;
}
