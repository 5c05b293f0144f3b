/* Reads strata.tsv, in which strata record keeps what gprofng's format cannot hold. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Sets the experiment's tsv if strata record made it. Fails only for a format that is too new. */
gboolean strata_tsv_read (StrataExperiment *experiment, GError **error);
void strata_tsv_free (StrataTsv *self);

/* The names that packets refer to by number, as the profile's string ids; 0 for a number that has none. */
GArray *strata_tsv_get_names (const StrataTsv *self);
gboolean strata_tsv_has_line (const StrataTsv *self, const char *keyword);
/* Adds the threads' names and lives, facts and warnings. Call it after reading the events. */
void strata_tsv_apply (StrataExperiment *experiment);
