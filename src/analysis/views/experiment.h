/* What exports say about the recorded program. Its arguments can be private, so they are left out by default. */
#pragma once

#include "analysis/table/view.h"

/* The view “experiment” for an exported file. It leaves out the arguments unless the settings ask for them. */
extern const StrataView strata_shared_experiment_view;

/* What an exported file calls the program of @process: its name, or its whole command if the settings ask for it. */
const char *strata_query_name_program (const StrataQuery *query, guint32 process);
