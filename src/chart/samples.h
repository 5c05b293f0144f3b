/* The samples' states, stacked over time. The height of a state is the average number of threads in it. */
#pragma once

#include "chart/axis.h"
#include "chart/chart.h"

typedef struct _StrataSampleStack StrataSampleStack;

/* Sets @stack and the chart's samples, unless the profile has none. Returns FALSE if that fails. */
gboolean strata_chart_add_samples (StrataChart *chart, StrataSampleStack **stack, GCancellable *cancellable,
                                   GError **error);
void strata_sample_stack_free (StrataSampleStack *self);
void strata_sample_stack_fill_legend (const StrataSampleStack *self, const StrataPalette *palette,
                                      StrataLegend *legend);
/* One process, or the sum of all with STRATA_NONE. With an @axis_width there is a scale left of @box. */
void strata_sample_stack_draw (const StrataSampleStack *self, StrataScene *scene, StrataBox box, guint32 process,
                               double axis_width);

/* The sample that STRATA_HIT_SAMPLES means at @time, or STRATA_NONE. Among all processes it is the busiest. */
guint32 strata_sample_pick (const StrataSampleStates *states, guint32 process, gint64 time);
/* A few lines: its name, its times and its states. */
char *strata_sample_summarize (const StrataSampleStates *states, guint32 sample);
