/* Reports that a thread is about to end the wait of another. That comes before the call, since the thread that is woken
 * may take over the CPU and end the process. */
#pragma once

#include "record/preload/state.h"

void send_wake_from (const StrataRegisters *from, int64_t time, StrataPrimitive primitive,
                     const StrataWakeMessage *body);

/* It is inlined so that the wrapper is the leaf of the stack. @n_woken is 0 for all. */
ALWAYS_INLINE void
send_wake (int64_t time, StrataPrimitive primitive, uint64_t object, uint64_t key, int n_woken)
{
  StrataRegisters registers;

  strata_registers_capture (&registers);
  send_wake_from (&registers, time, primitive, &(StrataWakeMessage){ object, key, n_woken });
}
