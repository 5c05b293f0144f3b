#pragma once

#include <glib.h>

/* Makes an empty folder for an experiment and returns its path. That is @wanted, with ".er" added if it lacks it;
 * if something is there already, or @wanted is NULL, it is the first of NAME.1.er, NAME.2.er… that is free. */
char *strata_make_recording_folder (const char *wanted, const char *program, GError **error);
