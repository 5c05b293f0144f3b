/* No two numbers contradict each other: every view, chart and details pane, on profiles that mix kinds of run, under
 * random filters and settings. */
#include "analysis/catalog.h"
#include "analysis/code/code-table.h"
#include "analysis/details/details.h"
#include "analysis/details/run-summary.h"
#include "chart/catalog.h"
#include "chart/layout/series.h"
#include "chart/scenes.h"
#include "chart/timeline/bins.h"
#include "mixed.h"

#include <math.h>

/* The sanitizers make a seed seven times as slow. */
#ifdef __SANITIZE_ADDRESS__
#define N_SEEDS 4
#else
#define N_SEEDS 12
#endif
/* Its filter and range keep no process, while its range alone keeps some. */
#define SEED_WITHOUT_PROCESSES 163
#define QUESTIONS_PER_SEED 8
#define ROWS_LOOKED_INTO 2

typedef struct
{
  const Mixed *mixed;
  StrataQuery *query;
  GRand *rand;
  gboolean only_spans;
  gint64 *expected; /* for each metric */
  gint64 *totals;   /* those that the first view gave: as expected, or STRATA_NOT_RECORDED */
} Trial;

/* How often each kind of check had something to look at. */
enum
{
  TOTALS,
  PARTS,
  UNKNOWN_CELLS,
  ZERO_CELLS,
  EMPTY_TABLES,
  STACKED_BARS,
  HISTOGRAMS,
  STATES,
  LANES,
  DETAILS,
  N_CHECKS
};
static guint seen[N_CHECKS];

#define REQUIRE(holds, table, what)                                                                                    \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    if (!(holds))                                                                                                      \
      g_error ("In “%s” under “%s”, for %s, this fails: %s", (table)->view->id,                                        \
               strata_query_get_expression ((table)->query), what, #holds);                                            \
  }                                                                                                                    \
  G_STMT_END

static gboolean
is_one_of (const StrataTable *table, const char *views)
{
  g_auto (GStrv) ids = g_strsplit (views, " ", -1);

  return g_strv_contains ((const char *const *) ids, table->view->id);
}

static guint
index_of (const Trial *trial, const StrataColumn *column)
{
  return strata_profile_get_metric_index (trial->mixed->profile, column->metric);
}

static gint64
get_known (const StrataColumn *column, guint row)
{
  return column != NULL && column->values[row] != STRATA_NOT_RECORDED ? column->values[row] : 0;
}

static gint64
get_total (const StrataTable *table, const char *id)
{
  return get_known (strata_table_find_column_by_id (table, id), table->n_rows);
}

/* “Not recorded” is right only where the processes that measured it have no events to count. */
static void
take_totals (Trial *trial)
{
  const StrataProfile *profile = trial->mixed->profile;
  g_autoptr (StrataTable) threads = test_view_compute (trial->query, "threads");

  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);
      const StrataColumn *column = strata_table_find_column_by_id (threads, metric->id);
      gboolean is_measured = FALSE;

      for (guint32 process = 0; process < profile->processes->len; process++)
        is_measured |= mixed_measures (trial->mixed, process, metric);
      trial->totals[i] = column != NULL ? column->values[threads->n_rows] : STRATA_NOT_RECORDED;
      REQUIRE (get_known (column, threads->n_rows) == trial->expected[i], threads, metric->id);
      REQUIRE (is_measured || trial->totals[i] == STRATA_NOT_RECORDED, threads, metric->id);
    }
}

/* The callers and the callees of a function both add up to it. */
static gint64
get_subject_total (const Trial *trial, const StrataTable *table, const StrataColumn *column)
{
  g_autoptr (StrataTable) functions = test_view_compute (trial->query, "functions");
  g_autofree char *id = g_strconcat ("i.", column->id, NULL);
  const char *subject = *strata_code_table_get_subject (table);

  return subject != NULL ? MAX (test_table_get (functions, subject, id), 0) : 0;
}

