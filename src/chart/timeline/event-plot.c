#include "chart/timeline/event-plot.h"

#include "chart/timeline/lane-arrangement.h"
#include "chart/timeline/track-painter.h"

#include <glib/gi18n.h>

/* Traces are read on demand, and a database can have thousands. The plot is too low to show more than this many. */
#define MOST_THREADS 64
/* In pixels. Narrower bins would hold too few samples to show a trend. */
#define SAMPLED_BIN_WIDTH 4

typedef struct
{
  StrataKind kind;
  const char *caption;
} Source;

/* The first that the profile has is drawn. */
static const Source sources[] = {
  { STRATA_KIND_TRACE, N_ ("Share of the threads in each function") },
  { STRATA_KIND_CLOCK, N_ ("Sampled time of all threads, relative to the busiest moment") },
  { STRATA_KIND_COUNTER, N_ ("Samples of all threads, relative to the busiest moment") },
};

struct _StrataEventPlot
{
  const Source *source;
  StrataLanes *lanes;
  StrataBinCache *cache;
};

gboolean
strata_event_plot_new (StrataQuery *query, StrataRange time, StrataEventPlot **plot, GCancellable *cancellable,
                       GError **error)
{
  const Source *source = sources;

  while (strata_profile_find_events (strata_query_get_profile (query), source->kind) == NULL)
    if (++source == sources + G_N_ELEMENTS (sources))
      return TRUE;

  StrataLanes *lanes = strata_lanes_new (query, cancellable, error);

  if (lanes == NULL)
    return FALSE;
  strata_lanes_join (lanes, source->kind == STRATA_KIND_TRACE ? MOST_THREADS : lanes->lanes->len + 1);
  *plot = g_new (StrataEventPlot, 1);
  **plot = (StrataEventPlot){ source, lanes, strata_bin_cache_new (lanes, time) };
  return TRUE;
}

void
strata_event_plot_free (StrataEventPlot *self)
{
  strata_bin_cache_free (self->cache);
  strata_lanes_free (self->lanes);
  g_free (self);
}

const char *
strata_event_plot_get_caption (const StrataEventPlot *self)
{
  return _ (self->source->caption);
}

gboolean
strata_event_plot_has_functions (const StrataEventPlot *self)
{
  return (self->lanes->function_kinds & STRATA_KIND_BIT (self->source->kind)) != 0;
}

void
strata_event_plot_fill_legend (const StrataEventPlot *self, const StrataPalette *palette, StrataLegend *legend)
{
  for (guint i = 0;
       self->source->kind == STRATA_KIND_CLOCK && !strata_event_plot_has_functions (self) && i < STRATA_N_ACTIVITIES;
       i++)
    if (self->lanes->categories[STRATA_KIND_CLOCK] >> i & 1)
      strata_legend_add (legend, strata_palette_get_category (palette, STRATA_KIND_CLOCK, i),
                         _ (strata_activities[i].title));
}

void
strata_event_plot_draw (const StrataEventPlot *self, StrataScene *scene, StrataBox box, StrataLegend *legend,
                        GCancellable *cancellable)
{
  gboolean is_trace = self->source->kind == STRATA_KIND_TRACE;
  g_autoptr (StrataBins) bins = strata_bins_compute (self->lanes, self->cache, 0, 1, 1, scene->time,
                                                     box.width / (is_trace ? 1 : SAMPLED_BIN_WIDTH), cancellable);

  if (bins == NULL)
    return;

  g_autoptr (StrataTrackPainter) painter = strata_track_painter_new (scene, self->lanes, bins, NULL);

  if (is_trace)
    strata_track_painter_draw (painter, STRATA_TRACK (0, STRATA_KIND_TRACE, FALSE), box,
                               MAX (strata_lanes_get (self->lanes, 0)->capacity, 1));
  else
    strata_track_painter_draw_to_fit (painter, STRATA_TRACK (0, self->source->kind, FALSE), box);
  strata_track_painter_list_functions (painter, legend);
}
