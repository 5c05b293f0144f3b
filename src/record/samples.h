/* The overview of one process image: what all its threads did in each 100 ms. Times are ns. */
#pragma once

#include "record/writer.h"

typedef struct _StrataSamples StrataSamples;

StrataSamples *strata_samples_new (StrataWriter *writer, int pid);
void strata_samples_free (StrataSamples *self);
void strata_samples_add_span (StrataSamples *self, StrataState state, gint64 start, gint64 end);
void strata_samples_add_usage (StrataSamples *self, gint64 time, const StrataCounters *before,
                               const StrataCounters *after);
/* Writes the samples that end by @time: all spans up to it must have been added. */
void strata_samples_write (StrataSamples *self, gint64 time);
void strata_samples_finish (StrataSamples *self, gint64 end);
