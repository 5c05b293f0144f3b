/* A drop-down of the metrics that a chart or a table could show. Emits "changed" when the user picks one. */
#pragma once

#include "chart/layout/chart.h"

#include <adwaita.h>

G_DECLARE_FINAL_TYPE (StrataMetricChooser, strata_metric_chooser, STRATA, METRIC_CHOOSER, AdwBin)

StrataMetricChooser *strata_metric_chooser_new (void);
/* The id of the metric that the user picked; NULL until then. */
const char *strata_metric_chooser_get_metric (StrataMetricChooser *self);
/* Lists the metrics of @table, and selects the one with the id @shown, which may be NULL. */
void strata_metric_chooser_set_table (StrataMetricChooser *self, const StrataTable *table, const char *shown);
/* The same for the table and the column of @chart, which may be NULL. */
void strata_metric_chooser_set_chart (StrataMetricChooser *self, const StrataChart *chart);
