/* Fills an experiment's archives folder, and chooses the paths under which gprofng knows the binaries. */
#pragma once

#include "output/pending-folder.h"
#include "profile/profile.h"

/* Returns each object's path for map.xml, or NULL for an object that is in no file. */
GPtrArray *strata_gprofng_name_objects (const StrataProfile *profile);
/* Copies the archived sources, and each binary that is not at its place in @paths. */
gboolean strata_gprofng_write_archive (const StrataProfile *profile, const GPtrArray *paths,
                                       StrataPendingFolder *folder, GCancellable *cancellable, GError **error);
