/* The chart of how many threads were in each state over time. The window shows it as a strip. */
#include "chart/scene/axis.h"
#include "chart/timeline/event-plot.h"
#include "chart/timeline/state-plot.h"

#include <glib/gi18n-lib.h>

#define AXIS_WIDTH 36
#define STRIP_HEIGHT 56

/* At most one of the two is set. */
typedef struct
{
  StrataStatePlot *states;
  StrataEventPlot *events;
} Plots;

static void
plots_free (gpointer data)
{
  Plots *self = data;

  g_clear_pointer (&self->states, strata_state_plot_free);
  g_clear_pointer (&self->events, strata_event_plot_free);
  g_free (self);
}

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  Plots *self = chart->data = g_new0 (Plots, 1);

  if (strata_profile_get_end (strata_query_get_profile (chart->query)) <= 0)
    chart->empty = g_strdup (_ ("Nothing was recorded over time."));
  return strata_chart_add_state_plot (chart, &self->states, cancellable, error)
         && (self->states != NULL
             || strata_event_plot_new (chart->query, chart->time, &self->events, cancellable, error));
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  return viewport->is_figure ? 380 : STRIP_HEIGHT;
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const Plots *self = chart->data;
  const StrataStatePlot *plot = self->states;
  g_autoptr (StrataLegend) functions = strata_legend_new ();
  StrataBox function_lines = strata_box_cut_bottom (
      &box, self->events != NULL && strata_event_plot_has_functions (self->events) && viewport->is_figure
                ? 2.5 * STRATA_LINE_HEIGHT
                : 0);

  if (viewport->is_figure)
    {
      g_autoptr (StrataLegend) legend = strata_legend_new ();

      if (plot != NULL)
        strata_state_plot_fill_legend (plot, scene->palette, legend);
      if (self->events != NULL)
        strata_event_plot_fill_legend (self->events, scene->palette, legend);
      strata_legend_draw (legend, scene, &box, 2);
      strata_axis_draw_title (scene, &box, AXIS_WIDTH, _ ("Time since the start of the run"));
      strata_scene_add_text (scene, strata_box_cut_top (&box, STRATA_LINE_HEIGHT),
                             self->events != NULL            ? strata_event_plot_get_caption (self->events)
                             : plot == NULL                  ? _ ("No samples were recorded.")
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
  if (self->events != NULL)
    strata_event_plot_draw (self->events, scene, box, functions, cancellable);
  if (viewport->is_figure)
    strata_legend_draw (functions, scene, &function_lines, 2);
}

const StrataChartKind strata_states_chart = {
  "states", N_ ("Thread States"), prepare, get_height, draw, NULL, plots_free,
};
