/* The steps of the critical path, in their order. */
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"
#include "analysis/waits/job-names.h"
#include "analysis/waits/path-sums.h"
#include "analysis/waits/wait-names.h"
#include "base/units.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  StrataPathSums *sums;
  StrataSites sites;
  const char *const *job_files;
} Steps;

static void
steps_free (gpointer data)
{
  strata_path_sums_free (((Steps *) data)->sums);
  g_free (data);
}

static const StrataPathStep *
get_step (const StrataTable *table, gint64 key)
{
  return &((const Steps *) table->data)->sums->path->steps[key];
}

static guint32
get_process (const StrataTable *table, gint64 key)
{
  return strata_profile_get_thread (strata_table_get_profile (table), get_step (table, key)->thread)->process;
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (strata_profile_get_thread (strata_table_get_profile (table), get_step (table, key)->thread)->label);
}

static char *
dup_label (const StrataTable *table, gint64 key)
{
  return g_strjoin (" · ",
                    strata_profile_get_thread_label (strata_table_get_profile (table), get_step (table, key)->thread),
                    ((const Steps *) table->data)->job_files[get_process (table, key)], NULL);
}

static char *
dup_identity (const StrataTable *table, gint64 key)
{
  const char *name = strata_profile_get_thread (strata_table_get_profile (table), get_step (table, key)->thread)->name;

  return g_strjoin ("\n", name != NULL ? name : "", ((const Steps *) table->data)->job_files[get_process (table, key)],
                    NULL);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const StrataPathStep *step = get_step (table, key);

  return g_strdup_printf ("THREAD_INDEX == %u && BETWEEN(%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ")", step->thread,
                          step->time.start, step->time.end);
}

static guint32
get_stack (const StrataTable *table, gint64 key)
{
  return ((const Steps *) table->data)->sums->steps[key].stack;
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  return strata_sites_dup_location (&((const Steps *) table->data)->sites, get_stack (table, key));
}

static char *
dup_site (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_sites_describe (&((const Steps *) table->data)->sites, get_stack (table, table->keys[row]));
}

static char *
dup_job_file (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (((const Steps *) table->data)->job_files[get_process (table, table->keys[row])]);
}

static char *
dup_reason (const StrataTable *table, guint row, gboolean as_title)
{
  guint32 wait = get_step (table, table->keys[row])->wait;
  const StrataTerm *reason =
      wait != STRATA_NONE
          ? &strata_wait_reasons[strata_profile_get_wait (strata_table_get_profile (table), wait)->reason]
          : NULL;

  return reason != NULL ? g_strdup (as_title ? _ (reason->title) : reason->id) : NULL;
}

static char *
dup_reason_id (const StrataTable *table, const StrataColumn *column, guint row)
{
  return dup_reason (table, row, FALSE);
}

static char *
dup_reason_title (const StrataTable *table, const StrataColumn *column, guint row)
{
  return dup_reason (table, row, TRUE);
}

static char *
dup_waker (const StrataTable *table, const StrataColumn *column, guint row)
{
  guint32 wait = get_step (table, table->keys[row])->wait;

  return wait != STRATA_NONE ? strata_wait_dup_waker (&((const Steps *) table->data)->sites,
                                                      strata_profile_get_wait (strata_table_get_profile (table), wait))
                             : NULL;
}

static StrataColumn *
add_metric (StrataTable *table, const char *id)
{
  return strata_table_take_metric (table, strata_profile_find_metric (strata_table_get_profile (table), id),
                                   STRATA_FLAVOR_NONE, g_new0 (gint64, table->n_rows + 1));
}

