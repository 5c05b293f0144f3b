#include "chart/catalog.h"
#include "chart/timeline/timeline.h"
#include "scenes.h"

#include <math.h>

#define SCREEN ((StrataViewport){ 1000, 600 })

static StrataBox
get_track (const StrataScene *scene, guint32 lane, StrataKind kind)
{
  return test_scene_get_hit (scene, STRATA_HIT_TRACK, STRATA_TRACK (lane, kind, FALSE));
}

static StrataScene *
draw (const StrataChartKind *kind, StrataQuery *query, StrataViewport viewport)
{
  g_autoptr (StrataChart) chart = test_chart_new (kind, query, NULL);

  return test_lay_out (chart, viewport);
}

static void
add_sample (StrataProfile *profile, gint64 start, gint64 end, gint64 user, gint64 system)
{
  StrataSample sample = { .number = profile->samples->len + 1, .start = start, .end = end };

  for (guint state = 0; state < STRATA_N_STATES; state++)
    sample.states[state] = STRATA_NOT_RECORDED;
  sample.states[STRATA_STATE_USER] = user;
  sample.states[STRATA_STATE_SYSTEM] = system;
  g_array_append_val (profile->samples, sample);
  strata_profile_get_process (profile, 0)->n_samples++;
}

static void
test_samples_stack_with_leftover (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  add_sample (profile, 0, 500 * MS, 250 * MS, 50 * MS);
  add_sample (profile, 500 * MS, 1000 * MS, 1000 * MS, 0);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataScene) scene = draw (&strata_timeline_chart, query, SCREEN);
  StrataBox second = test_scene_get_hit (scene, STRATA_HIT_SAMPLES, STRATA_NONE);
  StrataBox first = strata_box_cut_left (&second, second.width / 2);
  const StrataPalette *palette = scene->palette;

  /* The scale goes up to the two threads of the second sample. */
  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, first,
                            strata_palette_get_category (palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_USER)),
      0.25, 0.01);
  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, first,
                            strata_palette_get_category (palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_SYSTEM)),
      0.05, 0.01);
  g_assert_cmpfloat_with_epsilon (test_scene_get_cover (scene, first, palette->leftover), 0.2, 0.01);
  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, second,
                            strata_palette_get_category (palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_USER)),
      1, 0.01);
  g_assert_true (test_scene_has_text (scene, "Leftover"));
  g_assert_false (test_scene_has_text (scene, "Sleep"));

  g_autoptr (StrataSampleStates) states = strata_sample_states_compute (query, 0, 2, NULL, NULL);
  g_assert_cmpuint (strata_sample_pick (states, STRATA_NONE, strata_scene_x_to_time (scene, second.x + 9)), ==, 1);
}

/* Thread 0 runs for 30 µs and sleeps on a timer for 70 µs, all the time. */
static StrataProfile *
profile_with_quick_states (void)
{
  StrataProfile *profile = test_profile_new ();
  g_autofree TestEvent *spans = g_new (TestEvent, 20000);

  for (gint64 i = 0; i < 10000; i++)
    {
      spans[2 * i] =
          TEST_EVENT (F (TIME) = i * 100000 + 30000, F (DURATION) = 30000, F (CATEGORY) = STRATA_ACTIVITY_USER);
      spans[2 * i + 1] =
          TEST_EVENT (F (TIME) = (i + 1) * 100000, F (DURATION) = 70000, F (CATEGORY) = STRATA_ACTIVITY_SLEEP_TIMER);
    }
  test_profile_add_events (profile, STRATA_KIND_CLOCK, spans, 20000);
  return profile;
}

