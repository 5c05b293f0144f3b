/* Says why a process was recorded less fully, in the same words while recording and when reading. */
#pragma once

#include "format/observations.h"

/* Each returns a new, translated sentence about the program @name. */
char *strata_describe_untraced (const char *name, StrataObstacle obstacle);
char *strata_describe_unsampled (const char *name, StrataObstacle obstacle);
