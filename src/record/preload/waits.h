/* What the wrappers of calls that wait share. */
#pragma once

#include "record/preload/calls.h"

/* The body of a wrapper. */
#define WAIT_BODY(invocation, kind, object)                                                                            \
  Call call;                                                                                                           \
  __typeof__ (invocation) result;                                                                                      \
                                                                                                                       \
  if (!begin_call (&call, kind, (const void *) (object), true))                                                        \
    return invocation;                                                                                                 \
  result = invocation;                                                                                                 \
  end_wait (&call, kind, (const void *) (object));                                                                     \
  return result

void end_wait (Call *call, StrataWaitKind kind, const void *object);
