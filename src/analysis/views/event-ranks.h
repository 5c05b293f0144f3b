/* Sorts and searches the view “events” by a text, without making that for every event: events that must have the same
 * text form a class, and one member stands for it. */
#pragma once

#include "analysis/scan.h"
#include "analysis/table.h"

typedef struct _StrataEventRanks StrataEventRanks;

/* @column is a text column of the view, or NULL for the name. @search, which is for names, may be NULL. Blocks. */
StrataEventRanks *strata_event_ranks_new (StrataQuery *query, const StrataColumn *column, const char *search);
/* Gives each event a number that rises as its text does, or STRATA_NONE if the search does not find it. Any thread may
 * call it. */
void strata_event_ranks_get (const StrataEventRanks *self, StrataBatch *batch, guint32 *ranks);
void strata_event_ranks_free (StrataEventRanks *self);
