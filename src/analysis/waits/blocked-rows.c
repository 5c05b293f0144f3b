#include "analysis/waits/blocked-rows.h"

#include "analysis/query/measured.h"

#include <glib/gi18n-lib.h>

static void
blocked_rows_free (gpointer data)
{
  StrataBlockedRows *self = data;

  if (self->destroy_data != NULL)
    self->destroy_data (self->data);
  g_array_unref (self->cells);
  g_free (self->row_of);
  g_free (self->leaders);
  g_free (self);
}

static char *
dup_reason_id (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (strata_wait_reasons[strata_blocked_table_get_leader (table, row)->reason].id);
}

static char *
dup_reason_title (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (_ (strata_wait_reasons[strata_blocked_table_get_leader (table, row)->reason].title));
}

static char *
dup_object (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_blocked_cell_dup_object (strata_blocked_table_get_leader (table, row),
                                         &((const StrataBlockedRows *) table->data)->names);
}

static StrataColumn *
add_sum (StrataTable *table, const char *name, const char *title, StrataUnit unit, StrataColumnFlags flags)
{
  StrataColumn *column = strata_table_add_column (table, name, title, unit, flags);

  column->values[table->n_rows] =
      strata_profile_has_blocked_time (strata_table_get_profile (table)) ? 0 : STRATA_NOT_RECORDED;
  return column;
}

static void
add_to (StrataTable *table, StrataColumn *column, guint row, gint64 value)
{
  column->values[row] += value;
  column->values[table->n_rows] += value;
}

static void
add_state (StrataTable *table, StrataState state)
{
  const StrataBlockedRows *self = table->data;
  const StrataMetric *metric = strata_profile_find_metric (strata_table_get_profile (table), strata_states[state].id);

  if (!strata_query_measures (table->query, metric))
    return;

  StrataColumn *column =
      strata_table_take_metric (table, metric, STRATA_FLAVOR_NONE, g_new0 (gint64, table->n_rows + 1));
  column->flags |= STRATA_COLUMN_HIDDEN;
  for (guint i = 0; i < self->cells->len; i++)
    if (strata_activities[g_array_index (self->cells, StrataBlockedCell, i).activity].state == state)
      add_to (table, column, self->row_of[i], g_array_index (self->cells, StrataBlockedCell, i).time);
}

static void
add_columns (StrataTable *table)
{
  const StrataBlockedRows *self = table->data;
  StrataColumn *blocked = add_sum (table, "blocked", _ ("Blocked"), STRATA_UNIT_NS, 0);
  StrataColumn *idle = add_sum (table, "idle", _ ("Idle"), STRATA_UNIT_NS, STRATA_COLUMN_HIDDEN);
  StrataColumn *held_up = add_sum (table, "heldup", _ ("Held Up"), STRATA_UNIT_NS, STRATA_COLUMN_HIDDEN);
  StrataColumn *count = add_sum (table, "waits", _ ("Waits"), STRATA_UNIT_COUNT, STRATA_COLUMN_NO_SHARE);

  for (guint i = 0; i < self->cells->len; i++)
    {
      const StrataBlockedCell *cell = &g_array_index (self->cells, StrataBlockedCell, i);

      add_to (table, blocked, self->row_of[i], cell->time);
      add_to (table, strata_activities[cell->activity].is_idle ? idle : held_up, self->row_of[i], cell->time);
      add_to (table, count, self->row_of[i], cell->n_waits);
    }
  add_state (table, STRATA_STATE_LOCK);
  add_state (table, STRATA_STATE_SLEEP);
  strata_table_add_text (table, "reason", _ ("Waiting For"), 0, dup_reason_id)->dup_label = dup_reason_title;
  strata_table_add_text (table, "object", _ ("On"), 0, dup_object);
  table->sort = blocked;
}

/* A row's leader is its longest cell among those that ended in the way that most of its time did. */
static void
choose_leaders (StrataBlockedRows *self, guint n_rows)
{
  const StrataBlockedCell *all = (const StrataBlockedCell *) self->cells->data;
  g_autofree gint64 *by_ending = g_new0 (gint64, (gsize) n_rows * STRATA_N_ENDINGS + 1);

  for (guint i = self->cells->len; i-- > 0;)
    {
      by_ending[(gsize) self->row_of[i] * STRATA_N_ENDINGS + all[i].ending] += all[i].time;
      self->leaders[self->row_of[i]] = i;
    }
  for (guint i = 0; i < self->cells->len; i++)
    {
      const gint64 *sums = &by_ending[(gsize) self->row_of[i] * STRATA_N_ENDINGS];
      const StrataBlockedCell *leader = &all[self->leaders[self->row_of[i]]];

      if (sums[all[i].ending] != sums[leader->ending] ? sums[all[i].ending] > sums[leader->ending]
                                                      : all[i].time > leader->time)
        self->leaders[self->row_of[i]] = i;
    }
}

StrataTable *
strata_blocked_table_new (const StrataViewRequest *request, GArray *cells, StrataBlockedKeyFunc get_key,
                          const StrataRowKind *row_kind, GError **error)
{
  StrataBlockedRows *self = g_new (StrataBlockedRows, 1);
  const StrataBlockedCell *all = (const StrataBlockedCell *) cells->data;
  g_auto (StrataInterner) keys = { 0 }, extra = { 0 };

  *self = (StrataBlockedRows){ cells, g_new0 (guint32, cells->len + 1), g_new0 (guint32, cells->len + 1) };
  for (guint i = 0; i < cells->len; i++)
    {
      StrataPair key = get_key (&all[i], &extra);

      self->row_of[i] = strata_interner_add (&keys, key.a, key.b);
    }
  choose_leaders (self, keys.len);

  g_autoptr (StrataTable) table = strata_table_new (request->query, row_kind, keys.len);
  table->data = self;
  table->destroy_data = blocked_rows_free;
  if (cells->len > 0 && !strata_wait_names_init (&self->names, request->query, request->cancellable, error))
    return NULL;
  for (guint row = 0; row < table->n_rows && !g_cancellable_is_cancelled (request->cancellable); row++)
    {
      strata_sites_prepare (&self->names.sites, all[self->leaders[row]].stack);
      strata_sites_prepare (&self->names.sites, all[self->leaders[row]].waker_stack);
    }
  add_columns (table);
  return g_steal_pointer (&table);
}

guint32
strata_blocked_table_get_stack (const StrataTable *table, gint64 row)
{
  return strata_blocked_table_get_leader (table, row)->stack;
}

char *
strata_blocked_table_dup_location (const StrataTable *table, gint64 row)
{
  return strata_sites_dup_location (&((const StrataBlockedRows *) table->data)->names.sites,
                                    strata_blocked_table_get_stack (table, row));
}

guint32
strata_blocked_table_get_process (const StrataTable *table, gint64 row)
{
  return strata_profile_get_thread (strata_table_get_profile (table),
                                    strata_blocked_table_get_leader (table, row)->thread)
      ->process;
}
