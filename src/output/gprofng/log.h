/* Writes what log.xml says of the machine, the process and its life. The files of events add their parts in between. */
#pragma once

#include "output/gprofng/writer.h"

/* @first is the run's first process, whose facts stand in for those that the writer's process lacks. */
void strata_gprofng_log_begin (StrataGprofngWriter *writer, const StrataProcessRecords *first, const char *command);
/* Passes on the warnings that events are missing, so that the export does not look more complete than its source. */
void strata_gprofng_log_add_losses (StrataGprofngWriter *writer);
void strata_gprofng_log_end (StrataGprofngWriter *writer);
