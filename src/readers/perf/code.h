/* Turns addresses in a process into frames, and finds the binaries and the maps of generated code for that. */
#pragma once

#include "readers/perf/build-cache.h"

typedef struct
{
  PerfRecording *recording;
  PerfBuildCache *cache;
  GHashTable *generated; /* by PerfImage: its StrataGeneratedCode, or NULL; the table itself may be NULL */
  gboolean has_sought_vdso;
} PerfCode;

void perf_code_clear (PerfCode *self);
/* @version is that of @image at @moment. The frame's object is STRATA_NONE, and it has no function, if the address is
 * in no code. Sets *@varies if the frame depends on more than the image and the version. */
StrataFrame perf_code_get_frame (PerfCode *self, const PerfImage *image, StrataRangeVersion version, guint64 address,
                                 gint64 moment, gboolean *varies);