static void
add_columns (StrataTable *table)
{
  const StrataPathSums *sums = ((const Steps *) table->data)->sums;
  StrataRange range = strata_query_get_range (table->query);
  StrataColumn *start =
      strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *end = strata_table_add_column (table, "end", _ ("End"), STRATA_UNIT_TIME,
                                               STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);
  StrataColumn *time = add_metric (table, "total"), *cpu = add_metric (table, "totalcpu"),
               *queued = add_metric (table, "wait");
  StrataColumn *blocked = strata_table_add_column (table, "blocked", _ ("Blocked"), STRATA_UNIT_NS, 0);
  StrataColumn *unexplained = strata_table_add_column (table, "unexplained", _ ("Unexplained"), STRATA_UNIT_NS, 0);

  for (guint row = 0; row <= table->n_rows; row++)
    {
      const StrataStepSums *step = row < table->n_rows ? &sums->steps[table->keys[row]] : &sums->total;

      time->values[row] = strata_step_sums_get_time (step);
      cpu->values[row] = step->cpu;
      queued->values[row] = step->queued;
      blocked->values[row] = step->blocked;
      unexplained->values[row] = step->unexplained;
      if (row == table->n_rows)
        break;
      start->values[row] = MAX (get_step (table, table->keys[row])->time.start, range.start);
      end->values[row] = MIN (get_step (table, table->keys[row])->time.end, range.end);
    }
  strata_table_add_text (table, "site", _ ("Mostly In"), 0, dup_site);
  strata_table_add_text (table, "reason", _ ("After Waiting For"), 0, dup_reason_id)->dup_label = dup_reason_title;
  strata_table_add_text (table, "waker", _ ("Woken By"), STRATA_COLUMN_HIDDEN, dup_waker);
  strata_table_add_text (table, "file", _ ("File"), STRATA_COLUMN_HIDDEN, dup_job_file);
  strata_table_add_process (table, get_process);
  strata_table_find_column (table, "process")->flags |= STRATA_COLUMN_HIDDEN;
}

static void
prepare_names (const StrataTable *table)
{
  const Steps *self = table->data;
  const StrataProfile *profile = strata_table_get_profile (table);
  g_autofree guint8 *is_named = g_new0 (guint8, profile->stacks.len);

  for (guint row = 0; row < table->n_rows; row++)
    {
      guint32 wait = get_step (table, table->keys[row])->wait;

      is_named[get_stack (table, table->keys[row])] = TRUE;
      is_named[wait != STRATA_NONE ? strata_profile_get_wait (profile, wait)->waker_stack : STRATA_EMPTY_STACK] = TRUE;
    }
  for (guint32 stack = 0; stack < profile->stacks.len; stack++)
    if (is_named[stack])
      strata_sites_prepare (&self->sites, stack);
}

static void
note_gaps (StrataTable *table, const StrataCriticalPath *path)
{
  g_autofree char *start = path->n_steps > 0 ? strata_format_value (STRATA_UNIT_TIME, path->steps[0].time.start) : NULL;
  const StrataProfile *profile = strata_table_get_profile (table);

  if (strata_profile_get_run (profile, 0)->n_ranks > 1)
    strata_warnings_add (
        table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "path-incomplete",
        _ ("The path does not follow MPI's messages, so it may stay on a rank that was only waiting for another."));
  else if (start != NULL && profile->runs->len == 1 && path->steps[0].thread > 0)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "path-incomplete",
                         _ ("The path is not known before %s, because nothing shows who started %s."), start,
                         strata_profile_get_thread_label (profile, path->steps[0].thread));
}

static StrataTable *
compute_critical_path (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind step_rows = { STRATA_SUBJECT_OTHER,  dup_name,  dup_filter,
                                           dup_identity,          get_stack, dup_location,
                                           .dup_label = dup_label };
  StrataProfile *profile = strata_query_get_profile (request->query);

  if (!strata_profile_has_wakers (profile))
    return strata_table_new_without_wakers (request->query, &step_rows);

  StrataPathSums *sums = strata_path_sums_compute (request->query, request->cancellable, error);
  if (sums == NULL)
    return NULL;

  StrataTable *table = strata_table_new (sums->query, &step_rows, sums->path->n_steps);
  table->data =
      g_memdup2 (&(Steps){ sums, strata_sites_for (sums->query, STRATA_CLOCK_KINDS), strata_get_job_files (profile) },
                 sizeof (Steps));
  table->destroy_data = steps_free;
  table->n_rows = 0;
  for (guint step = 0; step < sums->path->n_steps; step++)
    if (strata_step_sums_get_time (&sums->steps[step]) > 0)
      table->keys[table->n_rows++] = step;
  add_columns (table);
  prepare_names (table);
  note_gaps (table, sums->path);
  return table;
}

const StrataView strata_critical_path_view = { "critical-path",      N_ ("Critical Path"),  STRATA_SECTION_WAITS,
                                               STRATA_CLOCK_KINDS,   compute_critical_path, strata_profile_has_wakers,
                                               .of_one_repeat = TRUE };
