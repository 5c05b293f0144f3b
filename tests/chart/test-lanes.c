/* Which lanes a timeline has, in which order, and how they can be told apart. */
#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "chart/timeline/timeline.h"
#include "scenes.h"

#include <math.h>

/* Jobs that each have one thread, which runs for all of its life. */
typedef struct
{
  StrataProfile *profile;
  GArray *spans;
} Build;

static Build
build_new (void)
{
  return (Build){ test_profile_new (), g_array_new (FALSE, FALSE, sizeof (TestEvent)) };
}

/* With a @replaced process, the new one is its next image. */
static guint32
add_process (Build *build, const char *name, StrataRange time, guint32 replaced)
{
  StrataProfile *profile = build->profile;
  StrataProcess process = *strata_profile_get_process (profile, 0);
  guint32 index = profile->processes->len;

  process.is_exec = replaced != STRATA_NONE;
  process.parent = process.is_exec ? replaced : 0;
  process.pid = process.is_exec ? strata_profile_get_process (profile, replaced)->pid : 1000 + index;
  process.number = index + 1;
  process.name = process.label = process.command = name;
  process.start = time.start;
  process.end = time.end;

  StrataThread thread = {
    .process = index, .number = 1, .tid = process.pid, .label = name, .start = time.start, .end = time.end
  };
  TestEvent span = TEST_EVENT (F (TIME) = time.end, F (DURATION) = time.end - time.start,
                               F (THREAD) = profile->threads->len, F (CATEGORY) = STRATA_ACTIVITY_USER);

  g_array_append_val (profile->processes, process);
  g_array_append_val (profile->threads, thread);
  g_array_append_val (build->spans, span);
  return index;
}

static StrataProfile *
build_finish (Build *build)
{
  test_profile_add_events (build->profile, STRATA_KIND_CLOCK, (const TestEvent *) build->spans->data,
                           build->spans->len);
  g_array_unref (build->spans);
  for (guint i = 0; i < build->profile->processes->len; i++)
    for (guint metric = 0; metric < build->profile->metrics->len; metric++)
      strata_profile_set_measured (build->profile, i, metric,
                                   strata_profile_get_metric (build->profile, metric)->kind == STRATA_KIND_CLOCK);
  return build->profile;
}

/* cat, sort and gzip each start as a copy of the shell. */
static StrataProfile *
pipeline_new (void)
{
  const char *const names[] = { "cat", "sort", "gzip" };
  const gint64 ends[] = { 300 * MS, 900 * MS, 600 * MS };
  Build build = build_new ();

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    add_process (&build, names[i], (StrataRange){ 100 * MS, ends[i] },
                 add_process (&build, "sh", (StrataRange){ 0, 100 * MS }, STRATA_NONE));
  return build_finish (&build);
}

static StrataChart *
arrange (StrataQuery *query, const StrataLaneChoices *choices)
{
  StrataChart *chart =
      strata_chart_new (&strata_threads_chart, &(StrataChartSource){ &query, 1, .lanes = choices }, NULL, NULL);

  g_assert_nonnull (chart);
  return chart;
}

static void
assert_lanes (StrataQuery *query, const StrataLaneChoices *choices, const char *expected)
{
  g_autoptr (StrataChart) chart = arrange (query, choices);
  const StrataLanes *lanes = strata_chart_get_timeline (chart)->lanes;
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < lanes->lanes->len; i++)
    {
      g_autofree char *label = strata_lanes_dup_label (lanes, strata_lanes_get (lanes, i));

      g_string_append_printf (names, "%s%s", i > 0 ? " " : "", label);
    }
  g_assert_cmpstr (names->str, ==, expected);
}

static StrataBox
get_states_track (const StrataScene *scene, guint32 lane)
{
  return test_scene_get_hit (scene, STRATA_HIT_TRACK, STRATA_TRACK (lane, STRATA_KIND_CLOCK, FALSE));
}

static StrataColor
get_running_color (const StrataScene *scene)
{
  return strata_palette_get_category (scene->palette, STRATA_KIND_CLOCK, STRATA_ACTIVITY_USER);
}

