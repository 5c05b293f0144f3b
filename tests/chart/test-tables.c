#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "chart/scene/svg.h"
#include "scenes.h"

#define STACKS "main;walk;walk 30\nmain;walk 10\nmain;sort;compare 50\nmain 10\n"
/* The graph is 1000 pixels wide. */
#define SCREEN 1024, 400

static StrataChart *
chart_stacks (const StrataChartKind *kind, const char *stacks, const char *invert)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks (stacks);
  g_autoptr (StrataQuery) query = test_query_with (profile, STRATA_SETTING_INVERT, invert);

  return test_chart_new (kind, query, "totalcpu");
}

static void
test_frames_are_as_wide_as_their_share (void)
{
  g_autoptr (StrataChart) chart = chart_stacks (&strata_flame_chart, STACKS, "off");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN });
  StrataBox outer = test_scene_get_row (scene, chart, "main"), sort = test_scene_get_row (scene, chart, "sort");
  StrataBox walk = test_scene_get_row (scene, chart, "walk");
  const StrataHit *inner = strata_scene_pick (scene, walk.x + 1, walk.y + walk.height + 1);

  g_assert_cmpfloat_with_epsilon (outer.width, 1000, 0.01);
  g_assert_cmpfloat_with_epsilon (sort.width, 500, 0.01);
  g_assert_cmpfloat_with_epsilon (walk.x, outer.x + 500, 0.01);
  g_assert_cmpfloat_with_epsilon (walk.y, outer.y + outer.height, 0.01);
  g_assert (inner != NULL);
  g_assert_cmpfloat_with_epsilon (inner->box.width, 300, 0.01);
}

static void
test_zoom_fills_the_width (void)
{
  g_autoptr (StrataChart) chart = chart_stacks (&strata_flame_chart, STACKS, "off");
  guint walk = strata_table_find_row (chart->table, "walk");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN, .zoomed_row = walk + 1 });

  g_assert_cmpfloat_with_epsilon (test_scene_get_row (scene, chart, "walk").width, 1000, 0.01);
  g_assert_true (test_scene_has_text (scene, "main"));
  g_assert_false (test_scene_has_text (scene, "sort"));
}

static void
test_search_counts_a_stack_once (void)
{
  for (int inverted = 0; inverted < 2; inverted++)
    {
      g_autoptr (StrataChart) chart = chart_stacks (&strata_flame_chart, STACKS, inverted ? "on" : "off");
      g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN, .search = "WAL" });

      g_assert_cmpstr (scene->summary, ==, "40% matches “WAL”");
    }
}

static void
test_inverted_starts_from_own_costs (void)
{
  g_autoptr (StrataChart) chart = chart_stacks (&strata_flame_chart, STACKS, "on");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN });
  StrataBox own = test_scene_get_row (scene, chart, "main"), compare = test_scene_get_row (scene, chart, "compare");

  g_assert_cmpfloat_with_epsilon (own.width, 100, 0.01);
  g_assert_cmpfloat_with_epsilon (compare.width, 500, 0.01);
  g_assert_cmpfloat (own.y, ==, compare.y);
}

static void
test_difference_shows_what_came_and_went (void)
{
  g_autoptr (StrataProfile) before = test_profile_from_stacks ("main;old 30\nmain;same 20\n");
  g_autoptr (StrataProfile) after = test_profile_from_stacks ("main;same 20\nmain;new 30\n");
  g_autoptr (StrataQuery) baseline = test_query_with (before, STRATA_SETTING_COMPARE, "ratio");
  g_autoptr (StrataQuery) query = test_query_with (after, STRATA_SETTING_COMPARE, "ratio");
  StrataChartSource source = { (StrataQuery *[]){ baseline, query }, 2, "totalcpu" };
  g_autoptr (StrataChart) chart = strata_chart_new (&strata_flame_chart, &source, NULL, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN });

  g_assert_cmpfloat (test_scene_get_cover (scene, test_scene_get_row (scene, chart, "old"), scene->palette->less), >,
                     0.9);
  g_assert_cmpfloat (test_scene_get_cover (scene, test_scene_get_row (scene, chart, "new"), scene->palette->more), >,
                     0.9);
  g_assert_cmpfloat_with_epsilon (test_scene_get_row (scene, chart, "same").width, 400, 0.01);
}

