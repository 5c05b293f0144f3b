#include "model/table-job.h"

#include "analysis/compare/compare.h"
#include "analysis/details/users-code.h"
#include "analysis/views/list.h"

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
  StrataQuery *const *queries = (StrataQuery *const *) input->queries->pdata;
  guint n_names = input->subject != NULL ? g_strv_length (input->subject) : 0;
  g_autofree char *caller =
      input->view == &strata_source_view && n_names > 0
          ? strata_find_users_caller (queries[input->queries->len - 1], input->subject[n_names - 1], cancellable, NULL)
          : NULL;

  return strata_compare_view (input->view, queries, input->queries->len,
                              caller != NULL ? (const char *const[]){ caller, NULL }
                                             : (const char *const *) input->subject,
                              cancellable, error);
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
strata_table_job_start (StrataJob *job, GPtrArray *queries, const StrataView *view, const char *const *subject)
{
  Input input = { view, g_ptr_array_ref (queries), g_strdupv ((GStrv) subject) };

  strata_job_start (job, g_memdup2 (&input, sizeof input));
}
