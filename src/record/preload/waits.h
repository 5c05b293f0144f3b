/* What the wrappers of calls that wait or wake share. */
#pragma once

#include "record/preload/calls.h"
#include "record/preload/shared-memory.h"
#include "record/preload/wakes.h"

typedef const struct timespec *Time;

/* The body of a wrapper. @is_shared says whether other processes can wait for the object too. @describe may read
 * `result`, and fills in the rest of `wait`. */
#define WAIT_BODY_OF(invocation, kind, on, address, is_shared, describe)                                               \
  Call call;                                                                                                           \
  __typeof__ (invocation) result;                                                                                      \
  bool has_key;                                                                                                        \
                                                                                                                       \
  if (!begin_call (&call, kind, on, (const void *) (address), true))                                                   \
    return invocation;                                                                                                 \
  has_key = (is_shared);                                                                                               \
  result = invocation;                                                                                                 \
  if (end_wait (&call))                                                                                                \
    {                                                                                                                  \
      StrataWaitMessage wait = { .object = (uintptr_t) (address), .primitive = (on) };                                 \
                                                                                                                       \
      describe;                                                                                                        \
      send_wait (&call, kind, has_key, &wait);                                                                         \
    }                                                                                                                  \
  return result
#define WAIT_BODY(invocation, kind, on, ...) WAIT_BODY_OF (invocation, STRATA_WAIT_##kind, STRATA_ON_##on, __VA_ARGS__)

#define REPORT_WAKE(primitive, object, is_shared, n_woken)                                                             \
  do                                                                                                                   \
    if (is_recording ())                                                                                               \
      {                                                                                                                \
        int64_t now = get_time ();                                                                                     \
                                                                                                                       \
        send_wake (now, primitive, (uint64_t) (object), (is_shared) ? find_shared_key ((uint64_t) (object), now) : 0,  \
                   n_woken);                                                                                           \
      }                                                                                                                \
  while (0)

/* The outcome of a call that returns an error number, and of one that sets errno. */
#define BY_RESULT get_outcome (result)
#define BY_ERRNO get_outcome (result < 0 ? errno : 0)

StrataOutcome get_outcome (int error);
/* Ends the call, and returns whether it was long enough to report. */
bool end_wait (Call *call);
void send_wait (const Call *call, StrataWaitKind kind, bool is_shared, StrataWaitMessage *wait);
