#include "readers/hpctoolkit/v3-plot.h"

#include <glib/gi18n-lib.h>

#define ROW_SIZE 24
#define ENTRY_SIZE 8

typedef struct
{
  guint32 context;
  guint32 column;
  float value;
} Value;

typedef struct
{
  const char *path;
  HpcRegion index;
  guint n_threads;
  GMutex lock;
  GPtrArray *by_thread; /* GArray of Value, in the order of threads.db; NULL until read */
  GError *damage;
} Plot;

static void
plot_free (gpointer data)
{
  Plot *self = data;

  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->by_thread, g_ptr_array_unref);
  g_clear_error (&self->damage);
  g_free (self);
}

static gboolean
read_row (Plot *self, HpcDatabase *database, HpcFile *entries, const guint8 *row)
{
  Value value = { hpc_database_find_context (database, hpc_be32 (row)), hpc_be32 (row + 4) };
  guint64 count = hpc_be64 (row + 16);

  if (count > self->n_threads || !hpc_file_holds (entries, hpc_be64 (row + 8), count, ENTRY_SIZE))
    return FALSE;
  if (value.context == STRATA_NONE || hpc_columns_find (database->thread_columns, value.column) == NULL)
    return TRUE;

  const guint8 *entry = hpc_file_peek (entries, hpc_be64 (row + 8), count * ENTRY_SIZE);
  for (guint64 i = 0; entry != NULL && i < count; i++, entry += ENTRY_SIZE)
    {
      if (hpc_be32 (entry) >= self->n_threads || (i > 0 && hpc_be32 (entry) <= hpc_be32 (entry - ENTRY_SIZE)))
        return FALSE;
      value.value = hpc_be_float (entry + 4);
      g_array_append_val ((GArray *) g_ptr_array_index (self->by_thread, hpc_be32 (entry)), value);
    }
  return entry != NULL;
}

static gboolean
transpose (Plot *self, HpcDatabase *database, GError **error)
{
  g_autoptr (HpcFile) index = hpc_file_open (self->path, error);
  g_autoptr (HpcFile) entries = index != NULL ? hpc_file_open (self->path, error) : NULL;
  guint64 previous = 0;

  self->by_thread = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint i = 0; i < self->n_threads; i++)
    g_ptr_array_add (self->by_thread, g_array_new (FALSE, FALSE, sizeof (Value)));

  for (guint64 i = 0; entries != NULL && i < self->index.size / ROW_SIZE; i++)
    {
      const guint8 *row = hpc_file_peek (index, self->index.start + i * ROW_SIZE, ROW_SIZE);

      if (row == NULL)
        return hpc_fail_cut (self->path, error);
      if (hpc_be64 (row) <= previous || !read_row (self, database, entries, row))
        return hpc_fail_damaged (self->path, _ ("its values are out of order"), error);
      previous = hpc_be64 (row);
    }
  return entries != NULL;
}

static gboolean
read_values (HpcDatabase *database, const HpcThread *thread, HpcValueTable *value_table, GError **error)
{
  Plot *self = database->values_data;

  g_mutex_lock (&self->lock);
  if (self->by_thread == NULL)
    transpose (self, database, &self->damage);
  g_mutex_unlock (&self->lock);

  if (self->damage != NULL)
    {
      g_propagate_error (error, g_error_copy (self->damage));
      return FALSE;
    }

  const GArray *values = g_ptr_array_index (self->by_thread, thread->values.offset);
  for (guint i = 0; i < values->len; i++)
    {
      Value value = g_array_index (values, Value, i);

      hpc_database_add_value (database, value_table, value.context,
                              hpc_columns_find (database->thread_columns, value.column), value.value);
    }
  return TRUE;
}

gboolean
hpc_read_plot (HpcDatabase *database, const HpcExperiment *experiment, GError **error)
{
  HpcV3Header header;
  g_autoptr (HpcFile) file = hpc_open_v3 (experiment, HPC_V3_PLOT, &header, error);

  if (file == NULL)
    return FALSE;
  if (header.index.size % ROW_SIZE != 0 || header.n_threads != database->threads->len)
    return hpc_fail_damaged (file->path, _ ("its length does not match its header"), error);

  Plot *self = g_new0 (Plot, 1);
  self->path = experiment->v3_paths[HPC_V3_PLOT];
  self->index = header.index;
  self->n_threads = database->threads->len;
  g_mutex_init (&self->lock);
  strata_profile_keep (database->profile, self, plot_free);

  for (guint i = 0; i < self->n_threads; i++)
    hpc_database_get_thread (database, i)->values = (HpcExtent){ self->path, i, header.index.size / ROW_SIZE };
  database->read_values = read_values;
  database->values_data = self;
  return TRUE;
}