static void
test_shares_do_not_depend_on_the_width (void)
{
  g_autoptr (StrataProfile) profile = profile_with_quick_states ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);

  for (int width = 300; width < 16000; width = width * 2 + 37)
    {
      g_autoptr (StrataScene) scene = draw (&strata_threads_chart, query, (StrataViewport){ width, 300 });
      StrataBox track = get_track (scene, 0, STRATA_KIND_CLOCK);

      g_assert_cmpfloat_with_epsilon (
          test_scene_get_cover (scene, track,
                                strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_USER)),
          0.3, 0.02);
      g_assert_cmpfloat_with_epsilon (
          test_scene_get_cover (
              scene, track,
              strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_SLEEP_TIMER)),
          0.7, 0.02);
    }
}

static void
test_idle_waiting_can_be_hidden (void)
{
  g_autoptr (StrataProfile) profile = profile_with_quick_states ();
  g_autoptr (StrataQuery) query = test_query_with (profile, STRATA_SETTING_HIDE_IDLE, "on");
  g_autoptr (StrataScene) scene = draw (&strata_threads_chart, query, (StrataViewport){ 900, .is_figure = TRUE });

  g_assert_cmpfloat (test_scene_get_cover (
                         scene, scene->plot,
                         strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_SLEEP_TIMER)),
                     ==, 0);
  g_assert_true (test_scene_has_text (scene, "Filters: idle waiting hidden"));
}

static void
test_a_nanosecond_stays_visible_on_two_days (void)
{
  const gint64 day = 86400000 * MS;
  g_autoptr (StrataProfile) profile = test_profile_new ();
  TestEvent kernel =
      TEST_EVENT (F (TIME) = day, F (DURATION) = 1, F (STACK) = test_profile_add_stack (profile, "main;kernel"));

  strata_profile_get_run (profile, 0)->end = 2 * day;
  test_profile_add_events (profile, STRATA_KIND_TRACE, &kernel, 1);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataScene) scene = draw (&strata_timeline_chart, query, SCREEN);
  StrataBox middle =
      strata_scene_place_range (scene, get_track (scene, 0, STRATA_KIND_TRACE), (StrataRange){ day, day }, 4);

  g_assert_cmpfloat (test_scene_get_cover (scene, middle, strata_palette_get_function (scene->palette, "kernel")), >,
                     0.15);
  g_assert_true (test_scene_has_text (scene, "24 h"));
}

static StrataProfile *
profile_with_two_phases (void)
{
  StrataProfile *profile = test_profile_new ();
  const TestEvent spans[] = {
    TEST_EVENT (F (TIME) = 250 * MS, F (DURATION) = 250 * MS,
                F (STACK) = test_profile_add_stack (profile, "main;load;read")),
    TEST_EVENT (F (TIME) = 1000 * MS, F (DURATION) = 750 * MS,
                F (STACK) = test_profile_add_stack (profile, "main;solve"), F (CPU) = 3),
    TEST_EVENT (F (TIME) = 1000 * MS, F (DURATION) = 500 * MS, F (THREAD) = 2, F (CPU) = 3,
                F (CATEGORY) = STRATA_ACTIVITY_SLEEP),
  };

  test_profile_add_events (profile, STRATA_KIND_CLOCK, spans, G_N_ELEMENTS (spans));
  return profile;
}

static void
test_call_depth_picks_the_color (void)
{
  static const struct
  {
    const char *depth, *function;
    double cover;
  } cases[] = {
    { "1", "main", 1 }, { "2", "load", 0.25 }, { "2", "read", 0 }, { "3", "read", 0.25 }, { "3", "solve", 0.75 }
  };
  g_autoptr (StrataProfile) profile = profile_with_two_phases ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (StrataQuery) query = test_query_with (profile, STRATA_SETTING_CALL_DEPTH, cases[i].depth);
      g_autoptr (StrataScene) scene = draw (&strata_threads_chart, query, SCREEN);
      StrataColor color = strata_palette_get_function (scene->palette, cases[i].function);

      g_assert_cmpfloat_with_epsilon (test_scene_get_cover (scene, get_track (scene, 0, STRATA_KIND_CLOCK), color),
                                      cases[i].cover, 0.01);
    }
}

