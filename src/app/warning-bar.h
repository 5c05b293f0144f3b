/* A bar that shows the most severe of some warnings, and the others on demand. It hides when there are none. */
#pragma once

#include "profile/warnings.h"

#include <gtk/gtk.h>

#define STRATA_TYPE_WARNING_BAR (strata_warning_bar_get_type ())
G_DECLARE_FINAL_TYPE (StrataWarningBar, strata_warning_bar, STRATA, WARNING_BAR, GtkBox)

/* It shows only warnings from @least to @most severe. */
StrataWarningBar *strata_warning_bar_new (StrataSeverity least, StrataSeverity most);
/* @warnings are const StrataWarning, the most severe first, or NULL. */
void strata_warning_bar_set_warnings (StrataWarningBar *self, GPtrArray *warnings);
