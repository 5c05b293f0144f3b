/* Turns stacks back into addresses, a process at a time: writes data.frameinfo, and the map.xml that names them. */
#pragma once

#include "output/gprofng/files.h"
#include "output/process-records.h"

typedef struct _StrataGprofngStacks StrataGprofngStacks;

/* @paths is from strata_gprofng_name_objects(), and must outlive the result. */
StrataGprofngStacks *strata_gprofng_stacks_new (const StrataProfile *profile, const GPtrArray *paths);
void strata_gprofng_stacks_free (StrataGprofngStacks *self);

void strata_gprofng_stacks_begin_process (StrataGprofngStacks *self, const StrataProcessRecords *records,
                                          const StrataGprofngFolder *folder);
/* Writes the stack if it is new to the process. Returns its FRINFO. */
guint64 strata_gprofng_stacks_add (StrataGprofngStacks *self, guint32 stack);
/* The address of the innermost frame, or 0. */
guint64 strata_gprofng_stacks_get_leaf (StrataGprofngStacks *self, guint32 stack);
void strata_gprofng_stacks_end_process (StrataGprofngStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataGprofngStacks, strata_gprofng_stacks_free)