static void
test_stacks_hang_from_the_chosen_end (void)
{
  g_autoptr (StrataProfile) profile = profile_with_two_phases ();
  g_autoptr (StrataQuery) from_leaf = test_query_with (profile, STRATA_SETTING_STACK_DEPTH, "2");
  g_autoptr (StrataSettings) settings = strata_settings_with (
      strata_query_get_settings (from_leaf), STRATA_SETTING_STACK_ALIGN, (const char *[]){ "root", NULL }, NULL);
  g_autoptr (StrataQuery) from_root = strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);

  for (int is_root = 0; is_root < 2; is_root++)
    {
      g_autoptr (StrataScene) scene = draw (&strata_threads_chart, is_root ? from_root : from_leaf, SCREEN);
      StrataBox lower = test_scene_get_hit (scene, STRATA_HIT_TRACK, STRATA_TRACK (0, STRATA_KIND_CLOCK, TRUE));
      StrataBox upper = strata_box_cut_top (&lower, lower.height / 2);

      g_assert_cmpfloat_with_epsilon (
          test_scene_get_cover (scene, upper, strata_palette_get_function (scene->palette, "main")), is_root, 0.05);
      g_assert_cmpfloat_with_epsilon (
          test_scene_get_cover (scene, lower, strata_palette_get_function (scene->palette, "load")), 0.25, 0.05);
    }
}

static void
test_lanes_follow_grouping_and_filter (void)
{
  g_autoptr (StrataProfile) profile = profile_with_two_phases ();
  g_autoptr (StrataQuery) by_cpu = test_query_with (profile, STRATA_SETTING_LANES, "cpu");
  g_autoptr (StrataQuery) by_process = test_query_with (profile, STRATA_SETTING_LANES, "process");
  g_autoptr (StrataQuery) filtered = test_query_new (profile, "TID == 103");
  g_autoptr (StrataScene) cpus = draw (&strata_threads_chart, by_cpu, SCREEN);
  g_autoptr (StrataScene) processes = draw (&strata_threads_chart, by_process, SCREEN);
  g_autoptr (StrataScene) one = draw (&strata_threads_chart, filtered, SCREEN);
  StrataColor running = strata_palette_get_category (cpus->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_CPU);
  StrataColor asleep = strata_palette_get_category (cpus->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_SLEEP);

  g_assert_true (test_scene_has_text (cpus, "CPU 3"));
  g_assert_cmpfloat_with_epsilon (test_scene_get_cover (cpus, get_track (cpus, 1, STRATA_KIND_CLOCK), running), 0.75,
                                  0.01);
  g_assert_cmpfloat (test_scene_get_cover (cpus, cpus->plot, asleep), ==, 0);
  /* One of the process's four threads runs throughout. */
  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (processes, get_track (processes, 0, STRATA_KIND_CLOCK), running), 0.25, 0.02);
  g_assert_true (test_scene_has_text (one, "Thread 3 (103)"));
  g_assert_false (test_scene_has_text (one, "Thread 1 (101)"));
}

static void
test_unmarked_events_fade (void)
{
  g_autoptr (StrataProfile) profile = profile_with_two_phases ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataScene) scene =
      draw (&strata_threads_chart, query, (StrataViewport){ 1000, 600, .marked = "IN_FUNCTION('load')" });

  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (scene, get_track (scene, 0, STRATA_KIND_CLOCK),
                            strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_CPU)),
      0.25, 0.01);
}

