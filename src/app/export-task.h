/* One export: a table, a chart or a text, written to a file or made ready for the clipboard. */
#pragma once

#include "chart/layout/chart.h"
#include "chart/scene/image.h"
#include "output/profile-export.h"
#include "output/report.h"

typedef struct
{
  char *path;           /* NULL for the clipboard */
  gboolean must_be_new; /* the user has not agreed to replace an existing file */
  GPtrArray *queries;   /* those of the window */

  /* The table to write. With an image format, these are the rows to draw as a chart. */
  const StrataTableFormat *table_format;
  StrataOrder *order;
  StrataTable *table; /* in place of an order: all its rows */
  GArray *columns;
  char *heading;

  /* The chart to draw. If it is NULL, one of this kind is made from the order, or from the queries if there is no
   * order. */
  const StrataImageFormat *image_format;
  StrataChart *chart;
  const StrataChartKind *kind;
  StrataLaneChoices *lanes; /* may be NULL */
  const char *metric;
  StrataViewport viewport; /* owns its filters and search */

  /* The format for the whole recording. It uses the queries, the metric and the filters above. */
  const StrataExportFormat *profile_format;
  char *remark; /* set by the export: a message for the user, or NULL */

  /* Without a format, the bytes to write. After the export, the bytes for the clipboard. */
  GBytes *bytes;
} StrataExport;

void strata_export_free (StrataExport *self);
/* Blocks. Returns @export itself, or NULL with @error set. */
gpointer strata_export_run (gpointer export, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataExport, strata_export_free)
