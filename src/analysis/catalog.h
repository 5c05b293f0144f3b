/* All the views, for code that lists them or finds one that the user named. */
#pragma once

#include "analysis/findings/summary.h"
#include "analysis/views/list.h"

/* In the order of their sections, NULL-terminated. */
const StrataView *const *strata_views (void);
/* Ignores letter case. The error lists the views there are. */
const StrataView *strata_view_find (const char *id, GError **error);
