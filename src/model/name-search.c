#include "model/name-search.h"

#include "analysis/table/order.h"
#include "analysis/table/view.h"
#include "model/selection.h"

struct _StrataNameIndex
{
  StrataQuery *query;
  GPtrArray *views;
  guint limit;
  GMutex lock;
  GPtrArray *tables; /* of the first views */
};

typedef struct
{
  StrataNameIndex *index;
  char *text;
} Search;

StrataNameIndex *
strata_name_index_new (StrataQuery *query, const StrataView *const *views, guint limit)
{
  StrataNameIndex *self = g_atomic_rc_box_new0 (StrataNameIndex);

  *self = (StrataNameIndex){ strata_query_ref (query), g_ptr_array_new (), limit,
                             .tables = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_table_unref) };
  g_mutex_init (&self->lock);
  for (; *views != NULL; views++)
    if (strata_view_has_data (*views, strata_query_get_profile (query)))
      g_ptr_array_add (self->views, (gpointer) *views);
  return self;
}

static void
name_index_clear (gpointer data)
{
  StrataNameIndex *self = data;

  g_ptr_array_unref (self->tables);
  g_ptr_array_unref (self->views);
  g_mutex_clear (&self->lock);
  strata_query_unref (self->query);
}

void
strata_name_index_unref (StrataNameIndex *self)
{
  g_atomic_rc_box_release_full (self, name_index_clear);
}

static gboolean
compute_tables (StrataNameIndex *self, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->tables->len < self->views->len)
    {
      StrataTable *table =
          strata_view_compute (self->views->pdata[self->tables->len], self->query, NULL, cancellable, error);

      if (table == NULL)
        return FALSE;
      g_ptr_array_add (self->tables, table);
    }
  return TRUE;
}

static gpointer
find_names (gpointer data, GCancellable *cancellable, GError **error)
{
  const Search *search = data;
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_selection_unref);

  if (!compute_tables (search->index, cancellable, error))
    return NULL;
  for (guint i = 0; i < search->index->tables->len; i++)
    {
      StrataTable *table = search->index->tables->pdata[i];
      StrataOrderSpec spec = table->row_kind->is_axis ? (StrataOrderSpec){ 0 } : strata_order_spec_for (table);
      guint n_rows;

      spec.search = *search->text != '\0' ? search->text : NULL;
      spec.limit = search->index->limit;

      g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, cancellable, error);

      if (order == NULL)
        return NULL;

      const guint32 *rows = strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows);

      for (guint j = 0; j < n_rows; j++)
        g_ptr_array_add (found, strata_selection_new_row (table, rows[j]));
    }
  return g_steal_pointer (&found);
}

static void
search_free (gpointer data)
{
  Search *search = data;

  strata_name_index_unref (search->index);
  g_free (search->text);
  g_free (search);
}

StrataJob *
strata_name_job_new (StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { find_names, search_free, (GDestroyNotify) g_ptr_array_unref };

  return strata_job_new (NULL, &work, done, owner);
}

void
strata_name_job_start (StrataJob *job, StrataNameIndex *index, const char *text)
{
  Search search = { g_atomic_rc_box_acquire (index), g_strdup (text) };

  strata_job_start (job, g_memdup2 (&search, sizeof search));
}
