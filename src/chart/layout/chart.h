/* Makes charts and lays them out as scenes, for the window and the command line alike. Making a chart does the work
 * that depends on the query; laying it out does the work that depends on size, zoom and theme. Both block, so call them
 * from a task. Any thread may use a chart. */
#pragma once

#include "chart/layout/chart-types.h"

StrataChart *strata_chart_new (const StrataChartKind *kind, const StrataChartSource *source, GCancellable *cancellable,
                               GError **error);
StrataChart *strata_chart_ref (StrataChart *self);
void strata_chart_unref (StrataChart *self);
/* Fails only if cancelled. */
StrataScene *strata_chart_lay_out (StrataChart *self, const StrataViewport *viewport, GCancellable *cancellable,
                                   GError **error);
/* Returns a few lines about @hit, or NULL if there is nothing to say. It is quick enough for the main thread. */
char *strata_chart_describe (const StrataChart *self, const StrataHit *hit);
/* The warnings that concern the chart, most severe first, as const StrataWarning. */
GPtrArray *strata_chart_list_warnings (const StrataChart *self);

/* A figure's width when the user names none, and the scale at which a PNG of it looks sharp. */
#define STRATA_FIGURE_WIDTH 1200
#define STRATA_FIGURE_SCALE 2

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataChart, strata_chart_unref)