static void
check_total (const Trial *trial, const StrataTable *table, const StrataColumn *column)
{
  gint64 total = column->values[table->n_rows], sum = 0;
  gboolean is_inclusive = g_str_has_prefix (column->id, "i.");

  if (is_one_of (table, "callers callees"))
    REQUIRE (total == get_subject_total (trial, table, column), table, column->id);
  else if (trial->only_spans || !is_one_of (table, "overview"))
    REQUIRE (total == trial->totals[index_of (trial, column)], table, column->id);
  seen[TOTALS]++;

  for (guint row = 0; row < table->n_rows; row++)
    {
      gboolean is_top = table->parents == NULL || table->parents[row] == STRATA_NONE;

      sum += is_top || !(is_inclusive || is_one_of (table, "flat opcodes bottom-up")) ? get_known (column, row) : 0;
      REQUIRE (get_known (column, row) <= get_known (column, table->n_rows), table, column->id);
      if (!is_top && is_inclusive && !is_one_of (table, "flat"))
        REQUIRE (get_known (column, row) <= get_known (column, table->parents[row]), table, column->id);
    }
  /* A listing is one function of the run, and inclusive values overlap except in a tree from the top. */
  if (!is_one_of (table, "source disassembly") && (!is_inclusive || is_one_of (table, "calltree statistics ranks")))
    REQUIRE (sum == get_known (column, table->n_rows), table, column->id);
}

static gboolean
have_same_measurers (const Trial *trial, const StrataMetric *a, const StrataMetric *b)
{
  for (guint32 process = 0; process < trial->mixed->profile->processes->len; process++)
    if (mixed_measures (trial->mixed, process, a) && !mixed_measures (trial->mixed, process, b))
      return FALSE;
  return TRUE;
}

static void
check_parts (const Trial *trial, const StrataTable *table, const StrataColumn *whole)
{
  g_autofree gint64 *sums = g_new0 (gint64, table->n_rows + 1);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *part = table->columns->pdata[i];

      if (strata_table_find_whole (table, part) != whole || !have_same_measurers (trial, part->metric, whole->metric))
        continue;
      for (guint row = 0; row <= table->n_rows; row++)
        sums[row] += get_known (part, row);
      seen[PARTS]++;
    }
  for (guint row = 0; row <= table->n_rows; row++)
    REQUIRE (sums[row] <= get_known (whole, row), table, whole->id);
}

/* Goes by the processes that have the row's events. The overview has figures of its own where there are no spans. */
static void
check_unmeasured (const Trial *trial, const StrataTable *table, guint row)
{
  g_autofree char *filter = strata_table_dup_filter (table, row);
  g_autoptr (StrataQuery) query = strata_query_narrow (table->query, filter, NULL, NULL);
  g_autoptr (StrataTable) processes = test_view_compute (query, "processes");

  for (guint i = 0;
       filter != NULL && processes->n_rows > 0 && !is_one_of (table, "overview") && i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[i];
      gboolean any = FALSE;

      for (guint p = 0; column->metric != NULL && p < processes->n_rows; p++)
        any |= mixed_measures (trial->mixed, processes->keys[p], column->metric);
      if (column->metric == NULL)
        continue;
      REQUIRE (any || column->values[row] == STRATA_NOT_RECORDED, table, column->id);
      seen[UNKNOWN_CELLS] += !any && column->metric->recorded;
      seen[ZERO_CELLS] += column->values[row] == 0;
    }
}

static void
check_properties (const StrataTable *properties)
{
  const gint64 *numbers = strata_table_find_column_by_id (properties, "number")->values;

  for (guint row = 0; row < properties->n_rows; row++)
    {
      guint indent = strata_table_get_indent (properties, row);
      gint64 parts = 0;

      for (guint next = row + 1; next < properties->n_rows && strata_table_get_indent (properties, next) > indent;
           next++)
        parts += strata_table_get_indent (properties, next) == indent + 1 ? numbers[next] : 0;
      REQUIRE (parts == 0 || parts <= numbers[row], properties, "a list of metrics");
    }
}

