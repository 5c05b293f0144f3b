/* A bar that shows the most severe of some warnings, and the others on demand. It hides when there are none. */
#pragma once

#include "profile/warnings.h"

#include <gtk/gtk.h>

#define STRATA_TYPE_NOTICE (strata_notice_get_type ())
G_DECLARE_FINAL_TYPE (StrataNotice, strata_notice, STRATA, NOTICE, GtkBox)

/* It shows only warnings from @least to @most severe. */
StrataNotice *strata_notice_new (StrataSeverity least, StrataSeverity most);
/* @warnings are const StrataWarning, the most severe first, or NULL. */
void strata_notice_set_warnings (StrataNotice *self, GPtrArray *warnings);
