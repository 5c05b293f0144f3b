/* Names a place in shared memory alike in all processes, wherever each has mapped it. */
#pragma once

#include "record/preload/state.h"

/* Returns 0 if the address is in no shared mapping, or if finding out would cost too much. */
uint64_t find_shared_key (uint64_t address, int64_t now);
