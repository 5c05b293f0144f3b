/* Walks a stack by the rules that the recorder has published. At the first address without one, the rest of the stack
 * is sent as it is; the recorder finishes that walk and publishes what it learnt. */
#pragma once

#include "record/preload/state.h"

/* Fills in @walk. Unless @frames is NULL, also stores at most @limit frames there. */
void walk_stack (const StrataRegisters *from, StrataWalk *walk, uint64_t *frames, unsigned limit);
/* Whether the thread is on the alternate stack for signals. */
bool is_on_signal_stack (void);

static inline bool
is_on_own_stack (uint64_t address)
{
  return address >= self.stack_low && address < self.stack_high;
}
