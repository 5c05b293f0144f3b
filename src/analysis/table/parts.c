#include "analysis/table/parts.h"

#include "analysis/query/measured.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* If the table lacks the nearest whole, or fewer processes measured that whole than the part, this takes the next
 * larger whole. */
const StrataColumn *
strata_table_find_whole (const StrataTable *table, const StrataColumn *column)
{
  const StrataProfile *profile = strata_query_get_profile (table->query);
  const StrataMetric *metric = column->metric;

  if (metric == NULL || (column->flags & STRATA_COLUMN_NO_SHARE))
    return NULL;

  for (StrataColumnKey key = column->key; metric->whole != NULL;
       metric = strata_profile_find_metric (profile, metric->whole))
    {
      key.name = metric->whole;

      const StrataColumn *whole = strata_table_find_keyed_column (table, &key);
      if (whole == NULL)
        continue;

      const StrataMetricGroup *group = strata_query_find_group (table->query, whole->metric);
      if (group == NULL || group == strata_query_find_group (table->query, column->metric))
        return whole;
    }
  return NULL;
}

static gboolean
is_part_empty (const StrataPart *self, const StrataTable *table)
{
  for (guint row = 0; row < table->n_rows; row++)
    if (strata_part_get_value (self, table, row) != 0)
      return FALSE;
  return TRUE;
}

guint
strata_parts_list (const StrataTable *table, const StrataColumn *const *columns, guint n_columns, StrataPart *parts)
{
  guint n_parts = 0;

  for (guint i = 0; i < n_columns; i++)
    {
      StrataPart part = { columns[i] };

      for (guint j = 0; part.column != NULL && j < n_columns; j++)
        if (columns[j] != NULL && strata_table_find_whole (table, columns[j]) == part.column
            && !strata_table_column_is_empty (table, columns[j]))
          {
            g_assert (part.except == NULL);
            part.except = columns[j];
          }
      if (part.column != NULL && !is_part_empty (&part, table))
        parts[n_parts++] = part;
    }
  return n_parts;
}

static double
get_finite (const StrataTable *table, const StrataColumn *column, guint row)
{
  double value = column != NULL ? strata_table_get_real (table, column, row) : 0;

  return isfinite (value) ? value : 0;
}

double
strata_part_get_value (const StrataPart *self, const StrataTable *table, guint row)
{
  return get_finite (table, self->column, row) - get_finite (table, self->except, row);
}

char *
strata_part_dup_title (const StrataPart *self)
{
  gboolean has_flavor = self->column->metric != NULL && self->column->key.flavor != STRATA_FLAVOR_NONE;
  const char *title = has_flavor ? self->column->metric->title : self->column->title;

  /* Translators: as in "Other Calls without Fsyncs". */
  return self->except != NULL ? g_strdup_printf (_ ("%s without %s"), title, self->except->metric->title)
                              : g_strdup (title);
}

guint
strata_parts_list_states (const StrataTable *table, StrataColumnKey key, StrataPart *parts)
{
  const StrataColumn *columns[STRATA_MAX_STATE_PARTS];

  for (guint state = 0; state < STRATA_N_STATES; state++)
    {
      key.name = strata_states[state].id;
      columns[state] = strata_table_find_keyed_column (table, &key);
    }
  columns[STRATA_N_STATES] = strata_table_find_column (table, "leftover");
  return strata_parts_list (table, columns, G_N_ELEMENTS (columns), parts);
}
