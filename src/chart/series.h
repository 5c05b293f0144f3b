/* The columns of a table that charts draw. */
#pragma once

#include "analysis/table/parts.h"
#include "chart/axis.h"
#include "chart/chart.h"

/* The columns that go with the one that is charted. */
typedef struct
{
  const StrataColumn *baseline; /* or NULL */
  const StrataColumn *delta;    /* set along with baseline */
  guint n_parts;                /* 0 unless it splits: thread time into states, or I/O time into kinds of call */
  StrataPart parts[STRATA_N_STATES + 1];
} StrataSeries;

/* Unless @chart has a table, gives it that of @view, compared with the first baseline if there is one. */
gboolean strata_chart_compute_table (StrataChart *chart, const StrataChartSource *source, const StrataView *view,
                                     GCancellable *cancellable, GError **error);
/* Gives @chart the column that @metric names, in any letter case, or with NULL the leading one. A @flavor other
 * than 0 overrides the one that was named. Sets the chart's empty text if there is nothing in that column. */
gboolean strata_chart_choose_column (StrataChart *chart, const char *metric, char flavor, GError **error);
/* The profile's metric that the id of a metric or of a column stands for, or NULL. */
const StrataMetric *strata_chart_find_metric (const StrataChart *chart, const char *id);
/* The title of the chart's column with its unit, if a scale does not show that. */
char *strata_chart_dup_axis_title (const StrataChart *chart, const char *title);

StrataSeries strata_series_find (const StrataChart *chart);
/* @fade is how far the colors go towards the background. */
void strata_series_fill_legend (const StrataSeries *self, const StrataPalette *palette, double fade,
                                StrataLegend *legend);
/* Splits @box from left to right among the row's parts. */
void strata_series_draw_parts (const StrataSeries *self, const StrataChart *chart, guint row, StrataScene *scene,
                               StrataBox box, double fade);
StrataColor strata_part_get_color (const StrataPart *part, const StrataPalette *palette);
/* "Reads: 120 (40%)" */
char *strata_part_describe (const StrataPart *part, const StrataChart *chart, guint row);
/* The row's name, and a line for each of its values. */
char *strata_series_describe (const StrataSeries *self, const StrataChart *chart, guint row);

/* 0 where there is no value. */
double strata_chart_get_value (const StrataChart *chart, const StrataColumn *column, guint row);
/* "3.40 s (66%)" */
char *strata_chart_format_cell (const StrataChart *chart, const StrataColumn *column, guint row);
