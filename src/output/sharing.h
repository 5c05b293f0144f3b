/* A whole recording, as far as the filter keeps it, in a form for other people and other tools. Each format is one
 * file and one row of a table, and serves the window and the command line alike. Writing blocks. */
#pragma once

#include "analysis/query/query.h"

#include <stdio.h>

typedef struct
{
  StrataQuery *const *queries; /* the baselines and then, last, the run in question */
  guint n_queries;
  const char *metric;  /* the id of a metric or a column; NULL for the leading one */
  const char *filters; /* words for the active filters; NULL prints the query's expression and range */
  GCancellable *cancellable;
  char **remark; /* may be NULL; gets a sentence for the user about what the file cannot say itself */
} StrataSharing;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  const char *extension;
  gboolean (*write) (const StrataSharing *sharing, FILE *stream, GError **error);
  gboolean needs_times; /* there is nothing to write if no event has a time */
  gboolean compares;    /* it shows the baselines too */
} StrataSharingFormat;

extern const StrataSharingFormat strata_html_format, strata_folded_format, strata_trace_event_format,
    strata_events_csv_format;
/* NULL-terminated. */
extern const StrataSharingFormat *const strata_sharing_formats[];

/* Ignores letter case. The error lists the formats there are. */
const StrataSharingFormat *strata_sharing_format_find (const char *id, GError **error);
gboolean strata_sharing_format_has_data (const StrataSharingFormat *self, const StrataProfile *profile);
/* As strata_save() does. */
gboolean strata_sharing_save (const StrataSharing *self, const StrataSharingFormat *format, const char *path,
                              GError **error);
/* All that a reader must know of the run in question, gravest first: const StrataWarning. */
GPtrArray *strata_sharing_list_warnings (const StrataSharing *self);

static inline StrataQuery *
strata_sharing_get_query (const StrataSharing *self)
{
  return self->queries[self->n_queries - 1];
}

/* For the formats. */

/* Appends the names of a stack's functions, outermost first and joined by semicolons. */
void strata_append_folded_stack (GString *text, StrataQuery *query, guint32 stack);