static void
test_a_process_is_one_row_through_its_exec (void)
{
  g_autoptr (StrataProfile) profile = pipeline_new ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = arrange (query, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 1000, 600 });
  const StrataLanes *lanes = strata_chart_get_timeline (chart)->lanes;
  g_autofree char *filter = strata_lanes_dup_filter (lanes, strata_lanes_get (lanes, 0));
  g_autoptr (StrataQuery) only_cat = test_query_new (profile, filter);
  g_autoptr (StrataTable) threads = test_view_compute (only_cat, "threads");

  assert_lanes (query, NULL, "cat sort gzip");
  g_assert_cmpfloat_with_epsilon (test_scene_get_cover (scene, get_states_track (scene, 0), get_running_color (scene)),
                                  0.3, 0.01);
  g_assert_cmpint (test_table_get (threads, NULL, "totalcpu"), ==, 300 * MS);
}

static void
test_lanes_are_searched_sorted_moved_and_pinned (void)
{
  g_autoptr (StrataProfile) profile = pipeline_new ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataLaneChoices) choices = strata_lane_choices_new ();

  choices->search = g_strdup (" GZ ");
  assert_lanes (query, choices, "gzip");
  g_clear_pointer (&choices->search, g_free);
  choices->sort = g_strdup ("totalcpu");
  assert_lanes (query, choices, "sort gzip cat");
  strata_lane_choices_move (choices, "process 0/1003", "process 0/1001");
  assert_lanes (query, choices, "gzip cat sort");
  strata_lane_choices_set (choices, STRATA_LANES_PINNED, "thread 0/1001/1001", TRUE);
  strata_lane_choices_set (choices, STRATA_LANES_PINNED, "thread 0/7/7", TRUE);
  assert_lanes (query, choices, "cat gzip sort");
  strata_lane_choices_reset (choices);
  assert_lanes (query, choices, "cat sort gzip");
}

static void
test_a_build_packs_into_as_many_rows_as_ran_at_once (void)
{
  for (guint32 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      Build build = build_new ();
      guint running[1000] = { 0 }, most = 0, sum = 0;

      for (guint i = 0; i < 400; i++)
        {
          gint64 start = g_rand_int_range (random, 0, 980), end = start + g_rand_int_range (random, 1, 20);

          add_process (&build, "cc", (StrataRange){ start * MS, end * MS }, STRATA_NONE);
          for (gint64 ms = start; ms < end; ms++, sum++)
            {
              running[ms]++;
              most = MAX (most, running[ms]);
            }
        }

      g_autoptr (StrataProfile) profile = build_finish (&build);
      g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
      g_autoptr (StrataQuery) unpacked = test_query_with (profile, STRATA_SETTING_PACK_LANES, "never");
      g_autoptr (StrataChart) chart = arrange (query, NULL);
      g_autoptr (StrataChart) tall = arrange (unpacked, NULL);
      const StrataLanes *lanes = strata_chart_get_timeline (chart)->lanes;
      gint64 covered = 0;

      g_assert_cmpuint (lanes->lanes->len, ==, most);
      g_assert_cmpuint (strata_chart_get_timeline (tall)->lanes->lanes->len, ==, 400);
      for (const StrataLane *lane = strata_lanes_get (lanes, 0); lane < strata_lanes_get (lanes, most); lane++)
        {
          const StrataPackedJob *jobs = &g_array_index (lanes->packed, StrataPackedJob, lane->first_packed);

          if (lane->type != STRATA_LANE_PACKED)
            covered += strata_profile_get_process (profile, lane->job)->end
                       - strata_profile_get_process (profile, lane->job)->start;
          for (guint i = 0; i < lane->n_packed; i++)
            {
              g_assert_cmpint (jobs[i].time.start, >=, i > 0 ? jobs[i - 1].time.end : 0);
              covered += jobs[i].time.end - jobs[i].time.start;
            }
        }
      g_assert_cmpint (covered, ==, sum * MS);
    }
}

/* CIE L*, which is what is left of a color in a gray print. */
static double
get_lightness (StrataColor color)
{
  const double weights[] = { 0.2126, 0.7152, 0.0722 };
  double luminance = 0;

  for (guint i = 0; i < 3; i++)
    {
      double value = strata_color_get_channel (color, i);

      luminance += weights[i] * (value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4));
    }
  return 116 * cbrt (luminance) - 16;
}

