/* An empty table must never read as “nothing happened” when nothing was measured. */
#pragma once

#include "analysis/table/table.h"

/* The code of the reason that events were recorded, but that the query keeps none. */
#define STRATA_NOTHING_KEPT "nothing-kept"

/* Gives a table without rows a warning or a note that says why, and what to do about it. @view_has_data is
 * what strata_view_has_data() says of its view. */
void strata_explain_empty_table (StrataTable *table, const char *view_title, gboolean view_has_data);
