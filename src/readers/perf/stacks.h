/* Gives each sample its stack in the profile: from its call chain, its branches or its copy of the thread's stack. */
#pragma once

#include "readers/perf/recording.h"

typedef struct _PerfStacks PerfStacks;

PerfStacks *perf_stacks_new (PerfRecording *recording);
void perf_stacks_free (PerfStacks *self);

/* Keeps the user's part of a chain, which a newer kernel may send after the sample. Returns FALSE if it is damaged. */
gboolean perf_stacks_keep_deferred (PerfStacks *self, const PerfRecord *record, gint32 tid);
/* The recording's changes must have been applied. */
guint32 perf_stacks_get (PerfStacks *self, const PerfSample *sample, const PerfImage *image, gint64 moment);
