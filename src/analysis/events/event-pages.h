/* Computes the view “events” a page at a time, so that printing some or all of its rows never needs a table of every
 * event. Each page takes a scan of its own. These functions block. */
#pragma once

#include "analysis/table/order.h"

typedef struct _StrataEventPages StrataEventPages;

/* @headings is a table from strata_events_compute_listed(), which may have no rows, and @spec refers to its columns.
 * Both must last as long as the pages. */
StrataEventPages *strata_event_pages_new (StrataTable *headings, const StrataOrderSpec *spec);
/* The next rows, in a table with the same columns as the headings. The first page can be empty. */
StrataOrder *strata_event_pages_next (StrataEventPages *self);
gboolean strata_event_pages_has_more (const StrataEventPages *self);
void strata_event_pages_free (StrataEventPages *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataEventPages, strata_event_pages_free)