/* Every table among a row's details is about the events of that row. */
static void
check_details (const Trial *trial, StrataTable *table, guint row)
{
  g_autoptr (GPtrArray) details = strata_details_for_row (table, row, NULL, NULL);
  gboolean is_by_stack =
      table->row_kind->dup_location != NULL && !is_one_of (table, "locks io-stacks wait-stacks heap leaks");
  gboolean own_figures = is_by_stack || is_one_of (table, "source disassembly ranks")
                         || (!trial->only_spans && is_one_of (table, "overview"));

  for (guint i = 0; i < details->len; i++)
    {
      const StrataDetail *detail = details->pdata[i];

      if (g_str_equal (detail->id, "metrics"))
        check_properties (detail->table);
      if (g_str_equal (detail->id, "latencies"))
        REQUIRE (get_total (detail->table, "calls")
                     == get_total (detail->table, "ioreadcnt") + get_total (detail->table, "iowritecnt")
                            + get_total (detail->table, "ioothercnt") + get_total (detail->table, "ioerrorcnt"),
                 table, "calls");
      for (guint j = 0; j < detail->table->columns->len; j++)
        {
          const StrataColumn *column = detail->table->columns->pdata[j];
          g_autofree char *inclusive = g_strconcat ("i.", column->id, NULL);
          const StrataColumn *own = is_one_of (table, "functions") ? strata_table_find_column_by_id (table, inclusive)
                                    : own_figures                  ? NULL
                                                                   : strata_table_find_column_by_id (table, column->id);

          if (column->metric == NULL || own == NULL)
            continue;
          REQUIRE (get_known (column, detail->table->n_rows) == get_known (own, MIN (row, table->n_rows)), table,
                   detail->id);
          seen[DETAILS]++;
        }
    }
}

static StrataChart *
chart_of (const StrataChartKind *kind, StrataTable *table, const char *metric)
{
  g_autoptr (GError) error = NULL;
  StrataChart *chart = strata_chart_new (kind, &(StrataChartSource){ .metric = metric, .table = table }, NULL, &error);

  g_assert_no_error (error);
  return chart;
}

/* Of all that is drawn within @box, other than text, and than the faint lines of the axes. */
static double
measure_ink (const StrataScene *scene, StrataBox box)
{
  double area = 0;

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const StrataShape *shape = &g_array_index (scene->shapes, StrataShape, i);
      gboolean is_within = shape->x >= box.x - 0.01 && shape->y >= box.y - 0.01
                           && shape->y + shape->height <= box.y + box.height + 0.01
                           && shape->x + shape->width <= box.x + box.width + 0.01;

      if (shape->type <= STRATA_SHAPE_ROUNDED && is_within && shape->color != scene->palette->rule
          && shape->color != scene->palette->shade)
        area += shape->width * shape->height;
    }
  return area;
}

/* A bar's parts add up to it, and its length is in proportion to its cell. */
static void
check_bars (StrataTable *table, const char *metric)
{
  g_autoptr (StrataChart) chart = chart_of (&strata_bars_chart, table, metric);

  if (chart->empty != NULL)
    return;

  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 4000 });
  StrataSeries series = strata_series_find (chart);
  double most = 0, most_ink = 0;
  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < scene->hits->len; i++)
      {
        const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);
        double value = strata_chart_get_value (chart, chart->column, hit->index), ink = measure_ink (scene, hit->box),
               parts = 0;

        for (guint part = 0; part < series.n_parts; part++)
          parts += strata_part_get_value (&series.parts[part], table, hit->index);
        REQUIRE (series.n_parts == 0 || parts == value, table, chart->column->id);
        most_ink = value > most ? ink : most_ink;
        most = fmax (most, value);
        REQUIRE (pass == 0 || most == 0 || fabs (ink / most_ink - value / most) < 0.01, table, chart->column->id);
      }
  seen[STACKED_BARS] += series.n_parts > 0;
}

