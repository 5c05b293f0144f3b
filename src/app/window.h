/* The main window: the welcome page, the progress of a load, or a workspace. */
#pragma once

#include "model/view-spec.h"

#include <adwaita.h>

#define STRATA_TYPE_WINDOW (strata_window_get_type ())
G_DECLARE_FINAL_TYPE (StrataWindow, strata_window, STRATA, WINDOW, AdwApplicationWindow)

StrataWindow *strata_window_new (GtkApplication *app);
/* Loads @spec, and then shows it in place of the current recording. If @profiles is not NULL, they are used and nothing
 * is loaded. */
void strata_window_open (StrataWindow *self, const StrataViewSpec *spec, GPtrArray *profiles);
