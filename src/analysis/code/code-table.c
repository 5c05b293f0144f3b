#include "analysis/code/code-table-private.h"

#include "analysis/stacks/paths-private.h"

StrataCodeData *
strata_code_data_new (StrataPaths *paths)
{
  StrataCodeData *self = g_new0 (StrataCodeData, 1);

  self->paths = paths;
  self->rows = g_array_new (FALSE, FALSE, sizeof (StrataCodeRow));
  self->subject = g_new0 (char *, 1);
  return self;
}

void
strata_code_data_free (gpointer data)
{
  StrataCodeData *self = data;

  if (self->texts != NULL)
    self->free_texts (self->texts);
  g_strfreev (self->subject);
  g_free (self->rows_of_nodes);
  g_array_unref (self->rows);
  g_free (self);
}

static const StrataCodeData *
get_data (const StrataTable *table)
{
  return table->destroy_data == strata_code_data_free ? table->data : NULL;
}

const StrataCodeRow *
strata_code_table_get_row (const StrataTable *table, guint row)
{
  const StrataCodeData *data = get_data (table);

  return data != NULL && row < table->n_rows ? &g_array_index (data->rows, StrataCodeRow, row) : NULL;
}

const guint32 *
strata_code_table_get_rows_of_nodes (const StrataTable *table)
{
  return get_data (table) != NULL ? get_data (table)->rows_of_nodes : NULL;
}

const char *const *
strata_code_table_get_subject (const StrataTable *table)
{
  return get_data (table) != NULL ? (const char *const *) get_data (table)->subject : NULL;
}

double
strata_code_table_get_subject_share (const StrataTable *table)
{
  g_assert (get_data (table) != NULL);

  return get_data (table)->subject_share;
}

StrataRowFacts
strata_code_describe_row (const StrataTable *table, gint64 key)
{
  const StrataCodeData *data = table->data;
  const StrataCodeRow *row = &g_array_index (data->rows, StrataCodeRow, key);
  guint32 function = strata_paths_get_function (data->paths, row->node);
  guint32 object = function != STRATA_NONE ? strata_paths_get_function_object (data->paths, function) : STRATA_NONE;

  return (StrataRowFacts){ data->paths, row->type, row->node, function,
                           object != STRATA_NONE ? strata_profile_get_object (data->paths->profile, object) : NULL };
}