static void
check_view (const Trial *trial, const StrataView *view)
{
  static const char *const stacked[] = { "total", "iotime", "e.total", "i.iotime" };
  g_autoptr (StrataTable) table = test_view_compute (trial->query, view->id);

  REQUIRE (table->n_rows > 0 || table->why_empty != NULL, table, "the reason");
  seen[EMPTY_TABLES] += table->n_rows == 0;
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[i];

      if (column->metric == NULL)
        continue;
      REQUIRE (!view->on_cpu_only || strata_metric_is_on_cpu (column->metric), table, column->id);
      check_total (trial, table, column);
      check_parts (trial, table, column);
    }
  for (guint i = 0; i < MIN (table->n_rows, ROWS_LOOKED_INTO); i++)
    {
      guint row = g_rand_int_range (trial->rand, 0, (gint32) table->n_rows);

      check_unmeasured (trial, table, row);
      if (i == 0)
        check_details (trial, table, row);
    }
  for (guint i = 0; i < G_N_ELEMENTS (stacked); i++)
    if (strata_table_find_column_by_id (table, stacked[i]) != NULL)
      check_bars (table, stacked[i]);
}

/* Each bar has its number above it. */
static void
check_histogram (const Trial *trial)
{
  g_autoptr (StrataTable) table = test_view_compute (trial->query, "io-latencies");
  g_autoptr (StrataChart) chart = chart_of (&strata_sizes_chart, table, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 4000, .is_figure = TRUE });
  gint64 calls = get_total (table, "ioreadcnt") + get_total (table, "iowritecnt") + get_total (table, "ioothercnt")
                 + get_total (table, "ioerrorcnt"),
         drawn = 0;

  if (calls == 0)
    return;
  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const StrataShape *shape = &g_array_index (scene->shapes, StrataShape, i);
      guint64 number;

      if (shape->type == STRATA_SHAPE_TEXT && shape->color == scene->palette->text
          && g_ascii_string_to_unsigned (shape->text, 10, 0, G_MAXINT, &number, NULL))
        drawn += (gint64) number;
    }
  REQUIRE (drawn == calls, table, "the bars");
  seen[HISTOGRAMS]++;
}

/* The areas of the states are to each other as the overview's totals are, and so are the summary's figures. */
static void
check_states (const Trial *trial, const StrataChartKind *kind)
{
  g_autoptr (StrataTable) overview = test_view_compute (trial->query, "overview");
  g_autoptr (StrataChart) chart = test_chart_new (kind, trial->query, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 3000, 3000 });
  StrataRunSummary *summary = strata_run_summary_compute (trial->query, NULL, NULL);
  StrataBox box = test_scene_get_hit (scene, STRATA_HIT_SAMPLES, STRATA_NONE);
  double areas[STRATA_N_STATES], whole = test_scene_get_cover (scene, box, scene->palette->leftover);
  gint64 total = get_total (overview, "total");

  REQUIRE (summary->thread_time == total, overview, "the summary");
  for (guint state = 0; state < STRATA_N_STATES; state++)
    {
      whole += areas[state] = test_scene_get_cover (scene, box, strata_palette_get_state (scene->palette, state));
      REQUIRE (MAX (summary->states[state], 0) == get_total (overview, strata_states[state].id), overview,
               "the summary");
    }
  for (guint state = 0; state < STRATA_N_STATES && total > 100 * MS; state++)
    REQUIRE (fabs (areas[state] / whole - (double) get_total (overview, strata_states[state].id) / (double) total)
                 < 0.03,
             overview, strata_states[state].id);
  seen[STATES] += total > 100 * MS;
  strata_run_summary_free (summary);
}

