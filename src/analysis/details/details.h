/* The details of one selection: a row, an event, a sample or a stretch of time. Each detail is a titled table. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  const char *id;    /* "metrics", "requests", "sizes", "latencies", "descriptors", "files", "stacks", "event" … */
  const char *title; /* translated */
  StrataTable *table;
  /* Whether to show it as a histogram, with a bar for each row in the table's own order, or as a list of names and
   * values. The values are those of the table's sort column, or else of its first column. */
  gboolean is_histogram;
  guint limit;   /* rows worth showing, in the table's default order; 0 for all */
  char *caption; /* a sentence to show above the rows; may be NULL */
} StrataDetail;

/* Each of these blocks, and returns an array of StrataDetail. A row that has a filter can be offered as one. */

/* The details of all the events that @query keeps. */
GPtrArray *strata_details_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
/* A row's stack and own values, then the details of its events. */
GPtrArray *strata_details_for_row (StrataTable *table, guint row, GCancellable *cancellable, GError **error);
/* An event's stack, its wait and its fields. */
GPtrArray *strata_details_for_event (StrataQuery *query, const StrataEvents *events, StrataEventId event,
                                     GCancellable *cancellable, GError **error);
/* A sample's times, states and process statistics. */
GPtrArray *strata_details_for_sample (StrataQuery *query, guint32 sample, GCancellable *cancellable, GError **error);
