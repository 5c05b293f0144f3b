/* One export: a table, a chart or a text, written to a file or made ready for the clipboard. */
#pragma once

#include "chart/chart.h"
#include "chart/image.h"
#include "output/sharing.h"
#include "output/table-writer.h"

typedef struct
{
  char *path;           /* NULL for the clipboard */
  gboolean must_be_new; /* the user was not asked about replacing it */
  GPtrArray *queries;   /* those of the window */

  /* A table, or with an image format the rows to chart. */
  const StrataTableFormat *table_format;
  StrataOrder *order;
  StrataTable *table; /* in place of an order: all its rows */
  GArray *columns;
  char *heading;

  /* A chart, or else the kind to make: of the order if there is one, and otherwise of the queries. */
  const StrataImageFormat *image_format;
  StrataChart *chart;
  const StrataChartKind *kind;
  const char *metric;
  StrataViewport viewport; /* owns its filters and search */

  /* The whole recording, from the queries, the metric and the filters above. */
  const StrataSharingFormat *sharing_format;
  char *remark; /* afterwards, what the format has to tell the user; or NULL */

  /* What to write if there is no format; afterwards, what to put on the clipboard. */
  GBytes *bytes;
} StrataExport;

void strata_export_free (StrataExport *self);
/* Blocks. Returns @export itself, or NULL with @error set. */
gpointer strata_export_run (gpointer export, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataExport, strata_export_free)
