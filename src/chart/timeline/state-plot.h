/* Draws the thread states of a profile's periodic samples, stacked over time. The height of a state is the average
 * number of threads in it. */
#pragma once

#include "chart/layout/chart-types.h"
#include "chart/scene/legend.h"

typedef struct _StrataStatePlot StrataStatePlot;

/* Sets *@plot and chart->samples, unless the profile has no samples. Returns FALSE on an error. */
gboolean strata_chart_add_state_plot (StrataChart *chart, StrataStatePlot **plot, GCancellable *cancellable,
                                      GError **error);
/* The same for a baseline, whose samples cannot be pointed at. It shares its scale with @own, which may be NULL. */
gboolean strata_state_plot_new_baseline (StrataQuery *query, StrataStatePlot *own, StrataStatePlot **plot,
                                         GCancellable *cancellable, GError **error);
void strata_state_plot_free (StrataStatePlot *self);
/* A bit for the StrataActivity of each state that it draws. */
guint32 strata_state_plot_list_activities (const StrataStatePlot *self);
gboolean strata_state_plot_has_leftover (const StrataStatePlot *self);
void strata_state_plot_fill_legend (const StrataStatePlot *self, const StrataPalette *palette, StrataLegend *legend);
/* Draws one process, or the sum of all if @process is STRATA_NONE. If @axis_width is not 0, a scale goes left of
 * @box. */
void strata_state_plot_draw (const StrataStatePlot *self, StrataScene *scene, StrataBox box, guint32 process,
                             double axis_width);

/* The sample that a STRATA_HIT_SAMPLES refers to at @time, or STRATA_NONE. If @process is STRATA_NONE, it is the
 * busiest sample of any process. */
guint32 strata_sample_pick (const StrataSampleStates *states, guint32 process, gint64 time);
/* Returns a few lines with the sample's name, times and states. */
char *strata_sample_summarize (const StrataSampleStates *states, guint32 sample);
