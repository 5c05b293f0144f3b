/* All the time that threads were blocked, by stack and reason. */
#include "analysis/grouping/grouping.h"
#include "analysis/grouping/stack-rows.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-rows.h"

#include <glib/gi18n-lib.h>

static StrataPair
get_key (const StrataBlockedCell *cell, StrataInterner *extra)
{
  return (StrataPair){ cell->stack, cell->reason };
}

/* The view's own data is a table of the stacks, which names them so that they differ. */
static char *
dup_name (const StrataTable *table, gint64 row)
{
  const StrataTable *stacks = ((const StrataBlockedRows *) table->data)->data;

  return strata_table_dup_name (stacks, strata_table_find_key (stacks, strata_blocked_table_get_stack (table, row)));
}

static char *
dup_headline (const StrataTable *table, gint64 row)
{
  const StrataTable *stacks = ((const StrataBlockedRows *) table->data)->data;

  return strata_table_dup_headline (stacks,
                                    strata_table_find_key (stacks, strata_blocked_table_get_stack (table, row)));
}

static char *
dup_filter (const StrataTable *table, gint64 row)
{
  const StrataBlockedCell *cell = strata_blocked_table_get_leader (table, row);
  g_autofree char *reason = strata_blocked_dup_filter (cell->reason);

  return g_strdup_printf ("%s && STACKID == %u", reason, cell->stack);
}

static char *
dup_identity (const StrataTable *table, gint64 row)
{
  const StrataBlockedCell *cell = strata_blocked_table_get_leader (table, row);
  g_autofree char *stack =
      strata_sites_dup_identity (&((const StrataBlockedRows *) table->data)->names.sites, cell->stack);

  return g_strjoin ("\n", strata_wait_reasons[cell->reason].id, stack, NULL);
}

static char *
dup_waker (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_blocked_cell_dup_waker (strata_blocked_table_get_leader (table, row),
                                        &((const StrataBlockedRows *) table->data)->names);
}

static StrataTable *
compute_waits (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind wait_rows = { STRATA_SUBJECT_STACK,
                                           dup_name,
                                           dup_filter,
                                           dup_identity,
                                           strata_blocked_table_get_stack,
                                           strata_blocked_table_dup_location,
                                           .dup_headline = dup_headline };
  GArray *cells = strata_sum_blocked_time (request->query, NULL, NULL, request->cancellable, error);
  g_autoptr (StrataTable) table =
      cells != NULL ? strata_blocked_table_new (request, cells, get_key, &wait_rows, error) : NULL;

  if (table == NULL)
    return NULL;

  StrataBlockedRows *rows = table->data;
  g_autofree guint8 *is_wanted = g_new0 (guint8, strata_table_get_profile (table)->stacks.len);
  for (guint row = 0; row < table->n_rows; row++)
    is_wanted[strata_blocked_table_get_stack (table, row)] = TRUE;
  rows->data = strata_name_stacks (request, STRATA_CLOCK_KINDS, is_wanted, error);
  if (rows->data == NULL)
    return NULL;
  rows->destroy_data = (GDestroyNotify) strata_table_unref;
  strata_table_add_text (table, "waker", _ ("Mostly Woken By"), 0, dup_waker);

  const char *advice = strata_profile_get_wake_advice (strata_table_get_profile (table));
  g_autofree char *reason = g_strjoin (" ", _ ("This recording does not show threads while they are blocked."),
                                       advice != NULL ? advice : _ ("“strata record” does."), NULL);
  if (!strata_profile_has_blocked_time (strata_table_get_profile (table)))
    strata_table_add_reason (table, STRATA_SEVERITY_WARNING, "not-recorded", reason);
  return g_steal_pointer (&table);
}

const StrataView strata_waits_view = {
  "waits", N_ ("Waits"), STRATA_SECTION_WAITS, STRATA_CLOCK_KINDS, compute_waits, strata_profile_has_blocked_time
};
