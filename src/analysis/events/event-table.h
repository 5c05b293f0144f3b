/* Tables of single events of one kind, by time. A row holds an id and a few numbers; its texts are made on demand. */
#pragma once

#include "analysis/table/view.h"

/* The events that a table of the view “events” lists; its keys are their ids. NULL for any other table. */
const StrataEvents *strata_table_get_listed_events (const StrataTable *table);
/* Whether STRATA_SETTING_EVENT_KIND admits @kind. */
gboolean strata_events_are_wanted (const StrataSettings *settings, StrataKind kind);
/* The events that the view lists for @query, or NULL. */
const StrataEvents *strata_events_choose (const StrataQuery *query);
/* The compute function of the view. */
StrataTable *strata_events_compute_all (const StrataViewRequest *request, GError **error);
/* The finished table of @view, but with rows only for @ids: StrataEventId of the events that strata_events_choose()
 * gives. Blocks. */
StrataTable *strata_events_compute_listed (const StrataView *view, StrataQuery *query, const GArray *ids,
                                           GError **error);
/* The field that decides what one of the view's columns shows; STRATA_N_FIELDS for a derived metric. */
StrataField strata_events_get_column_field (const StrataColumn *column);
