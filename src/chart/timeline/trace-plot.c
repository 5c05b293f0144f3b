#include "chart/timeline/trace-plot.h"

#include "chart/timeline/lane-arrangement.h"
#include "chart/timeline/track-painter.h"

/* Traces are read on demand, and a database can have thousands. The plot is too low to show more than this many. */
#define MOST_THREADS 64

struct _StrataTracePlot
{
  StrataLanes *lanes;
  StrataBinCache *cache;
};

gboolean
strata_trace_plot_new (StrataQuery *query, StrataRange time, StrataTracePlot **plot, GCancellable *cancellable,
                       GError **error)
{
  if (strata_profile_find_events (strata_query_get_profile (query), STRATA_KIND_TRACE) == NULL)
    return TRUE;

  StrataLanes *lanes = strata_lanes_new (query, cancellable, error);

  if (lanes == NULL)
    return FALSE;
  strata_lanes_join (lanes, MOST_THREADS);
  *plot = g_new (StrataTracePlot, 1);
  **plot = (StrataTracePlot){ lanes, strata_bin_cache_new (lanes, time) };
  return TRUE;
}

void
strata_trace_plot_free (StrataTracePlot *self)
{
  strata_bin_cache_free (self->cache);
  strata_lanes_free (self->lanes);
  g_free (self);
}

void
strata_trace_plot_draw (const StrataTracePlot *self, StrataScene *scene, StrataBox box, StrataLegend *legend,
                        GCancellable *cancellable)
{
  g_autoptr (StrataBins) bins =
      strata_bins_compute (self->lanes, self->cache, 0, 1, 1, scene->time, box.width, cancellable);

  if (bins == NULL)
    return;

  g_autoptr (StrataTrackPainter) painter = strata_track_painter_new (scene, self->lanes, bins, NULL);

  strata_track_painter_draw (painter, STRATA_TRACK (0, STRATA_KIND_TRACE, FALSE), box,
                             MAX (strata_lanes_get (self->lanes, 0)->capacity, 1));
  strata_track_painter_list_functions (painter, legend);
}
