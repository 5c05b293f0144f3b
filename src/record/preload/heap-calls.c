/* The allocator. An allocation is timed after it and a release before it, so that one address is never live
 * twice, whatever other threads do. */
#include "record/preload/preload.h"

#define ALLOCATOR(name, parameters, arguments, bytes)                                                                  \
  WRAP (void *, name, parameters)                                                                                      \
  {                                                                                                                    \
    StrataCall call;                                                                                                   \
    void *block;                                                                                                       \
                                                                                                                       \
    /* dlsym() may allocate while it looks for the allocator, and copes with a refusal. */                             \
    if (NEXT (name) == NULL)                                                                                           \
      return NULL;                                                                                                     \
    if (!begin_heap_call (&call))                                                                                      \
      return next_##name arguments;                                                                                    \
    block = next_##name arguments;                                                                                     \
    report (&call, end_heap_call (), STRATA_HEAP_CALL_MALLOC, bytes, block, NULL);                                     \
    return block;                                                                                                      \
  }

/* An allocator may build one of its functions on another; only the outer call counts. */
ALWAYS_INLINE bool
begin_heap_call (StrataCall *call)
{
  /* Starting the library from here would enter glibc again, in the middle of whatever is allocating. */
  if (self.in_library || process == NULL || !begin_call (call, STRATA_WAIT_NONE, NULL))
    return false;
  self.in_library = true;
  return true;
}

static int64_t
end_heap_call (void)
{
  self.in_library = false;
  return end_call ();
}

static void
report (const StrataCall *call, int64_t time, StrataHeapCall type, size_t size, const void *block, const void *old)
{
  StrataHeapMessage body = { type, size, (uintptr_t) block, (uintptr_t) old };

  send_message (&(Outgoing){ STRATA_MESSAGE_HEAP, time, &body, sizeof body, NULL, &call->registers });
}

/* clang-format off */
ALLOCATOR (malloc, (size_t size), (size), size)
ALLOCATOR (calloc, (size_t n, size_t size), (n, size), n * size)
ALLOCATOR (aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR (memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR (valloc, (size_t size), (size), size)
ALLOCATOR (pvalloc, (size_t size), (size), size)
/* clang-format on */

WRAP (int, posix_memalign, (void **block, size_t alignment, size_t size))
{
  StrataCall call;
  int error;

  if (!begin_heap_call (&call))
    return NEXT (posix_memalign) (block, alignment, size);
  error = NEXT (posix_memalign) (block, alignment, size);
  report (&call, end_heap_call (), STRATA_HEAP_CALL_MALLOC, size, error == 0 ? *block : NULL, NULL);
  return error;
}

WRAP (void, free, (void *block))
{
  StrataCall call;
  bool traced;

  if (block == NULL || NEXT (free) == NULL)
    return;
  traced = begin_heap_call (&call);
  next_free (block);
  if (!traced)
    return;
  end_heap_call ();
  report (&call, call.wait.start, STRATA_HEAP_CALL_FREE, 0, block, NULL);
}

WRAP (void *, realloc, (void *old, size_t size))
{
  StrataCall call;
  void *block;
  int64_t end;

  if (!begin_heap_call (&call))
    return NEXT (realloc) (old, size);
  block = NEXT (realloc) (old, size);
  end = end_heap_call ();
  if (old != NULL && block != old && (block != NULL || size == 0))
    report (&call, call.wait.start, STRATA_HEAP_CALL_FREE, 0, old, NULL);
  if (block != NULL || size > 0)
    report (&call, end, STRATA_HEAP_CALL_REALLOC, size, block, block == old ? old : NULL);
  return block;
}
