#pragma once

#include "analysis/table/view.h"

/* The view “experiment” for a file that is passed on: it has no program's arguments unless the settings ask. */
extern const StrataView strata_shared_experiment_view;

/* What a file that is passed on calls the program of @process: its name, or if the settings ask, its whole command. */
const char *strata_query_name_program (const StrataQuery *query, guint32 process);
