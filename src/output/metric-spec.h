/* Metrics as users name them: a column's id ("i.totalcpu"), a metric's id ("totalcpu"), or gprofng's flavours and
 * visibilities ("ei.%totalcpu"). Letter case does not matter. */
#pragma once

#include "output/report.h"

/* The StrataShownColumn for a list joined by ":" or ",", after the table's attributes. */
GArray *strata_metric_spec_parse (const StrataTable *table, const char *spec, GError **error);
/* The first column that one item stands for. */
const StrataColumn *strata_metric_spec_find (const StrataTable *table, const char *item, GError **error);
/* Sets @order to sort by "name" or a metric. A leading "-" reverses: names rise by default, and metrics fall. */
gboolean strata_metric_spec_sort (const StrataTable *table, const char *item, StrataOrderSpec *order, GError **error);
