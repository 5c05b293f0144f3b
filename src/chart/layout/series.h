/* Chooses the table and the columns that a chart shows, and draws and describes their values. */
#pragma once

#include "analysis/table/parts.h"
#include "chart/layout/chart-types.h"
#include "chart/scene/legend.h"

/* The columns that are shown along with the chart's own column. */
typedef struct
{
  const StrataColumn *baseline; /* or NULL */
  const StrataColumn *delta;    /* the change from the baseline, or NULL */
  guint n_parts;                /* 0 unless the column splits: thread time into states, or I/O time into calls */
  StrataPart parts[STRATA_MAX_STATE_PARTS];
} StrataSeries;

/* If @chart has no table yet, computes that of @view, compared with the first baseline if there is one. */
gboolean strata_chart_compute_table (StrataChart *chart, const StrataChartSource *source, const StrataView *view,
                                     GCancellable *cancellable, GError **error);
/* Gives @chart the column that @metric names, in any letter case, or with NULL the leading one. A @flavor other
 * than 0 overrides the one that was named. Sets the chart's empty text if there is nothing in that column. */
gboolean strata_chart_choose_column (StrataChart *chart, const char *metric, StrataFlavor flavor, GError **error);
/* The profile's metric for @id, which names a metric or a column. NULL if there is none. */
const StrataMetric *strata_chart_find_metric (const StrataChart *chart, const char *id);
/* Returns @title, with the unit of the chart's column added if the labels of a scale do not show it. */
char *strata_chart_dup_axis_title (const StrataChart *chart, const char *title);

StrataSeries strata_series_find (const StrataChart *chart);
/* @fade is how far the colors go towards the background. */
void strata_series_fill_legend (const StrataSeries *self, const StrataPalette *palette, double fade,
                                StrataLegend *legend);
/* Splits @box from left to right among the row's parts. */
void strata_series_draw_parts (const StrataSeries *self, const StrataChart *chart, guint row, StrataScene *scene,
                               StrataBox box, double fade);
StrataColor strata_part_get_color (const StrataPart *part, const StrataPalette *palette);
/* Returns text such as "Reads: 120 (40%)". */
char *strata_part_describe (const StrataPart *part, const StrataChart *chart, guint row);
/* The row's name, and a line for each of its values. */
char *strata_series_describe (const StrataSeries *self, const StrataChart *chart, guint row);

/* Returns 0 if @column is NULL, or has no value in @row. */
double strata_chart_get_value (const StrataChart *chart, const StrataColumn *column, guint row);
/* Returns text such as "3.40 s (66%)". */
char *strata_chart_format_cell (const StrataChart *chart, const StrataColumn *column, guint row);
