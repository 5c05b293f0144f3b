/* Draws the events of all threads together over time. It stands in for the thread states where a profile has none: with
 * the functions of a database's traces, or else with how densely ticks or counts fall. */
#pragma once

#include "analysis/query/query.h"
#include "chart/scene/legend.h"

typedef struct _StrataEventPlot StrataEventPlot;

/* Sets *@plot, unless the profile has no such events. Returns FALSE on an error. */
gboolean strata_event_plot_new (StrataQuery *query, StrataRange time, StrataEventPlot **plot, GCancellable *cancellable,
                                GError **error);
void strata_event_plot_free (StrataEventPlot *self);
/* What the height stands for, translated. */
const char *strata_event_plot_get_caption (const StrataEventPlot *self);
/* Whether its colors are those of functions, which are known only once it is drawn. */
gboolean strata_event_plot_has_functions (const StrataEventPlot *self);
/* Adds the other colors to @legend. */
void strata_event_plot_fill_legend (const StrataEventPlot *self, const StrataPalette *palette, StrataLegend *legend);
/* Adds the functions that it draws to @legend. */
void strata_event_plot_draw (const StrataEventPlot *self, StrataScene *scene, StrataBox box, StrataLegend *legend,
                             GCancellable *cancellable);
