#include "scenes.h"

StrataQuery *
test_query_with (StrataProfile *profile, StrataSetting setting, const char *value)
{
  g_autoptr (StrataSettings) plain = strata_settings_new ();
  g_autoptr (StrataSettings) settings = strata_settings_with (plain, setting, (const char *[]){ value, NULL }, NULL);

  g_assert_nonnull (settings);
  return strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);
}

StrataChart *
test_chart_new (const StrataChartKind *kind, StrataQuery *query, const char *metric)
{
  g_autoptr (GError) error = NULL;
  StrataChart *chart = strata_chart_new (kind, &(StrataChartSource){ &query, 1, metric }, NULL, &error);

  g_assert_no_error (error);
  return chart;
}

StrataScene *
test_lay_out (StrataChart *chart, StrataViewport viewport)
{
  g_autoptr (GError) error = NULL;
  StrataScene *scene = strata_chart_lay_out (chart, &viewport, NULL, &error);

  g_assert_no_error (error);
  return scene;
}

double
test_scene_get_cover (const StrataScene *scene, StrataBox box, StrataColor color)
{
  double area = 0;

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const StrataShape *shape = &g_array_index (scene->shapes, StrataShape, i);
      StrataBox common = strata_box_intersect (box, (StrataBox){ shape->x, shape->y, shape->width, shape->height });

      if (shape->type <= STRATA_SHAPE_ROUNDED && shape->color == color)
        area += common.width * common.height;
    }
  return area / (box.width * box.height);
}

gboolean
test_scene_has_text (const StrataScene *scene, const char *text)
{
  for (guint i = 0; i < scene->shapes->len; i++)
    if (g_strcmp0 (g_array_index (scene->shapes, StrataShape, i).text, text) == 0)
      return TRUE;
  return FALSE;
}

StrataBox
test_scene_get_hit (const StrataScene *scene, StrataHitType type, guint32 index)
{
  const StrataHit *hit = strata_scene_find_hit (scene, type, index);

  g_assert (hit != NULL);
  return hit->box;
}

StrataBox
test_scene_get_row (const StrataScene *scene, const StrataChart *chart, const char *name)
{
  return test_scene_get_hit (scene, STRATA_HIT_ROW, strata_table_find_row (chart->table, name));
}
