/* A view spec as a small key file. docs/window.md describes the format. */
#pragma once

#include "model/view-spec.h"

#define STRATA_SAVED_VIEW_SUFFIX ".strata-view"

gboolean strata_is_saved_view (const char *path);
StrataViewSpec *strata_saved_view_load (const char *path, GError **error);
/* The text for a file at @path. Recordings within its folder are named relative to it, so that they can move along. */
char *strata_saved_view_to_text (const StrataViewSpec *spec, const char *path);
