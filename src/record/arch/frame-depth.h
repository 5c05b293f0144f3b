/* Works out how far a function's stack pointer lies below its frame pointer, by following its instructions from its
 * start. */
#pragma once

#include "record/arch/machine-code.h"

/* The distance in bytes before the instruction that holds @address, in the function from @start to @end. Returns -1 if
 * the function has no frame pointer there, or if the distance can vary. */
gint64 strata_frame_depth_find (StrataMachineCode *code, guint64 start, guint64 end, guint64 address);
