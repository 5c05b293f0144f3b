/* Reads and writes a view spec as a small key file. docs/window.md describes the format. */
#pragma once

#include "model/view-spec.h"

#define STRATA_SAVED_VIEW_SUFFIX ".strata-view"

gboolean strata_is_saved_view (const char *path);
StrataViewSpec *strata_saved_view_load (const char *path, GError **error);
/* Returns the text for a file at @path. Recordings inside that file's folder get relative paths, so that the folder can
 * be moved. */
char *strata_saved_view_to_text (const StrataViewSpec *spec, const char *path);
