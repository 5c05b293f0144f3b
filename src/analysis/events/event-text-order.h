/* Sorts and searches the view “events” by a text, without making that for every event: events that must have the same
 * text form a class, and one member stands for it. */
#pragma once

#include "analysis/query/scan.h"
#include "analysis/table/table.h"

typedef struct _StrataEventTextOrder StrataEventTextOrder;

/* @headings is a table of the view, and @column one of its text columns, or NULL for the name. @search, which is for names, may be NULL. Blocks. */
StrataEventTextOrder *strata_event_text_order_new (const StrataTable *headings, const StrataColumn *column, const char *search);
/* Gives each event a number that rises as its text does, or STRATA_NONE if the search does not find it. Any thread may
 * call it. */
void strata_event_text_order_get_ranks (const StrataEventTextOrder *self, StrataBatch *batch, guint32 *ranks);
void strata_event_text_order_free (StrataEventTextOrder *self);
