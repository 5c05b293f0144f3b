/* The events of the lanes that also pass a second filter, such as that of the selection. It remembers the last
 * filter. Any thread may use it. */
#pragma once

#include "chart/bins.h"
#include "chart/scene.h"

typedef struct _StrataMarks StrataMarks;

StrataMarks *strata_marks_new (const StrataLanes *lanes, StrataRange time);
void strata_marks_free (StrataMarks *self);
/* The same bins as @all, which were made for @scene. Blocks. NULL if cancelled, or if @expression is not valid. */
StrataBins *strata_marks_bin (StrataMarks *self, const char *expression, const StrataBins *all,
                              const StrataScene *scene, GCancellable *cancellable);