static void
test_wall_time_splits_by_state (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  guint32 stack = test_profile_add_stack (profile, "main");
  const TestEvent spans[] = {
    TEST_EVENT (F (TIME) = MS, F (DURATION) = MS, F (STACK) = stack, F (CATEGORY) = STRATA_ACTIVITY_USER),
    TEST_EVENT (F (TIME) = 4 * MS, F (DURATION) = 3 * MS, F (STACK) = stack, F (CATEGORY) = STRATA_ACTIVITY_LOCK_MUTEX),
  };

  test_profile_add_events (profile, STRATA_KIND_CLOCK, spans, 2);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = test_chart_new (&strata_flame_chart, query, "total");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN });
  const StrataHit *hit = strata_scene_find_hit (scene, STRATA_HIT_ROW, 0);
  g_autofree char *text = strata_chart_describe (chart, hit);

  g_assert_true (test_scene_has_text (scene, "User Lock"));
  g_assert_cmpstr (text, ==, "main\nThread Time: 4.00 ms (100%)\nUser CPU: 1.00 ms\nUser Lock: 3.00 ms");
}

static void
test_deep_stack_searches_and_exports (void)
{
  g_autoptr (GString) stack = g_string_new (NULL);

  for (guint i = 0; i < 30000; i++)
    g_string_append (stack, "walk;");
  g_string_append (stack, "leaf 10\nidle 30\n");

  g_autoptr (StrataChart) chart = chart_stacks (&strata_flame_chart, stack->str, "off");
  g_autoptr (StrataScene) bottom = test_lay_out (chart, (StrataViewport){ SCREEN, .scroll = 1e9, .search = "leaf" });
  g_autoptr (StrataScene) figure = test_lay_out (chart, (StrataViewport){ 1000, .is_figure = TRUE });
  g_autofree char *svg = strata_scene_to_svg (figure, 1);

  g_assert_true (test_scene_has_text (bottom, "leaf"));
  g_assert_cmpstr (bottom->summary, ==, "25% matches “leaf”");
  g_assert_nonnull (strstr (svg, " of 30002 levels"));
}

static void
test_bars_are_in_proportion (void)
{
  g_autoptr (StrataChart) chart = chart_stacks (&strata_bars_chart, STACKS, "off");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 1000, .is_figure = TRUE });
  StrataColor color = strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_CPU);
  StrataBox longest = test_scene_get_row (scene, chart, "compare"),
            shortest = test_scene_get_row (scene, chart, "main");

  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, longest, color) / test_scene_get_cover (scene, shortest, color), 5, 0.01);
  g_assert_cmpfloat (longest.y, <, shortest.y);
  g_assert_true (test_scene_has_text (scene, "40 ns (40%)"));
  g_assert_false (test_scene_has_text (scene, "sort"));
}

static void
test_sizes_stack_reads_and_writes (void)
{
  const TestEvent calls[] = {
    TEST_EVENT (F (AMOUNT) = 100), TEST_EVENT (F (AMOUNT) = 128),
    TEST_EVENT (F (AMOUNT) = 65),  TEST_EVENT (F (AMOUNT) = 90, F (CATEGORY) = STRATA_OPERATION_WRITE),
    TEST_EVENT (F (AMOUNT) = 500),
  };
  g_autoptr (StrataProfile) profile = test_profile_new ();

  test_profile_add_events (profile, STRATA_KIND_IO, calls, G_N_ELEMENTS (calls));

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = test_chart_new (&strata_sizes_chart, query, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 1000, .is_figure = TRUE });
  StrataBox bucket = test_scene_get_row (scene, chart, "65–128 B");

  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, bucket,
                            strata_palette_get_category (scene->palette, STRATA_KIND_IO, STRATA_OPERATION_READ))
          / test_scene_get_cover (scene, bucket,
                                  strata_palette_get_category (scene->palette, STRATA_KIND_IO, STRATA_OPERATION_WRITE)),
      3, 0.1);
  g_assert_cmpuint (scene->hits->len, ==, 3);
}

