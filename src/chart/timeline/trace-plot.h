/* Draws, stacked over time, the functions that a database's threads were in. It stands in for the thread states, which
 * traces do not have. */
#pragma once

#include "analysis/query/query.h"
#include "chart/scene/legend.h"

typedef struct _StrataTracePlot StrataTracePlot;

/* Sets *@plot, unless the profile has no traces. Returns FALSE on an error. */
gboolean strata_trace_plot_new (StrataQuery *query, StrataRange time, StrataTracePlot **plot, GCancellable *cancellable,
                                GError **error);
void strata_trace_plot_free (StrataTracePlot *self);
/* Adds the functions that it draws to @legend. */
void strata_trace_plot_draw (const StrataTracePlot *self, StrataScene *scene, StrataBox box, StrataLegend *legend,
                             GCancellable *cancellable);
