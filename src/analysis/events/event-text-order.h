/* Sorts and searches the view “events” by a text, without making the text of every event. Events that are bound to have
 * the same text form a class, and the text is made for only one member of each class. */
#pragma once

#include "analysis/query/scan.h"
#include "analysis/table/table.h"

typedef struct _StrataEventTextOrder StrataEventTextOrder;

/* @headings is a table of the view, and @column is one of its text columns, or NULL for the name. @search applies to
 * names, and may be NULL. Blocks. */
StrataEventTextOrder *strata_event_text_order_new (const StrataTable *headings, const StrataColumn *column,
                                                   const char *search);
/* Gives each event of @batch a number that sorts as its text does, or STRATA_NONE if it does not match the search. Any
 * thread may call it. */
void strata_event_text_order_get_ranks (const StrataEventTextOrder *self, StrataBatch *batch, guint32 *ranks);
void strata_event_text_order_free (StrataEventTextOrder *self);
