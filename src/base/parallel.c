#include "base/parallel.h"

void
strata_progress_expect (StrataProgress *self, gsize work)
{
  if (self != NULL)
    g_atomic_pointer_add (&self->total, (gssize) work);
}

void
strata_progress_advance (StrataProgress *self, gsize work)
{
  if (self != NULL)
    g_atomic_pointer_add (&self->done, (gssize) work);
}

double
strata_progress_get_fraction (StrataProgress *self)
{
  gssize total = self != NULL ? g_atomic_pointer_add (&self->total, 0) : 0;

  return total > 0 ? MIN (1.0, (double) g_atomic_pointer_add (&self->done, 0) / (double) total) : 0.0;
}

typedef struct
{
  guint n_items;
  StrataItemFunc func;
  gpointer data;
  GCancellable *cancellable;
  gint next_item;
  gint next_worker;
} Work;

static gpointer
take_items (gpointer data)
{
  Work *work = data;
  guint worker = g_atomic_int_add (&work->next_worker, 1);

  g_assert (worker < STRATA_MAX_WORKERS);
  while (!g_cancellable_is_cancelled (work->cancellable))
    {
      guint item = g_atomic_int_add (&work->next_item, 1);

      if (item >= work->n_items)
        break;
      work->func (item, worker, work->data);
    }
  return NULL;
}

gboolean
strata_parallel_for (guint n_items, StrataItemFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  Work work = { n_items, func, data, cancellable, 0, 0 };
  GThread *threads[STRATA_MAX_WORKERS] = { NULL };
  /* Starting a thread costs about as much as a small item, and so does counting the CPUs. */
  guint n_workers = n_items / 2 < 2 ? 1 : MIN (n_items / 2, MIN (g_get_num_processors (), STRATA_MAX_WORKERS));

  for (guint i = 1; i < n_workers; i++)
    threads[i] = g_thread_try_new ("strata-worker", take_items, &work, NULL);
  take_items (&work);
  for (guint i = 1; i < n_workers; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
