/* The chart of the heap's size over time. */
#include "analysis/query/measured.h"
#include "chart/layout/chart-types.h"
#include "chart/scene/axis.h"
#include "chart/scene/legend.h"
#include "chart/timeline/heap-plot.h"

#include <glib/gi18n-lib.h>

#define AXIS_WIDTH 64

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  chart->kinds = STRATA_KIND_BIT (STRATA_KIND_HEAP);
  chart->data = strata_heap_plot_new (chart->query, cancellable, error);
  if (chart->data == NULL)
    return FALSE;
  if (strata_profile_find_events (strata_query_get_profile (chart->query), STRATA_KIND_HEAP) == NULL)
    chart->empty = g_strdup (_ ("The heap was not recorded."));
  else if (strata_heap_plot_is_empty (chart->data) && strata_query_lacks_frees (chart->query))
    chart->empty = g_strdup (_ ("The heap’s size was not recorded, because frees may have bypassed the recorder."));
  else if (strata_heap_plot_is_empty (chart->data))
    chart->empty = g_strdup (_ ("There are no heap blocks to show."));
  return TRUE;
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  return 420;
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  g_autoptr (StrataLegend) legend = strata_legend_new ();

  strata_legend_add (legend, strata_palette_get_category (scene->palette, STRATA_KIND_HEAP, STRATA_HEAP_FREED_BLOCK),
                     _ ("Bytes allocated and not yet released"));
  strata_legend_draw (legend, scene, &box, 1);
  strata_axis_draw_title (scene, &box, AXIS_WIDTH, _ ("Time since the start of the run"));
  strata_box_cut_left (&box, AXIS_WIDTH);
  strata_box_cut_top (&box, STRATA_LINE_HEIGHT);

  StrataBox ruler = strata_box_cut_bottom (&box, STRATA_RULER_HEIGHT);
  scene->plot = box;
  strata_axis_draw_time (scene, ruler, box);
  strata_heap_plot_draw (chart->data, scene, box, AXIS_WIDTH, G_MAXDOUBLE);
}

const StrataChartKind strata_heap_chart = {
  "heap", N_ ("Heap Size over Time"), prepare, get_height, draw, NULL, (GDestroyNotify) strata_heap_plot_free,
};
