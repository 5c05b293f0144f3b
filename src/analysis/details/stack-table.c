#include "analysis/details/stack-table.h"

#include "analysis/query/call-sites.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

static char *
dup_name (const StrataTable *table, gint64 node)
{
  return g_strdup (strata_sites_get_function (table->data, node));
}

static char *
dup_filter (const StrataTable *table, gint64 node)
{
  g_autofree char *name = strata_text_quote (strata_sites_get_function (table->data, node));

  return g_strdup_printf ("IN_FUNCTION(%s)", name);
}

static char *
dup_location (const StrataTable *table, gint64 node)
{
  return strata_paths_dup_location (((const StrataSites *) table->data)->paths, node);
}

/* "db.c:12", or else the library. */
static char *
dup_line_or_library (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataSites *sites = table->data;
  const char *file = NULL;
  guint line = strata_sites_get_line (sites, table->keys[row], &file);

  if (line > 0)
    {
      g_autofree char *name = g_filename_display_basename (file);

      return g_strdup_printf ("%s:%u", name, line);
    }

  guint32 object =
      strata_paths_get_function_object (sites->paths, strata_paths_get_function (sites->paths, table->keys[row]));
  return object != STRATA_NONE ? g_strdup (strata_profile_get_object (sites->profile, object)->name) : NULL;
}

StrataTable *
strata_stack_table_new (StrataQuery *query, guint32 stack)
{
  static const StrataRowKind frame_rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter, .dup_location = dup_location };
  StrataSites sites = strata_sites_for (query, STRATA_ALL_KINDS);
  guint32 node = strata_paths_get_node (sites.paths, stack);
  StrataTable *table = strata_table_new (query, &frame_rows, strata_paths_get_depth (sites.paths, node));

  table->data = g_memdup2 (&sites, sizeof sites);
  table->destroy_data = g_free;
  for (guint row = 0; row < table->n_rows; row++, node = strata_paths_get_parent (sites.paths, node))
    {
      const char *file;

      table->keys[row] = node;
      /* Reads the debug information here, so that showing the row does not have to. */
      strata_sites_get_line (&sites, node, &file);
    }
  strata_table_add_text (table, "place", _ ("Place"), 0, dup_line_or_library);
  return table;
}
