/* Version 1 of saved views named functions as gprofng does. This translates those names into Strata's. */
#pragma once

#include <glib.h>

/* Returns a filter that keeps the same events. An expression that cannot be parsed is returned unchanged. */
char *strata_saved_view_upgrade_names (const char *expression);
/* @name is a function's name, a location such as "parse:12", or a pattern with * and ?. */
char *strata_saved_view_upgrade_name (const char *name);
