#pragma once

#include "analysis/table.h"

/* The events that a table of the view “events” lists, its keys being their ids. NULL for any other table. */
const StrataEvents *strata_table_get_listed_events (const StrataTable *table);
