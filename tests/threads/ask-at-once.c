/* ask-at-once PATH FILTER…: asks one profile for every view and chart, from several threads at once, and
 * fails if an answer is not the one that a profile of its own gives to a single thread. */
#include "analysis/catalog.h"
#include "analysis/details/details.h"
#include "chart/catalog.h"
#include "readers/load.h"
#include "support/profiles.h"

#define N_ASKERS 3
#define ROWS_SHOWN 20

typedef struct
{
  StrataProfile *profile;
  char **filters;
  guint first;         /* each asker starts elsewhere, so that different questions meet too */
  GHashTable *answers; /* by question */
} Asker;

static void
describe_table (StrataTable *table, GString *answer)
{
  StrataOrderSpec spec = strata_order_spec_for (table);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, NULL, NULL);
  guint n_top;
  const guint32 *top = strata_order_get_children (order, STRATA_TOTAL_ROW, &n_top);

  g_string_append_printf (answer, "%u rows\n", table->n_rows);
  for (guint place = 0; place < MIN (n_top, ROWS_SHOWN); place++)
    {
      guint row = top[place];
      g_autofree char *name = strata_table_dup_name (table, row);

      g_string_append (answer, name);
      for (guint i = 0; i < table->columns->len; i++)
        {
          g_autofree char *cell = strata_table_format_cell (table, table->columns->pdata[i], row);

          g_string_append_printf (answer, "|%s", cell);
        }
      g_string_append_c (answer, '\n');
    }
}

static void
ask_view (Asker *self, StrataQuery *query, const StrataView *view)
{
  if (!strata_view_has_data (view, self->profile))
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (StrataTable) table = strata_view_compute (view, query, NULL, NULL, &error);
  GString *answer = g_string_new (NULL);

  g_assert_no_error (error);
  describe_table (table, answer);
  g_hash_table_insert (self->answers,
                       g_strdup_printf ("view %s of “%s”", view->id, strata_query_get_expression (query)),
                       g_string_free (answer, FALSE));
}

static void
ask_details (Asker *self, StrataQuery *query)
{
  g_autoptr (GPtrArray) details = strata_details_compute (query, NULL, NULL);
  GString *answer = g_string_new (NULL);

  for (guint i = 0; i < details->len; i++)
    describe_table (((StrataDetail *) details->pdata[i])->table, answer);
  g_hash_table_insert (self->answers, g_strdup_printf ("details of “%s”", strata_query_get_expression (query)),
                       g_string_free (answer, FALSE));
}

static gpointer
lay_out (gpointer chart)
{
  g_autoptr (StrataScene) scene = strata_chart_lay_out (chart, &(StrataViewport){ 900, 600 }, NULL, NULL);
  GString *answer = g_string_new (NULL);

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const StrataShape *shape = &g_array_index (scene->shapes, StrataShape, i);

      g_string_append_printf (answer, "%.0f %.0f %.0f %.0f %s\n", shape->x, shape->y, shape->width, shape->height,
                              shape->text != NULL ? shape->text : "");
    }
  return g_string_free (answer, FALSE);
}

/* The window can paint a chart while it exports it. */
static void
ask_chart (Asker *self, StrataQuery *query, const StrataChartKind *kind)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (StrataChart) chart = strata_chart_new (kind, &(StrataChartSource){ &query, 1 }, NULL, &error);

  g_assert_no_error (error);

  GThread *other = g_thread_new ("painter", lay_out, chart);
  char *answer = lay_out (chart);
  g_autofree char *other_answer = g_thread_join (other);

  g_assert_cmpstr (answer, ==, other_answer);
  g_hash_table_insert (self->answers,
                       g_strdup_printf ("chart %s of “%s”", kind->id, strata_query_get_expression (query)), answer);
}

static gpointer
ask_all (gpointer data)
{
  Asker *self = data;
  guint n_views = g_strv_length ((GStrv) strata_views ());

  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (char **filter = self->filters; *filter != NULL; filter++)
    {
      g_autoptr (StrataQuery) query = test_query_new (self->profile, *filter);

      for (guint i = 0; i < n_views; i++)
        ask_view (self, query, strata_views ()[(i + self->first * n_views / 2) % n_views]);
      ask_details (self, query);
      for (const StrataChartKind *const *kind = strata_chart_kinds; *kind != NULL; kind++)
        ask_chart (self, query, *kind);
    }
  strata_profile_unref (self->profile);
  return NULL;
}

static StrataProfile *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  StrataProfile *profile =
      strata_profile_load ((const char *[]){ path, NULL }, &(StrataLoadOptions){ 0 }, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

static void
assert_same_answers (GHashTable *answers, GHashTable *expected)
{
  GHashTableIter iter;
  gpointer question, answer;

  g_hash_table_iter_init (&iter, expected);
  while (g_hash_table_iter_next (&iter, &question, &answer))
    if (g_strcmp0 (g_hash_table_lookup (answers, question), answer) != 0)
      g_error ("The %s is\n%s\nand not\n%s", (char *) question, (char *) g_hash_table_lookup (answers, question),
               (char *) answer);
}

int
main (int argc, char **argv)
{
  StrataProfile *shared = load (argv[1]);
  Asker askers[N_ASKERS], alone = { load (argv[1]), argv + 2 };
  GThread *threads[N_ASKERS];

  for (guint i = 0; i < N_ASKERS; i++)
    {
      askers[i] = (Asker){ strata_profile_ref (shared), argv + 2, i };
      threads[i] = g_thread_new ("asker", ask_all, &askers[i]);
    }
  strata_profile_unref (shared);
  for (guint i = 0; i < N_ASKERS; i++)
    g_thread_join (threads[i]);

  ask_all (&alone);
  for (guint i = 0; i < N_ASKERS; i++)
    {
      assert_same_answers (askers[i].answers, alone.answers);
      g_hash_table_unref (askers[i].answers);
    }
  g_print ("%u\n", g_hash_table_size (alone.answers));
  g_hash_table_unref (alone.answers);
  return 0;
}
