/* Opens paths as one profile. It finds the reader for each, and looks inside groups and archives. */
#pragma once

#include "base/parallel.h"
#include "profile/profile.h"

typedef struct
{
  gboolean archive_only;    /* take binaries and sources from the recordings alone */
  StrataProgress *progress; /* may be NULL */
  gboolean as_written;      /* keep a long wait in the parts in which it was written, as gprofng shows it */
  gboolean splits_repeats;  /* sum only the recordings that are parts of one run: see StrataProfile's repeats */
} StrataLoadOptions;

/* Reads and sums @paths. Each is a recording (a folder or a single file), a file inside one, a group, or an archive.
 * Blocks, so call it from a task. Returns NULL, with @error set, if one of them cannot be read at all. */
StrataProfile *strata_profile_load (const char *const *paths, const StrataLoadOptions *options,
                                    GCancellable *cancellable, GError **error);
