/* Turns addresses in the kernel into frames. It takes names only from the kernel that was recorded. */
#pragma once

#include "readers/perf/build-cache.h"
#include "symbols/kernel-symbols.h"

typedef struct
{
  PerfRecording *recording;
  PerfBuildCache *cache;
  StrataKernelSymbols *symbols; /* or NULL */
  gboolean has_sought_symbols;
  guint64 shift; /* from an address in the recording to that in the symbols, which differ after a restart */
} PerfKernel;

/* Goes by the kernel's @build_id or, if that is NULL, by the names of the host and the release. */
gboolean perf_is_running_kernel (const PerfHeader *header, const char *build_id);

void perf_kernel_clear (PerfKernel *self);
/* Its object is STRATA_NONE, and it has no function, if the address is in no code. */
StrataFrame perf_kernel_get_frame (PerfKernel *self, guint64 address, gint64 moment);
