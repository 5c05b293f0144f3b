/* The file that strata record adds to an experiment, for what gprofng's format has no place for. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Sets the experiment's extras if Strata recorded it. Fails only for a format that is too new. */
gboolean strata_extras_read (StrataExperiment *experiment, GError **error);
void strata_extras_free (StrataExtras *self);

/* The names that packets refer to by number, as the profile's string ids; 0 for a number that has none. */
GArray *strata_extras_get_names (const StrataExtras *self);
gboolean strata_extras_has_line (const StrataExtras *self, const char *keyword);
/* Once the events are read: adds the threads' names and lives, facts and warnings. */
void strata_extras_apply (StrataExperiment *experiment);
