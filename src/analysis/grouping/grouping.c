#include "analysis/grouping/grouping.h"

#include "analysis/grouping/untraced-calls.h"
#include "base/sort.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

StrataTable *
strata_group_events (const StrataViewRequest *request, const StrataGrouping *grouping, const StrataRowKind *row_kind,
                     StrataTotalsFlags flags, GError **error)
{
  g_autoptr (StrataTotals) totals = strata_totals_compute (request->query, grouping, request->cancellable, error);

  if (totals == NULL)
    return NULL;

  StrataTable *table = strata_totals_to_table (totals, row_kind, flags);
  g_autofree char *untraced =
      grouping->kinds == STRATA_IO_KINDS ? strata_describe_untraced_calls (request->query, TRUE) : NULL;
  if (untraced != NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_IO_KINDS, "untraced-calls", "%s %s", untraced,
                         _ ("Record with “strata record”, which traces them."));
  return table;
}

static void
get_one_key (StrataBatch *batch, gint64 *keys, gpointer unused)
{
  memset (keys, 0, batch->n_events * sizeof *keys);
}

StrataTable *
strata_sum_all_events (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_STACK, get_one_key, NULL, 1 };
  g_autoptr (StrataTotals) totals = strata_totals_compute (query, &grouping, cancellable, error);

  return totals != NULL ? strata_totals_to_table (totals, NULL, STRATA_TOTALS_MEASURED) : NULL;
}

StrataTable *
strata_table_new_without_wakers (StrataQuery *query, const StrataRowKind *row_kind)
{
  StrataTable *table = strata_table_new (query, row_kind, 0);
  g_autoptr (GError) advice = NULL;

  if (!strata_profile_check_wakers (strata_query_get_profile (query), &advice))
    strata_table_add_reason (table, STRATA_SEVERITY_WARNING, "not-recorded", advice->message);
  return table;
}

gboolean
strata_view_always_has_data (const StrataProfile *profile)
{
  return TRUE;
}

gboolean
strata_profile_has_field (const StrataProfile *profile, StrataKinds kinds, StrataField field)
{
  for (guint i = 0; i < profile->events->len; i++)
    {
      const StrataEvents *events = g_ptr_array_index (profile->events, i);

      if ((kinds & STRATA_KIND_BIT (events->kind)) && (events->fields & STRATA_FIELD_BIT (field)))
        return TRUE;
    }
  return FALSE;
}

gboolean
strata_profile_has_costly_threads (const StrataProfile *profile)
{
  const guint64 max_values = 3000000;

  for (guint i = 0; i < profile->events->len; i++)
    {
      const StrataEvents *events = g_ptr_array_index (profile->events, i);

      if (events->kind == STRATA_KIND_VALUE && (events->fields & STRATA_FIELD_BIT (STRATA_FIELD_THREAD)))
        return events->load != NULL && strata_events_count (events) > max_values;
    }
  return FALSE;
}

gint64
strata_totals_get_sum (const StrataTotals *totals, const char *metric, guint index)
{
  const StrataProfile *profile = strata_query_get_profile (totals->query);
  const gint64 *sums =
      totals->sums[strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, metric))];

  return sums != NULL ? sums[index] : 0;
}

void
strata_table_add_member (StrataTable *table, const char *id, const char *title, StrataUnit unit, GArray *records,
                         gsize offset)
{
  StrataColumn *column =
      strata_table_add_column (table, id, title, unit, STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);

  for (guint row = 0; row < table->n_rows; row++)
    column->values[row] =
        G_STRUCT_MEMBER (gint64, records->data, table->keys[row] * g_array_get_element_size (records) + offset);
}

static char *
dup_process_name (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  guint32 process = ((StrataRowProcessFunc) column->func) (table, table->keys[row]);

  return process < profile->processes->len ? g_strdup (strata_profile_get_process (profile, process)->label) : NULL;
}

static char *
dup_process_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  guint32 process = ((StrataRowProcessFunc) column->func) (table, table->keys[row]);

  return process < profile->processes->len ? g_strdup (strata_profile_get_process_label (profile, process)) : NULL;
}

void
strata_table_add_process (StrataTable *table, StrataRowProcessFunc get_process)
{
  StrataColumnFlags flags = strata_table_get_profile (table)->processes->len > 1 ? 0 : STRATA_COLUMN_HIDDEN;
  StrataColumn *column = strata_table_add_text (table, "process", _ ("Process"), flags, dup_process_name);

  column->dup_label = dup_process_label;
  column->func = G_CALLBACK (get_process);
}

void
strata_table_keep_metrics (StrataTable *table, const char *const *ids)
{
  for (guint i = table->columns->len; i-- > 0;)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (!(column->flags & STRATA_COLUMN_ATTRIBUTE) && !g_strv_contains (ids, column->key.name))
        g_ptr_array_remove_index (table->columns, i);
    }
  for (; *ids != NULL; ids++)
    {
      StrataColumn *column = strata_table_find_column (table, *ids);
      guint position;

      if (column == NULL || !g_ptr_array_find (table->columns, column, &position))
        continue;
      column->flags &= ~STRATA_COLUMN_HIDDEN;
      g_ptr_array_add (table->columns, g_ptr_array_steal_index (table->columns, position));
    }
  table->sort = strata_table_find_leading_column (table);
}

void
strata_table_keep_rows (StrataTable *table, const guint8 *kept)
{
  guint n_kept = 0;

  g_assert (table->parents == NULL);
  for (guint row = 0; row <= table->n_rows; row++)
    {
      if (row < table->n_rows && !kept[row])
        continue;
      table->keys[n_kept] = table->keys[row];
      for (guint i = 0; i < table->columns->len; i++)
        {
          StrataColumn *column = g_ptr_array_index (table->columns, i);

          if (column->values != NULL)
            column->values[n_kept] = column->values[row];
          if (column->reals != NULL)
            column->reals[n_kept] = column->reals[row];
        }
      n_kept++;
    }
  table->n_rows = n_kept - 1;
}

guint
strata_table_find_key (const StrataTable *table, gint64 key)
{
  gsize end = strata_count_at_most (table->keys, table->n_rows, sizeof (gint64), key);

  g_assert (end > 0 && table->keys[end - 1] == key);
  return end - 1;
}
