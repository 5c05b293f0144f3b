/* Each of these writes one kind of a process's events, and declares it in the log. */
#pragma once

#include "output/gprofng/writer.h"

/* Also writes the samples, whose states are the sums of the spans. */
void strata_gprofng_write_clock (StrataGprofngWriter *writer);
void strata_gprofng_write_io (StrataGprofngWriter *writer);
void strata_gprofng_write_heap (StrataGprofngWriter *writer);
void strata_gprofng_write_waits (StrataGprofngWriter *writer);
void strata_gprofng_write_counters (StrataGprofngWriter *writer);
