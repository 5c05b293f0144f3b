/* Reads one event file of an experiment. The file is cut into pieces, which are decoded into chunks on all cores. What
 * takes the whole process to know (its threads' numbers, a descriptor's file, a block's release) is filled in
 * afterwards. */
#pragma once

#include "readers/gprofng/source.h"

/* Adds the events of the source's file to the profile, if the log declares it. */
void strata_event_file_read (const StrataSource *source, StrataExperiment *experiment);
