/* Where an experiment keeps copies of its binaries, and which of them are the collector's own libraries. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Finds or adds the profile's object for a file that was mapped. */
guint32 strata_binaries_add (const StrataRecording *recording, const StrataMappedFile *file);
