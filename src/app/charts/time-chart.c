#include "app/charts/time-chart.h"

#include "chart/timeline/state-plot.h"

StrataRange
strata_time_chart_get_range (const StrataScene *scene, double x1, double x2)
{
  gint64 start = strata_scene_x_to_time (scene, MIN (x1, x2)), end = strata_scene_x_to_time (scene, MAX (x1, x2));

  return (StrataRange){ CLAMP (start, scene->time.start, scene->time.end),
                        CLAMP (end, scene->time.start, scene->time.end) };
}

void
strata_time_chart_draw_range (GtkSnapshot *snapshot, const StrataScene *scene, StrataRange range, double opacity)
{
  StrataBox box = strata_scene_place_range (scene, scene->plot, range, 1);

  strata_draw_box (snapshot, box, strata_color_with_alpha (scene->palette->accent, opacity));
  if (range.start >= scene->time.start)
    strata_draw_box (snapshot, strata_box_cut_left (&box, 1), scene->palette->accent);
  if (range.end <= scene->time.end)
    strata_draw_box (snapshot, strata_box_cut_right (&box, 1), scene->palette->accent);
}

static StrataProfile *
get_profile (StrataChartView *view)
{
  return strata_query_get_profile (strata_chart_view_get_chart (view)->query);
}

guint32
strata_time_chart_pick_sample (StrataChartView *view, const StrataHit *hit, double x)
{
  if (hit == NULL || hit->type != STRATA_HIT_SAMPLES)
    return STRATA_NONE;
  return strata_sample_pick (strata_chart_view_get_chart (view)->samples, hit->index,
                             strata_scene_x_to_time (strata_chart_view_get_scene (view), x));
}

void
strata_time_chart_describe_sample (StrataChartView *view, guint32 sample)
{
  g_autofree char *text =
      sample != STRATA_NONE ? strata_sample_summarize (strata_chart_view_get_chart (view)->samples, sample) : NULL;

  strata_chart_view_set_hover_text (view, text);
}

void
strata_time_chart_select_sample (StrataChartView *view, guint32 sample)
{
  strata_view_state_select (strata_chart_view_get_state (view),
                            sample != STRATA_NONE ? strata_selection_new_sample (get_profile (view), sample) : NULL);
}

void
strata_time_chart_step_sample (StrataChartView *view, gboolean forward)
{
  const StrataProfile *profile = get_profile (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  guint32 from = selection != NULL ? selection->sample : STRATA_NONE;
  guint32 to = from == STRATA_NONE ? 0 : forward ? from + 1 : from - 1;

  if (to < profile->samples->len
      && (from == STRATA_NONE
          || strata_profile_get_sample (profile, to)->process == strata_profile_get_sample (profile, from)->process))
    strata_time_chart_select_sample (view, to);
}
