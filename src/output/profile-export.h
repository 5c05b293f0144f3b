/* Exports a whole profile, as far as the filter keeps it, for other people and other tools. The window and the command
 * line both use it. Writing blocks. */
#pragma once

#include "analysis/query/query.h"
#include "output/pending-folder.h"

#include <stdio.h>

typedef struct
{
  StrataQuery *const *queries; /* the baselines, and last the run to export */
  guint n_queries;
  const char *metric;  /* the id of a metric or a column; NULL for the leading one */
  const char *filters; /* describes the active filters; NULL prints the query's expression and range */
  GCancellable *cancellable;
  char **remark; /* may be NULL; gets a sentence for the user about what the file cannot say itself */
} StrataProfileExport;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  const char *extension;
  gboolean (*write) (const StrataProfileExport *request, FILE *stream, GError **error);
  gboolean needs_times; /* there is nothing to write if no event has a time */
  gboolean compares;    /* it shows the baselines too */
  /* Set instead of write if the export is a new folder, whose name must have the extension. */
  gboolean (*write_folder) (const StrataProfileExport *request, StrataPendingFolder *folder, GError **error);
  /* May be NULL. Refuses a profile that the format cannot hold. Quick enough for the main thread. */
  gboolean (*check) (const StrataProfile *profile, GError **error);
} StrataExportFormat;

gboolean strata_export_format_has_data (const StrataExportFormat *self, const StrataProfile *profile);
/* Writes to @path with the same care as strata_save() or strata_save_folder(). */
gboolean strata_profile_export_save (const StrataProfileExport *self, const StrataExportFormat *format,
                                     const char *path, GError **error);
/* All the warnings about the run to export, most severe first, as const StrataWarning. */
GPtrArray *strata_profile_export_list_warnings (const StrataProfileExport *self);

static inline StrataQuery *
strata_profile_export_get_query (const StrataProfileExport *self)
{
  g_assert (self->n_queries > 0);
  return self->queries[self->n_queries - 1];
}
