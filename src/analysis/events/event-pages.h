/* The view “events” a page at a time, so that neither its first rows nor all of them need a table of every event. Each
 * page is found by a scan of its own. All of it blocks. */
#pragma once

#include "analysis/table/order.h"

typedef struct _StrataEventPages StrataEventPages;

/* @headings is a table from strata_events_compute_listed(), even one without rows, and @spec is about its columns. Both
 * must last as long as the pages. */
StrataEventPages *strata_event_pages_new (StrataTable *headings, const StrataOrderSpec *spec);
/* The next rows, in a table with the same columns as the headings. The first page can be empty. */
StrataOrder *strata_event_pages_next (StrataEventPages *self);
gboolean strata_event_pages_has_more (const StrataEventPages *self);
void strata_event_pages_free (StrataEventPages *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataEventPages, strata_event_pages_free)
