/* Finds the true cause when a process cannot be recorded in full. Each gives UNKNOWN if it finds none. */
#pragma once

#include "record/tracking/session.h"

/* What keeps the preloaded library from running in a live image. */
StrataObstacle strata_find_obstacle_to_library (StrataImage *image);
/* Why the kernel has just refused to let the recorder trace a thread. */
StrataObstacle strata_find_obstacle_to_ptrace (const StrataTask *task);