static void
check_lanes (const Trial *trial)
{
  const StrataProfile *profile = trial->mixed->profile;
  StrataLanes *lanes = strata_lanes_new (trial->query, NULL, NULL);
  StrataRange range = strata_query_get_range (trial->query);
  StrataRange time = { MAX (range.start, 0), MIN (range.end, 4000 * MS) };
  g_autoptr (StrataBins) bins = strata_bins_compute (lanes, NULL, 0, lanes->lanes->len, 1, time, 1000000, NULL);
  double drawn = 0,
         expected =
             (double) trial
                 ->expected[strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "total"))];

  for (guint32 lane = 0; lane < lanes->lanes->len; lane++)
    {
      const StrataCells *cells = strata_bins_get_track (bins, STRATA_TRACK (lane, STRATA_KIND_CLOCK, FALSE));

      for (guint i = 0; i < cells->n_cells; i++)
        drawn += cells->cells[i].weight;
    }
  g_assert_cmpfloat_with_epsilon (drawn, expected, MS);
  seen[LANES] += expected > 0;
  strata_lanes_free (lanes);
}

static void
check_flame (const Trial *trial)
{
  g_autoptr (StrataChart) chart = test_chart_new (&strata_flame_chart, trial->query, "totalcpu");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 4000, .is_figure = TRUE });

  for (guint i = 0; chart->empty == NULL && i < scene->hits->len; i++)
    {
      const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);
      double share = hit->box.width / test_scene_get_hit (scene, STRATA_HIT_ROW, chart->table->n_rows).width;

      REQUIRE (fabs (share - strata_table_get_share (chart->table, chart->column, hit->index)) < 0.002, chart->table,
               "a frame");
    }
}

static void
check_charts (const Trial *trial)
{
  check_histogram (trial);
  check_states (trial, &strata_states_chart);
  check_states (trial, &strata_timeline_chart);
  check_flame (trial);
  if (trial->only_spans)
    check_lanes (trial);
  /* Those that stack nothing must at least be drawn, or say why not. */
  for (const StrataChartKind *const *kind = strata_chart_kinds; *kind != NULL; kind++)
    {
      g_autoptr (StrataChart) chart = test_chart_new (*kind, trial->query, NULL);
      g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 600, .is_figure = TRUE });

      g_assert_true (chart->empty != NULL || scene->hits->len > 0 || *kind == &strata_spread_chart);
    }
}

static void
test_seed (gconstpointer data)
{
  guint32 seed = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (Mixed) mixed = mixed_new (seed, seed % 2 == 0);
  guint n_metrics = mixed->profile->metrics->len;
  g_autofree gint64 *expected = g_new (gint64, n_metrics), *totals = g_new (gint64, n_metrics);

  for (guint i = 0; i < QUESTIONS_PER_SEED; i++)
    {
      g_auto (MixedQuestion) question = { 0 };

      mixed_ask (mixed, rand, &question);
      for (guint metric = 0; metric < n_metrics; metric++)
        expected[metric] = mixed_sum (mixed, &question, strata_profile_get_metric (mixed->profile, metric));

      Trial trial = { mixed, question.query, rand, seed % 2 == 0, expected, totals };
      take_totals (&trial);
      for (const StrataView *const *view = strata_views (); *view != NULL; view++)
        check_view (&trial, *view);
      check_charts (&trial);
    }
}

static void
test_every_check_had_work (void)
{
  for (guint check = 0; check < N_CHECKS; check++)
    g_assert_cmpuint (seen[check], >=, N_SEEDS);
}

static void
add_seed (guint seed)
{
  g_autofree char *name = g_strdup_printf ("/consistency/seed-%u", seed);

  g_test_add_data_func (name, GUINT_TO_POINTER (seed), test_seed);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint seed = 0; seed < (g_test_thorough () ? 50 * N_SEEDS : N_SEEDS); seed++)
    add_seed (seed);
  if (!g_test_thorough ())
    add_seed (SEED_WITHOUT_PROCESSES);
  g_test_add_func ("/consistency/every-check-had-work", test_every_check_had_work);
  return g_test_run ();
}
