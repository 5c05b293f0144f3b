/* The chart of how many threads were in each state over time. The window shows it as a strip. */
#include "chart/scene/axis.h"
#include "chart/timeline/state-plot.h"

#include <glib/gi18n-lib.h>

#define AXIS_WIDTH 36
#define STRIP_HEIGHT 56

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  if (strata_profile_get_end (strata_query_get_profile (chart->query)) <= 0)
    chart->empty = g_strdup (_ ("Nothing was recorded over time."));
  return strata_chart_add_state_plot (chart, (StrataStatePlot **) &chart->data, cancellable, error);
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  return viewport->is_figure ? 380 : STRIP_HEIGHT;
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const StrataStatePlot *plot = chart->data;

  if (viewport->is_figure)
    {
      g_autoptr (StrataLegend) legend = strata_legend_new ();

      if (plot != NULL)
        strata_state_plot_fill_legend (plot, scene->palette, legend);
      strata_legend_draw (legend, scene, &box, 2);
      strata_axis_draw_title (scene, &box, AXIS_WIDTH, _ ("Time since the start of the run"));
      strata_scene_add_text (scene, strata_box_cut_top (&box, STRATA_LINE_HEIGHT),
                             plot == NULL                    ? _ ("No samples were recorded.")
                             : chart->samples->is_unfiltered ? _ (
                                   "Threads in each state, in whole processes: the filters cannot narrow their samples")
                                                             : _ ("Threads in each state"),
                             (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
      strata_box_cut_top (&box, 10);
      strata_box_cut_left (&box, AXIS_WIDTH);
    }

  StrataBox ruler = strata_box_cut_bottom (&box, STRATA_RULER_HEIGHT - (viewport->is_figure ? 0 : 4));
  scene->plot = box;
  if (plot == NULL)
    strata_scene_add_box (scene, box, scene->palette->shade);
  strata_axis_draw_time (scene, ruler, box);
  if (plot != NULL)
    strata_state_plot_draw (plot, scene, box, STRATA_NONE, viewport->is_figure ? AXIS_WIDTH : 0);
}

const StrataChartKind strata_states_chart = {
  "states", N_ ("Thread States"), prepare, get_height, draw, NULL, (GDestroyNotify) strata_state_plot_free,
};
