/* Everything about one selection: a row, an event, a sample or a stretch of time. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  const char *id;    /* "metrics", "requests", "sizes", "latencies", "descriptors", "files", "stacks", "event" … */
  const char *title; /* translated */
  StrataTable *table;
  /* How to show it. A list: each row's name, with the value of the table's sort column, or else of its first. A
   * histogram: a bar for each row, in the table's own order, from that same column. */
  gboolean is_histogram;
  guint limit; /* rows worth showing, in the table's default order; 0 for all */
  StrataSubject subject; /* what it breaks the events down by, if a selected row can be one of those */
} StrataDetail;

/* Each returns StrataDetail items, and blocks. Rows that have a filter can be offered as filters. */

/* Of the events that @query keeps: narrow it by a row's filter first. */
GPtrArray *strata_details_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
/* A row's own values and stack, then the details of its events. */
GPtrArray *strata_details_for_row (StrataTable *table, guint row, GCancellable *cancellable, GError **error);
/* An event's fields and stack. */
GPtrArray *strata_details_for_event (StrataQuery *query, const StrataEvents *events, StrataEventId event);
/* A sample's times, states and process statistics. */
GPtrArray *strata_details_for_sample (StrataQuery *query, guint32 sample, GCancellable *cancellable, GError **error);
