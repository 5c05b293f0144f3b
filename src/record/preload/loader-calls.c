/* Notices libraries as they come and go. */
#include "record/preload/life.h"
#include "record/preload/objects.h"
#include "record/preload/openmp-runtime.h"
#include "record/preload/send.h"

#include <dlfcn.h>

/* The start-up code of every library calls this, if it exists, before its constructors. */
EXPORT void __gmon_start__ (void);

void
__gmon_start__ (void)
{
  if (is_recording ())
    announce_objects ();
}

/* These two must end in a tail call, because the loader searches the run path of the library that calls it. */
WRAP_PASSING (void *, dlopen, (const char *name, int flags))
{
  if ((flags & RTLD_DEEPBIND) && !(flags & RTLD_NOLOAD) && name != NULL && is_recording ())
    send_copy (STRATA_MESSAGE_DEEP_BINDING, 0, NULL, 0, name);
  return NEXT (dlopen) (name, flags);
}

WRAP_PASSING (void *, dlmopen, (Lmid_t list, const char *name, int flags))
{
  if ((list != LM_ID_BASE || (flags & RTLD_DEEPBIND)) && name != NULL && is_recording ())
    send_copy (STRATA_MESSAGE_DEEP_BINDING, 0, NULL, 0, name);
  return NEXT (dlmopen) (list, name, flags);
}

/* The next library may be loaded at the same address, under the same name. */
WRAP_PASSING (int, dlclose, (void *handle))
{
  int result = NEXT (dlclose) (handle);

  forget_openmp_calls ();
  if (is_recording ())
    announce_objects ();
  return result;
}
