/* Says why a table is empty, so that it never reads as “nothing happened” when nothing was measured. */
#pragma once

#include "analysis/table/table.h"

/* The code of the note that says that events were recorded, but the query keeps none of them. */
#define STRATA_NOTHING_KEPT "nothing-kept"

/* Gives a table without rows a warning or a note that says why, and what to do about it. @view_has_data is
 * what strata_view_has_data() says of its view. */
void strata_explain_empty_table (StrataTable *table, const char *view_title, gboolean view_has_data);