static void
test_spread_has_mean_and_imbalance (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  guint32 solve = test_profile_add_stack (profile, "main;solve"), idle = test_profile_add_stack (profile, "main;idle");
  const TestEvent ticks[] = {
    TEST_EVENT (F (AMOUNT) = 4 * MS, F (STACK) = solve),
    TEST_EVENT (F (AMOUNT) = 2 * MS, F (STACK) = solve, F (THREAD) = 1),
    TEST_EVENT (F (AMOUNT) = 9 * MS, F (STACK) = idle, F (THREAD) = 2),
  };

  test_profile_add_events (profile, STRATA_KIND_CLOCK, ticks, G_N_ELEMENTS (ticks));

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  StrataChartSource source = { &query, 1, "totalcpu", .selection = (const char *[]){ "solve", NULL } };
  g_autoptr (StrataChart) chart = strata_chart_new (&strata_spread_chart, &source, NULL, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ SCREEN });

  g_assert_cmpstr (scene->summary, ==, "3 threads, 0 to 4.00 ms. Mean 2.00 ms, imbalance 2.00");
}

static void
test_names_become_one_fitting_line (void)
{
  g_autofree char *hostile = strata_font_fit (STRATA_FONT_BODY, "a\n\x1b\xff", 1000, STRATA_SHORTEN_END);
  g_autofree char *path =
      strata_font_fit (STRATA_FONT_BODY, "/a/very/long/path/to/some/file.7", 100, STRATA_SHORTEN_MIDDLE);

  g_assert_cmpstr (hostile, ==, "a\\n\\x1b\\xff");
  g_assert_true (g_str_has_prefix (path, "/a/") && g_str_has_suffix (path, "file.7"));
  g_assert_cmpfloat (strata_font_measure (STRATA_FONT_BODY, path), <=, 100);
}

static void
test_boxes_blend_and_clip (void)
{
  g_autoptr (StrataScene) scene = strata_scene_new (3, 1, FALSE);

  scene->is_opaque = TRUE;
  strata_scene_add_box (scene, (StrataBox){ -5, -5, 6, 20 }, 0x102030ff);
  strata_scene_clip (scene, (StrataBox){ 1, 0, 1, 1 });
  strata_scene_add_box (scene, (StrataBox){ 0, 0, 9, 9 }, 0xff000080);
  strata_scene_unclip (scene);

  cairo_surface_t *image = strata_scene_render (scene, 2, NULL);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);
  g_assert_cmphex (pixels[1], ==, 0xff102030);
  g_assert_cmphex (pixels[2] | 0x010101, ==, 0xffff7f7f);
  g_assert_cmphex (pixels[4], ==, 0xffffffff);
  cairo_surface_destroy (image);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame/frames-are-as-wide-as-their-share", test_frames_are_as_wide_as_their_share);
  g_test_add_func ("/flame/zoom-fills-the-width", test_zoom_fills_the_width);
  g_test_add_func ("/flame/search-counts-a-stack-once", test_search_counts_a_stack_once);
  g_test_add_func ("/flame/inverted-starts-from-own-costs", test_inverted_starts_from_own_costs);
  g_test_add_func ("/flame/difference-shows-what-came-and-went", test_difference_shows_what_came_and_went);
  g_test_add_func ("/flame/wall-time-splits-by-state", test_wall_time_splits_by_state);
  g_test_add_func ("/flame/deep-stack-searches-and-exports", test_deep_stack_searches_and_exports);
  g_test_add_func ("/bars/are-in-proportion", test_bars_are_in_proportion);
  g_test_add_func ("/sizes/stack-reads-and-writes", test_sizes_stack_reads_and_writes);
  g_test_add_func ("/spread/has-mean-and-imbalance", test_spread_has_mean_and_imbalance);
  g_test_add_func ("/text/names-become-one-fitting-line", test_names_become_one_fitting_line);
  g_test_add_func ("/paint/boxes-blend-and-clip", test_boxes_blend_and_clip);
  return g_test_run ();
}
