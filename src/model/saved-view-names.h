/* Version 1 of saved views called functions as gprofng does. These give the names that mean the same code now. */
#pragma once

#include <glib.h>

/* A filter that keeps the same events. One that cannot be read comes back as it is. */
char *strata_saved_view_upgrade_names (const char *expression);
/* For a function's name, a location such as "parse:12", or a pattern with * and ?. */
char *strata_saved_view_upgrade_name (const char *name);
