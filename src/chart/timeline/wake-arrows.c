#include "chart/timeline/wake-arrows.h"

#include "base/sort.h"

#include <math.h>

#define LINE_WIDTH 2
/* Narrower steps are left out, or their arrows would hide the lanes. */
#define NARROWEST_STEP 4
#define NARROWEST_STEP_WITH_HEAD 10

const StrataCriticalPath *
strata_lanes_get_path (const StrataLanes *lanes)
{
  if (!strata_profile_has_wakers (strata_query_get_profile (lanes->query)))
    return NULL;
  if (strata_settings_get (strata_query_get_settings (lanes->query), STRATA_SETTING_MARK_PATH))
    return strata_query_get_critical_path (lanes->query);
  return strata_query_get_tested_path (lanes->query);
}

/* NAN if the thread has no lane. */
static double
find_middle (const StrataLanes *lanes, const double *middles, guint32 thread)
{
  if (lanes->field != STRATA_FIELD_THREAD || lanes->lane_of[thread] == STRATA_NONE)
    return NAN;
  return round (middles[lanes->lane_of[thread]]);
}

/* @head is half the width of the arrowhead. */
static void
draw_arrow (StrataScene *scene, double x, double from, double to, double width, double head, StrataColor color)
{
  double length = fabs (to - from), tip = fmin (1.6 * head, length);

  if (!(length >= 1) || x < scene->plot.x || x > scene->plot.x + scene->plot.width)
    return;
  x = round (x - width / 2) + width / 2;
  strata_scene_add_box (scene, (StrataBox){ x - width / 2, to > from ? from : to + tip, width, length - tip }, color);
  strata_scene_add_arrowhead (scene, (StrataBox){ x - head, to > from ? to - tip : to, 2 * head, tip }, to > from,
                              color);
}

static void
draw_path (StrataScene *scene, const StrataLanes *lanes, const double *middles, const StrataCriticalPath *path)
{
  const StrataProfile *profile = strata_query_get_profile (lanes->query);
  /* Only the steps of a single run are in time order. */
  gsize first =
      path->n_steps > 0 && profile->runs->len == 1
          ? strata_count_at_most (&path->steps->time.end, path->n_steps, sizeof *path->steps, scene->time.start)
          : 0;
  double shortest = NARROWEST_STEP * (double) (scene->time.end - scene->time.start) / scene->plot.width;
  double last_x = NAN, last_y = NAN;

  for (const StrataPathStep *step = path->steps + first; step < path->steps + path->n_steps; step++)
    {
      if (step->time.start >= scene->time.end && profile->runs->len == 1)
        break;
      if ((double) (step->time.end - step->time.start) < shortest)
        continue;

      double y = find_middle (lanes, middles, step->thread);
      StrataBox line = strata_scene_place_range (
          scene, (StrataBox){ scene->plot.x, y - LINE_WIDTH / 2.0, scene->plot.width, LINE_WIDTH }, step->time, 0);
      if (isnan (y) || line.width == 0)
        continue;
      strata_scene_add_box (scene, line, scene->palette->text);
      if (fabs (line.x - last_x) < NARROWEST_STEP)
        draw_arrow (scene, line.x, last_y, y, 1, line.width >= NARROWEST_STEP_WITH_HEAD ? 3.5 : 0,
                    scene->palette->text);
      last_x = line.x + line.width;
      last_y = y;
    }
}

void
strata_wake_arrows_draw (StrataScene *scene, const StrataLanes *lanes, const double *middles, const StrataWait *wait)
{
  const StrataCriticalPath *path = strata_lanes_get_path (lanes);

  if (path != NULL)
    draw_path (scene, lanes, middles, path);
  if (wait == NULL || wait->waker == STRATA_NONE)
    return;

  double x = strata_scene_time_to_x (scene, wait->woken);
  double from = find_middle (lanes, middles, wait->waker), to = find_middle (lanes, middles, wait->thread);
  /* A rim sets it off from the states that it crosses. */
  draw_arrow (scene, x, from, to, 2 * LINE_WIDTH, 7, scene->palette->background);
  draw_arrow (scene, x, from, to, LINE_WIDTH, 5, scene->palette->accent);
}
