#include "model/table-job.h"

#include "analysis/compare/compare.h"

typedef struct
{
  const StrataView *view;
  GPtrArray *queries;
  GStrv subject;
} Input;

static gpointer
compute_table (gpointer data, GCancellable *cancellable, GError **error)
{
  Input *input = data;

  return strata_compare_view (input->view, (StrataQuery *const *) input->queries->pdata, input->queries->len,
                              (const char *const *) input->subject, cancellable, error);
}

static void
input_free (gpointer data)
{
  Input *input = data;

  g_ptr_array_unref (input->queries);
  g_strfreev (input->subject);
  g_free (input);
}

StrataJob *
strata_table_job_new (StrataViewState *state, StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { compute_table, input_free, (GDestroyNotify) strata_table_unref };

  return strata_job_new (strata_view_state_get_jobs (state), &work, done, owner);
}

void
strata_table_job_start (StrataJob *job, StrataViewState *state, const StrataView *view, const char *const *subject)
{
  Input input = { view, g_ptr_array_ref (strata_view_state_get_queries (state)), g_strdupv ((GStrv) subject) };

  strata_job_start (job, g_memdup2 (&input, sizeof input));
}