static void
assert_unlike_in_gray (const StrataPalette *palette, StrataKinds kinds)
{
  g_autoptr (GArray) seen = g_array_new (FALSE, FALSE, sizeof (StrataColor));

  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    for (guint i = 0, first = seen->len;
         (kinds & STRATA_KIND_BIT (kind)) && i < MAX (strata_kinds[kind].n_categories, 1); i++)
      {
        StrataColor color = strata_palette_get_category (palette, kind, i);

        for (guint j = 0; j < seen->len; j++)
          {
            StrataColor other = g_array_index (seen, StrataColor, j);

            /* The categories of a kind that have the same color are one entry. */
            if (other != color || j < first)
              g_assert_cmpfloat (fabs (get_lightness (color) - get_lightness (other)), >=, 5);
          }
        g_array_append_val (seen, color);
      }
  g_assert_cmpuint (seen->len, >, 1);
}

static void
test_no_two_entries_of_a_legend_group_look_alike (void)
{
  for (int style = 0; style < 4; style++)
    {
      const StrataPalette *palette = strata_palette_get (style % 2, style / 2);

      assert_unlike_in_gray (palette, STRATA_KIND_BIT (STRATA_KIND_CLOCK));
      assert_unlike_in_gray (palette, STRATA_KIND_BIT (STRATA_KIND_IO) | STRATA_KIND_BIT (STRATA_KIND_WAIT));
      assert_unlike_in_gray (palette, STRATA_KIND_BIT (STRATA_KIND_HEAP));
    }
}

static void
test_pointing_at_the_legend_fades_the_rest (void)
{
  g_autoptr (StrataProfile) profile = pipeline_new ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = arrange (query, NULL);
  const StrataPalette *palette = strata_palette_get (FALSE, FALSE);
  StrataColor running = strata_palette_get_state (palette, STRATA_STATE_USER);
  StrataColor system = strata_palette_get_state (palette, STRATA_STATE_SYSTEM);
  g_autoptr (StrataScene) own = test_lay_out (chart, (StrataViewport){ 1000, 600, .highlighted = running });
  g_autoptr (StrataScene) other = test_lay_out (chart, (StrataViewport){ 1000, 600, .highlighted = system });

  g_assert_cmpfloat_with_epsilon (test_scene_get_cover (own, get_states_track (own, 1), running), 0.9, 0.01);
  g_assert_cmpfloat (test_scene_get_cover (other, get_states_track (other, 1), running), ==, 0);
}

/* A blurred edge would add a third color between the span's and the lane's. */
static void
test_spans_have_sharp_edges_at_any_scale (void)
{
  g_autoptr (StrataProfile) profile = pipeline_new ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = arrange (query, NULL);

  for (int quarters = 4; quarters <= 8; quarters++)
    for (int width = 700; width < 704; width++)
      {
        double scale = quarters / 4.0;
        g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ width, 300 });
        cairo_surface_t *image = strata_scene_render (scene, scale, NULL);
        StrataBox track = get_states_track (scene, 0);
        gsize y = (gsize) ((track.y + track.height / 2) * scale);
        const guint32 *pixels =
            (gconstpointer) (cairo_image_surface_get_data (image) + y * cairo_image_surface_get_stride (image));
        int end = (int) ((track.x + 0.3 * track.width) * scale);
        guint n_changes = 0;

        for (int x = end - 6; x < end + 6; x++)
          n_changes += pixels[x] != pixels[x + 1];
        g_assert_cmpuint (n_changes, ==, 1);
        cairo_surface_destroy (image);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/a-process-is-one-row-through-its-exec", test_a_process_is_one_row_through_its_exec);
  g_test_add_func ("/lanes/are-searched-sorted-moved-and-pinned", test_lanes_are_searched_sorted_moved_and_pinned);
  g_test_add_func ("/lanes/a-build-packs", test_a_build_packs_into_as_many_rows_as_ran_at_once);
  g_test_add_func ("/legend/no-two-entries-look-alike", test_no_two_entries_of_a_legend_group_look_alike);
  g_test_add_func ("/legend/pointing-fades-the-rest", test_pointing_at_the_legend_fades_the_rest);
  g_test_add_func ("/lanes/sharp-edges-at-any-scale", test_spans_have_sharp_edges_at_any_scale);
  return g_test_run ();
}
