#include "analysis/details/users-code.h"

#include "analysis/grouping/grouping.h"
#include "analysis/query/call-sites.h"
#include "analysis/stacks/paths-private.h"
#include "base/text.h"

/* STRATA_NONE if no stack of @table has a frame of the user's. */
static guint32
find_costliest_stack (const StrataSites *sites, const StrataTable *table)
{
  guint best = G_MAXUINT;

  for (guint row = 0; table->sort != NULL && row < table->n_rows; row++)
    if ((best == G_MAXUINT
         || strata_table_get_real (table, table->sort, row) > strata_table_get_real (table, table->sort, best))
        && strata_sites_is_telling (sites, strata_sites_find (sites, table->keys[row])))
      best = row;
  return best != G_MAXUINT ? table->keys[best] : STRATA_NONE;
}

char *
strata_find_users_location (StrataQuery *query, const char *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (StrataQuery) narrowed = strata_query_narrow (query, filter, cancellable, error);

  if (narrowed == NULL || strata_query_load_paths (narrowed, cancellable, error) == NULL)
    return NULL;

  StrataViewRequest request = { NULL, narrowed, NULL, cancellable };
  StrataSites sites = strata_sites_for (narrowed, STRATA_ALL_KINDS);

  /* Costs of different kinds cannot be compared, so the first kind that has such a stack decides. */
  for (StrataKinds kinds = STRATA_ALL_KINDS; kinds != 0;)
    {
      StrataKind kind = strata_kinds_choose (kinds);
      StrataGrouping grouping = { STRATA_KIND_BIT (kind), STRATA_FIELD_STACK, .n_keys = sites.profile->stacks.len };
      g_autoptr (StrataTable) table = strata_group_events (&request, &grouping, NULL, STRATA_TOTALS_MEASURED, error);

      if (table == NULL)
        return NULL;

      guint32 stack = find_costliest_stack (&sites, table);

      if (stack != STRATA_NONE)
        return strata_sites_dup_location (&sites, stack);
      kinds &= ~STRATA_KIND_BIT (kind);
    }
  return NULL;
}

char *
strata_find_users_caller (StrataQuery *query, const char *location, GCancellable *cancellable, GError **error)
{
  if (strata_query_load_paths (query, cancellable, error) == NULL)
    return NULL;

  StrataSites sites = strata_sites_for (query, STRATA_ALL_KINDS);
  guint line;
  g_autoptr (GArray) functions = strata_paths_parse_location (sites.paths, location, &line);

  for (guint i = 0; i < functions->len; i++)
    {
      guint32 object = strata_paths_get_function_object (sites.paths, g_array_index (functions, guint32, i));

      if (object == STRATA_NONE || !sites.system_objects[object])
        return NULL;
    }
  if (functions->len == 0)
    return NULL;

  g_autofree char *name = strata_paths_dup_unique_name (sites.paths, g_array_index (functions, guint32, 0));
  g_autofree char *quoted = strata_text_quote (name);
  g_autofree char *filter = g_strdup_printf ("IN_FUNCTION(%s)", quoted);

  return strata_find_users_location (query, filter, cancellable, error);
}
