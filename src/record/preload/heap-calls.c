/* The allocator. An allocation is timed after it and a release before it, so that one address is never live twice,
 * whatever other threads do. */
#include "record/preload/life.h"
#include "record/preload/send.h"

#define ALLOCATOR(name, parameters, arguments, bytes)                                                                  \
  WRAP (void *, name, parameters)                                                                                      \
  {                                                                                                                    \
    StrataRegisters registers;                                                                                         \
    void *block;                                                                                                       \
                                                                                                                       \
    /* dlsym() may allocate while it looks for the allocator, and copes with a refusal. */                             \
    if (NEXT (name) == NULL)                                                                                           \
      return NULL;                                                                                                     \
    if (!begin_heap_call (&registers))                                                                                 \
      return next_##name arguments;                                                                                    \
    block = next_##name arguments;                                                                                     \
    self.in_library = false;                                                                                           \
    report (&registers, get_time (), STRATA_HEAP_CALL_MALLOC, bytes, block, false);                                    \
    return block;                                                                                                      \
  }

/* An allocator may build one of its functions on another; only the outer call counts. */
ALWAYS_INLINE bool
begin_heap_call (StrataRegisters *registers)
{
  /* Starting the library from here would enter glibc again, in the middle of whatever is allocating. */
  if (self.in_library || process == NULL || !is_recording ())
    return false;
  strata_registers_capture (registers);
  self.in_library = true;
  return true;
}

static void
report (const StrataRegisters *registers, int64_t time, StrataHeapCall call, size_t size, const void *block,
        bool is_in_place)
{
  StrataMessage *message = begin_message (STRATA_MESSAGE_HEAP, time, sizeof (StrataHeapMessage), 0, registers);

  if (message == NULL)
    return;
  message->detail = call;
  *(StrataHeapMessage *) get_body (message) = (StrataHeapMessage){ size, (uintptr_t) block, is_in_place };
  send_message (message);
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
  StrataRegisters registers;
  int error;

  if (!begin_heap_call (&registers))
    return NEXT (posix_memalign) (block, alignment, size);
  error = NEXT (posix_memalign) (block, alignment, size);
  self.in_library = false;
  report (&registers, get_time (), STRATA_HEAP_CALL_MALLOC, size, error == 0 ? *block : NULL, false);
  return error;
}

WRAP (void, free, (void *block))
{
  StrataRegisters registers;

  if (block == NULL || NEXT (free) == NULL)
    return;
  if (!begin_heap_call (&registers))
    {
      next_free (block);
      return;
    }
  report (&registers, get_time (), STRATA_HEAP_CALL_FREE, 0, block, false);
  next_free (block);
  self.in_library = false;
}

WRAP (void *, realloc, (void *old, size_t size))
{
  StrataRegisters registers;
  int64_t start;
  void *block;

  if (!begin_heap_call (&registers))
    return NEXT (realloc) (old, size);
  start = old != NULL ? get_time () : 0;
  block = NEXT (realloc) (old, size);
  self.in_library = false;
  if (old != NULL && block != old && (block != NULL || size == 0))
    report (&registers, start, STRATA_HEAP_CALL_FREE, 0, old, false);
  if (block != NULL || size > 0)
    report (&registers, get_time (), STRATA_HEAP_CALL_REALLOC, size, block, old != NULL && block == old);
  return block;
}
