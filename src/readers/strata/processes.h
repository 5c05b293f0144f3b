/* Reads the images and threads of a recording, with their notes and mappings, and names them. */
#pragma once

#include "readers/strata/recording.h"

/* Also marks what each process measured. Returns FALSE if there is no process. */
gboolean strata_recording_read_processes (StrataRecordingReader *self);
/* The traits of those of its binaries that have all the @required ones. */
StrataBinaryTraits strata_recorded_image_get_traits (const StrataRecordingReader *reader,
                                                     const StrataRecordedImage *image, StrataBinaryTraits required);