static void
test_many_lanes_scroll_or_shrink (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  g_autofree TestEvent *spans = g_new (TestEvent, 1000);

  for (guint i = 0; i < 1000; i++)
    {
      StrataThread thread = { .number = i + 5,
                              .tid = 200 + i,
                              .label = strata_profile_intern_printf (profile, "worker %u", i) };

      g_array_append_val (profile->threads, thread);
      spans[i] = TEST_EVENT (F (TIME) = 1000 * MS, F (DURATION) = 1000 * MS, F (THREAD) = i + 4,
                             F (CATEGORY) = i < 750 ? STRATA_ACTIVITY_USER : STRATA_ACTIVITY_LOCK);
    }
  test_profile_add_events (profile, STRATA_KIND_CLOCK, spans, 1000);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataScene) screen = draw (&strata_threads_chart, query, (StrataViewport){ 1000, 600, .scroll = 1e9 });
  g_autoptr (StrataScene) figure =
      draw (&strata_threads_chart, query, (StrataViewport){ 1000, 600, .is_figure = TRUE });

  g_assert_true (test_scene_has_text (screen, "worker 999"));
  g_assert_cmpuint (screen->shapes->len, <, 200);
  g_assert_cmpfloat_with_epsilon (
      test_scene_get_cover (figure, figure->scrolled,
                            strata_palette_get_category (figure->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_LOCK))
          * figure->scrolled.width / figure->plot.width,
      0.25, 0.01);
}

static void
test_a_brief_heap_peak_shows (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  g_autofree TestEvent *blocks = g_new (TestEvent, 1000);

  for (guint i = 0; i < 1000; i++)
    blocks[i] = TEST_EVENT (F (TIME) = 500 * MS + 10 * i, F (AMOUNT) = i == 400 ? 4096 : 16, F (LIFETIME) = 5);
  test_profile_add_events (profile, STRATA_KIND_HEAP, blocks, 1000);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataScene) scene = draw (&strata_heap_chart, query, SCREEN);
  StrataBox top = scene->plot;

  top.height = 10;
  g_assert_true (test_scene_has_text (scene, "Peak: 4.00 KiB at 0.500 s"));
  g_assert_cmpfloat (
      test_scene_get_cover (scene, top,
                            strata_palette_get_category (scene->palette, STRATA_KIND_HEAP, STRATA_HEAP_FREED_BLOCK)),
      >, 0);
}

static void
test_the_peak_label_keeps_off_the_states (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  guint n_labels = 0;

  add_sample (profile, 0, 1000 * MS, MS, MS);
  test_profile_add_events (profile, STRATA_KIND_HEAP,
                           &TEST_EVENT (F (TIME) = 500 * MS, F (AMOUNT) = 4096, F (LIFETIME) = MS), 1);

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  for (int height = 250; height <= 680; height += 10)
    {
      g_autoptr (StrataScene) scene =
          draw (&strata_timeline_chart, query, (StrataViewport){ 900, height, .is_figure = TRUE });
      StrataBox states = test_scene_get_hit (scene, STRATA_HIT_SAMPLES, STRATA_NONE);

      for (guint i = 0; i < scene->shapes->len; i++)
        {
          const StrataShape *shape = &g_array_index (scene->shapes, StrataShape, i);

          if (shape->type != STRATA_SHAPE_TEXT || !g_str_has_prefix (shape->text, "Peak"))
            continue;
          g_assert_cmpfloat (shape->y - strata_font_get_size (shape->font), >=, states.y + states.height);
          n_labels++;
        }
    }
  g_assert_cmpuint (n_labels, ==, 44);
}

static void
test_any_size_is_safe (void)
{
  static const double sides[] = { 1, 30, 90, 400 };
  g_autoptr (StrataProfile) profile = test_profile_new_random (3, 200);

  add_sample (profile, 0, 1000 * MS, MS, MS);

  g_autoptr (StrataQuery) query = test_query_with (profile, STRATA_SETTING_STACK_DEPTH, "3");
  for (const StrataChartKind *const *kind = strata_chart_kinds; *kind != NULL; kind++)
    for (guint i = 0; i < 32; i++)
      {
        g_autoptr (StrataScene) scene =
            draw (*kind, query, (StrataViewport){ sides[i % 4], sides[i / 4 % 4], .is_figure = i >= 16 });

        for (const StrataShape *shape = (StrataShape *) scene->shapes->data;
             shape != NULL && shape < &g_array_index (scene->shapes, StrataShape, scene->shapes->len); shape++)
          g_assert_true (isfinite (shape->x + shape->y + shape->width + shape->height));
      }
}

