#include "record/preload/openmp-runtime.h"

#include "record/preload/life.h"

#include <dlfcn.h>
#include <link.h>

#define N_ENTRIES 1024
#define OPENMP_CALL_NAME(name) #name,

typedef struct
{
  const void *address; /* NULL to go by the index */
  unsigned index;
  const void *headers; /* these two are the result */
  const char *path;
} ObjectSearch;

static const char *const names[] = { FOR_EACH_OPENMP_CALL (OPENMP_CALL_NAME) };

/* By the caller's address, and also by its object. Asking the loader takes its lock, which a thread of a team must not
 * wait for while the team's first thread holds it. */
static struct
{
  uint64_t check;
  void *function;
} volatile entries[N_ENTRIES];
static uint64_t generation;

IMPORT (void *, dlopen, (const char *name, int flags));
IMPORT (int, dlclose, (void *handle));

static uint64_t
make_key (OpenMPCall call, const void *place)
{
  return strata_hash_add (generation << 8 | call, (uintptr_t) place << 16);
}

static void *
recall (uint64_t key)
{
  void *function = entries[(key >> 40) % N_ENTRIES].function;

  return (entries[(key >> 40) % N_ENTRIES].check ^ (uintptr_t) function) == key ? function : NULL;
}

static void
remember (uint64_t key, void *function)
{
  entries[(key >> 40) % N_ENTRIES].function = function;
  entries[(key >> 40) % N_ENTRIES].check = key ^ (uintptr_t) function;
}

static int
check_object (struct dl_phdr_info *info, size_t size, void *data)
{
  ObjectSearch *search = data;
  bool is_found = search->address == NULL && search->index-- == 0;

  for (int i = 0; i < info->dlpi_phnum; i++)
    is_found |=
        search->address != NULL && info->dlpi_phdr[i].p_type == PT_LOAD
        && (uintptr_t) search->address - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr < info->dlpi_phdr[i].p_memsz;
  if (is_found)
    *search = (ObjectSearch){ .headers = info->dlpi_phdr, .path = info->dlpi_name };
  return is_found;
}

/* As the loader would: first among the global libraries, then among those that the object needs. */
static void *
look_up (OpenMPCall call, const char *path)
{
  void *function = dlsym (RTLD_NEXT, names[call]), *handle;

  if (function != NULL || path == NULL || *path == '\0' || path == own_path)
    return function;
  handle = NEXT (dlopen) (path, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == NULL)
    return NULL;
  function = dlsym (handle, names[call]);
  NEXT (dlclose) (handle);
  return function;
}

/* After a tail call, the return address can be in an object that knows nothing of OpenMP. */
static void *
look_up_anywhere (OpenMPCall call)
{
  void *function = NULL;

  for (unsigned index = 0; function == NULL; index++)
    {
      ObjectSearch search = { NULL, index };

      if (!dl_iterate_phdr (check_object, &search))
        break;
      function = look_up (call, search.path);
    }
  return function;
}

static NOINLINE void *
find_for_object (OpenMPCall call, const void *caller)
{
  ObjectSearch search = { caller };
  bool was_in_library = self.in_library;
  int saved_errno = errno;
  void *function;

  dl_iterate_phdr (check_object, &search);
  if ((function = recall (make_key (call, search.headers))) != NULL)
    return function;
  self.in_library = true;
  for (OpenMPCall barrier = ID_GOMP_barrier; barrier < N_OPENMP_CALLS; barrier++)
    remember (make_key (barrier, search.headers), look_up (barrier, search.path));
  function = look_up (call, search.path);
  function = function != NULL ? function : look_up_anywhere (call);
  remember (make_key (call, search.headers), function);
  dlerror ();
  self.in_library = was_in_library;
  errno = saved_errno;
  return function;
}

void *
find_openmp_call (OpenMPCall call, const void *caller)
{
  void *function = recall (make_key (call, caller));

  if (function == NULL)
    remember (make_key (call, caller), function = find_for_object (call, caller));
  return function;
}

void
forget_openmp_calls (void)
{
  __atomic_add_fetch (&generation, 1, __ATOMIC_RELAXED);
}
