/* ask-while-downloading PATH: uses a profile while a download of its debug information hangs. A line on standard input
 * says that the server has the request, and the server answers once "cancelled" has been printed. */
#include "analysis/catalog.h"
#include "analysis/details/details.h"
#include "chart/catalog.h"
#include "readers/load.h"
#include "support/profiles.h"

#include <stdio.h>

#define TIME_BEFORE_CANCELLING (30 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  StrataQuery *query;
  GCancellable *cancellable;
  GError *error;
  GThread *thread;
} Task;

static gpointer
compute_lines (gpointer data)
{
  Task *task = data;

  return strata_view_compute (&strata_lines_view, task->query, NULL, task->cancellable, &task->error);
}

static void
start_lines (Task *task, StrataQuery *query)
{
  *task = (Task){ query, g_cancellable_new () };
  task->thread = g_thread_new ("lines", compute_lines, task);
}

static StrataTable *
finish_lines (Task *task)
{
  StrataTable *table = g_thread_join (task->thread);

  g_object_unref (task->cancellable);
  return table;
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (TIME_BEFORE_CANCELLING);
  g_cancellable_cancel (cancellable);
  return NULL;
}

/* Starts the clock for work that either ends by itself or has to notice the cancellation. */
static void
start_attempt (Task *task)
{
  *task = (Task){ .cancellable = g_cancellable_new () };
  task->thread = g_thread_new ("canceller", cancel_soon, task->cancellable);
}

/* Takes @result, and returns whether the work was cancelled. */
static gboolean
finish_attempt (Task *task, gpointer result, GDestroyNotify destroy)
{
  g_thread_join (task->thread);
  g_object_unref (task->cancellable);
  if (result != NULL)
    {
      destroy (result);
      return FALSE;
    }
  g_assert_error (task->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_error_free (task->error);
  return TRUE;
}

#define ATTEMPT(task, call, destroy) (start_attempt (task), finish_attempt (task, call, (GDestroyNotify) (destroy)))

static guint
cancel_everything (StrataQuery *query)
{
  const StrataEvents *events = strata_query_get_events (query, STRATA_KIND_IO, 0);
  guint n_cancelled = 0;
  Task task;

  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    n_cancelled +=
        ATTEMPT (&task, strata_view_compute (*view, query, NULL, task.cancellable, &task.error), strata_table_unref);
  for (const StrataChartKind *const *kind = strata_chart_kinds; *kind != NULL; kind++)
    n_cancelled +=
        ATTEMPT (&task, strata_chart_new (*kind, &(StrataChartSource){ &query, 1 }, task.cancellable, &task.error),
                 strata_chart_unref);
  n_cancelled += ATTEMPT (&task, strata_details_compute (query, task.cancellable, &task.error), g_ptr_array_unref);
  n_cancelled +=
      ATTEMPT (&task, strata_details_for_event (query, events, 0, task.cancellable, &task.error), g_ptr_array_unref);
  n_cancelled += ATTEMPT (&task, strata_query_narrow (query, "IN_FUNCTION('twice')", task.cancellable, &task.error),
                          strata_query_unref);
  return n_cancelled;
}

/* Also names the rows, as the main thread does when it paints them. */
static void
compute_every_view (StrataQuery *query)
{
  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    {
      g_autoptr (StrataTable) table = test_view_compute (query, (*view)->id);

      for (guint row = 0; row < table->n_rows; row++)
        g_free (strata_table_dup_name (table, row));
    }
}

static StrataSettings *
allow_downloads (void)
{
  g_autoptr (StrataSettings) defaults = strata_settings_new ();
  g_autoptr (StrataSettings) colored =
      strata_settings_with (defaults, STRATA_SETTING_LANE_COLOR, (const char *[]){ "function", NULL }, NULL);

  return strata_settings_with (colored, STRATA_SETTING_DEBUGINFOD, (const char *[]){ "on", NULL }, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (StrataProfile) profile =
      strata_profile_load ((const char *[]){ argv[1], NULL }, &(StrataLoadOptions){ 0 }, NULL, NULL);
  g_autoptr (StrataSettings) settings = allow_downloads ();
  g_autoptr (StrataQuery) plain = test_query_new (profile, NULL);
  g_autoptr (StrataQuery) downloading = strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);
  Task first, second;

  g_assert_cmpint (setvbuf (stdout, NULL, _IOLBF, 0), ==, 0);
  start_lines (&first, downloading);
  g_assert_cmpint (getchar (), ==, '\n');
  compute_every_view (plain);
  puts ("answered without symbols");

  /* These wait for the first task. Once that is cancelled too, the second takes over its download. */
  guint n_cancelled = cancel_everything (downloading);
  start_lines (&second, downloading);
  g_cancellable_cancel (first.cancellable);
  g_assert_null (finish_lines (&first));
  g_assert_error (first.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_error_free (first.error);
  printf ("cancelled %u\n", n_cancelled);

  g_autoptr (StrataTable) lines = finish_lines (&second);
  g_assert_no_error (second.error);
  for (guint row = 0; row < lines->n_rows; row++)
    {
      g_autofree char *name = strata_table_dup_name (lines, row);

      puts (name);
    }
  return 0;
}