#define SPAN(thread, activity, estimated)                                                                              \
  TEST_EVENT (F (THREAD) = thread, F (TIME) = 300 * MS, F (DURATION) = 200 * MS,                                       \
              F (CATEGORY) = STRATA_ACTIVITY_##activity, F (ESTIMATED) = estimated)

static void
test_estimated_waits_are_marked_from_close (void)
{
  const TestEvent spans[] = { SPAN (0, SLEEP_DISK, 1), SPAN (1, SLEEP_DISK, 0), SPAN (2, USER, 1),
                              SPAN (3, WAIT_CPU, 1) };
  g_autoptr (StrataProfile) profile = test_profile_new ();

  strata_profile_get_process (profile, 0)->title = "app: writer";
  strata_profile_get_run (profile, 0)->end = 5000 * MS;
  test_profile_add_events (profile, STRATA_KIND_CLOCK, spans, G_N_ELEMENTS (spans));

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  for (guint variant = 0; variant < 8; variant++)
    {
      gboolean is_close = (variant & 4) != 0;
      StrataViewport viewport = { 1000, 400, (variant & 1) != 0, (variant & 2) != 0,
                                  .time = { 0, (is_close ? 400 : 5000) * MS } };
      g_autoptr (StrataScene) scene = draw (&strata_timeline_chart, query, viewport);

      for (guint32 lane = 0; lane < G_N_ELEMENTS (spans); lane++)
        {
          StrataColor fill = strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK,
                                                          spans[lane].fields[STRATA_FIELD_CATEGORY]);
          StrataColor dashes = strata_color_with_alpha (strata_color_for_text_on (fill), 0.6);

          g_assert_cmpint (test_scene_get_cover (scene, get_track (scene, lane, STRATA_KIND_CLOCK), dashes) > 0, ==,
                           is_close && lane == 0);
        }
      g_assert_cmpint (test_scene_has_text (scene, "Estimated Edges"), ==, is_close);
      g_assert_true (test_scene_has_text (scene, "app: writer (101)"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timeline/samples-stack-with-leftover", test_samples_stack_with_leftover);
  g_test_add_func ("/timeline/shares-do-not-depend-on-the-width", test_shares_do_not_depend_on_the_width);
  g_test_add_func ("/timeline/idle-waiting-can-be-hidden", test_idle_waiting_can_be_hidden);
  g_test_add_func ("/timeline/a-nanosecond-stays-visible-on-two-days", test_a_nanosecond_stays_visible_on_two_days);
  g_test_add_func ("/timeline/call-depth-picks-the-color", test_call_depth_picks_the_color);
  g_test_add_func ("/timeline/stacks-hang-from-the-chosen-end", test_stacks_hang_from_the_chosen_end);
  g_test_add_func ("/timeline/lanes-follow-grouping-and-filter", test_lanes_follow_grouping_and_filter);
  g_test_add_func ("/timeline/unmarked-events-fade", test_unmarked_events_fade);
  g_test_add_func ("/timeline/many-lanes-scroll-or-shrink", test_many_lanes_scroll_or_shrink);
  g_test_add_func ("/timeline/estimated-waits-are-marked-from-close", test_estimated_waits_are_marked_from_close);
  g_test_add_func ("/heap/a-brief-peak-shows", test_a_brief_heap_peak_shows);
  g_test_add_func ("/heap/the-peak-label-keeps-off-the-states", test_the_peak_label_keeps_off_the_states);
  g_test_add_func ("/all/any-size-is-safe", test_any_size_is_safe);
  return g_test_run ();
}
