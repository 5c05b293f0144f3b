#include "output/metric-spec.h"

#include "analysis/table/view.h"

#include <glib/gi18n-lib.h>

/* An id has only so many separators in it; this keeps a long list linear. */
#define MAX_PIECES_IN_ID 8
#define MAX_LISTED_IDS 40

static void
show_column (GArray *shown, const StrataColumn *column, StrataShow show)
{
  for (guint i = 0; i < shown->len; i++)
    if (g_array_index (shown, StrataShownColumn, i).column == column)
      {
        g_array_index (shown, StrataShownColumn, i).show |= show;
        return;
      }
  if (show != 0)
    g_array_append_vals (shown, &(StrataShownColumn){ column, show }, 1);
}



static gboolean
is_named (const StrataColumn *column, const char *name)
{
  gboolean is_metric = !(column->flags & STRATA_COLUMN_ATTRIBUTE);

  if (g_ascii_strcasecmp (name, "all") == 0 || g_ascii_strcasecmp (name, "any") == 0)
    return is_metric;
  if (g_ascii_strcasecmp (name, "default") == 0)
    return is_metric && !(column->flags & STRATA_COLUMN_HIDDEN);
  if (g_ascii_strcasecmp (name, "hwc") == 0)
    return column->metric != NULL && column->metric->kind == STRATA_KIND_COUNTER;
  return strata_column_key_is_meant_by (&column->key, name);
}

/* No letters at all admit every flavor, and any letters admit a column that has none. */
static gboolean
admits_flavor (const char *letters, StrataFlavor flavor)
{
  for (const char *letter = letters; *letter != '\0'; letter++)
    if (strata_flavor_from_letter (*letter) == flavor)
      return TRUE;
  return *letters == '\0' || flavor == STRATA_FLAVOR_NONE;
}

static gboolean
show_named (const StrataTable *table, const char *name, const char *flavors, StrataShow show, GArray *shown)
{
  gboolean found = FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[i];
      
      if (!is_named (column, name) || !admits_flavor (flavors, column->key.flavor))
        continue;
      show_column (shown, column, show);
      found = TRUE;
    }
  return found;
}

static gboolean
show_item (const StrataTable *table, const char *text, gsize length, GArray *shown)
{
  g_autofree char *item = g_strstrip (g_ascii_strdown (text, (gssize) length));
  gsize n_flavors = strspn (item, "eiad");
  gsize n_visibilities = strspn (item + n_flavors, ".+%!");
  g_autofree char *flavors = g_strndup (item, n_flavors);
  g_autofree char *visibilities = g_strndup (item + n_flavors, n_visibilities);
  const char *name = item + n_flavors + n_visibilities;
  StrataShow show = (strpbrk (visibilities, ".+") != NULL ? STRATA_SHOW_VALUE : 0)
                    | (strchr (visibilities, '%') != NULL ? STRATA_SHOW_PERCENT : 0);

  if (*item == '\0' || g_str_equal (n_visibilities > 0 ? name : item, "name"))
    return TRUE;
  if (show_named (table, item, "", STRATA_SHOW_VALUE, shown))
    return TRUE;
  return n_visibilities > 0 && *name != '\0' && show_named (table, name, flavors, show, shown);
}

static void
refuse (const StrataTable *table, const char *item, gsize length, GError **error)
{
  g_autofree char *name = g_strndup (item, length);
  g_autoptr (GString) ids = g_string_new ("name");

  for (guint i = 0; i < MIN (table->columns->len, MAX_LISTED_IDS); i++)
    g_string_append_printf (ids, ", %s", ((const StrataColumn *) table->columns->pdata[i])->id);
  if (table->columns->len > MAX_LISTED_IDS)
    g_string_append (ids, ", …");
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("The view “%s” has no metric “%s” for this recording. It has: %s."), table->view->id, name, ids->str);
}

/* An HPCToolkit metric can have separators in its name, so the longest item that exists wins. */
static const char *
show_next_item (const StrataTable *table, const char *spec, GArray *shown, GError **error)
{
  gsize ends[MAX_PIECES_IN_ID] = { strcspn (spec, ":,") };
  guint n_ends = 1;

  for (; n_ends < MAX_PIECES_IN_ID && spec[ends[n_ends - 1]] != '\0'; n_ends++)
    ends[n_ends] = ends[n_ends - 1] + 1 + strcspn (spec + ends[n_ends - 1] + 1, ":,");
  while (n_ends-- > 0)
    if (show_item (table, spec, ends[n_ends], shown))
      return spec + ends[n_ends] + (spec[ends[n_ends]] != '\0');
  refuse (table, spec, ends[0], error);
  return NULL;
}

GArray *
strata_metric_spec_parse (const StrataTable *table, const char *spec, GError **error)
{
  g_autoptr (GArray) shown = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));

  for (guint i = 0; i < table->columns->len; i++)
    if (((const StrataColumn *) table->columns->pdata[i])->flags & STRATA_COLUMN_ATTRIBUTE)
      show_column (shown, table->columns->pdata[i], STRATA_SHOW_VALUE);
  while (spec != NULL && *spec != '\0')
    spec = show_next_item (table, spec, shown, error);
  return spec != NULL ? g_steal_pointer (&shown) : NULL;
}

const StrataColumn *
strata_metric_spec_find (const StrataTable *table, const char *item, GError **error)
{
  g_autoptr (GArray) shown = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));
  const StrataColumn *best = NULL;

  show_item (table, item, strlen (item), shown);
  for (guint i = 0; i < shown->len; i++)
    {
      const StrataColumn *column = g_array_index (shown, StrataShownColumn, i).column;

      /* The column with the shortest id has the fewest parts that the user did not ask for. Between two flavors, that of
       * the column which the view sorts by wins. */
      if (best == NULL || strlen (column->id) < strlen (best->id)
          || (strlen (column->id) == strlen (best->id) && table->sort != NULL
              && column->key.flavor == table->sort->key.flavor && best->key.flavor != table->sort->key.flavor))
        best = column;
    }
  if (best == NULL)
    refuse (table, item, strlen (item), error);
  return best;
}

gboolean
strata_metric_spec_sort (const StrataTable *table, const char *item, StrataOrderSpec *order, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (item));
  gboolean reversed = *trimmed == '-';
  gboolean by_name = g_ascii_strcasecmp (trimmed + reversed, "name") == 0;

  order->by = by_name ? STRATA_SORT_NAME : STRATA_SORT_COLUMN;
  order->column = by_name ? NULL : strata_metric_spec_find (table, trimmed + reversed, error);
  order->ascending = by_name != reversed;
  return by_name || order->column != NULL;
}
