/* Times a wrapped call, and shows it to the recorder while it lasts. */
#pragma once

#include "record/preload/life.h"

typedef struct
{
  StrataRegisters registers;
  StrataCallTimes times;
  int64_t end;
  bool is_whole; /* otherwise it is the first of two that one call is reported as */
  bool never_blocked;
} Call;

/* Keeps the recorder from stopping the thread until end_call(), since that could cut a transfer short. */
void guard_call (void);
/* @may_block is false for a call that is often slow without blocking, such as a write to a file. */
void end_call (Call *call, bool may_block);

/* Returns whether the call is to be reported; if so, end_call() must follow. It is inlined so that the wrapper is the
 * leaf of the stack. */
ALWAYS_INLINE bool
begin_call (Call *call, StrataWaitKind kind, StrataPrimitive primitive, const void *object, bool only_waits)
{
  volatile StrataThreadSlot *slot;
  int64_t entered;

  if (!is_recording ())
    return false;
  slot = self.slot;
  strata_registers_capture (&call->registers);
  entered = self.n_calls_to_time > 0 ? get_time () : 0;
  call->times.cpu_at_start = entered != 0 ? read_clock (CLOCK_THREAD_CPUTIME_ID) : 0;
  slot->registers = call->registers;
  slot->wait_kind = kind;
  slot->primitive = primitive;
  slot->only_waits = only_waits;
  slot->object = (uintptr_t) object;
  slot->call_start = call->times.start = get_time ();
  call->times.tracing_before = entered != 0 ? call->times.start - entered : 0;
  return true;
}

/* For its message, when all else is done. */
static inline StrataCallTimes
get_call_times (const Call *call)
{
  StrataCallTimes times = call->times;

  times.tracing_after = times.cpu_at_end != 0 && call->is_whole ? get_time () - call->end : 0;
  return times;
}
