#include "output/metric-spec.h"

#include "analysis/table/view.h"

#include <glib/gi18n-lib.h>

/* An id is taken to have fewer separators than this, so that parsing a long list takes linear time. */
#define MAX_PIECES_IN_ID 8
#define MAX_LISTED_IDS 40

static StrataItemGroup
parse_group (const char *name)
{
  if (g_ascii_strcasecmp (name, "all") == 0 || g_ascii_strcasecmp (name, "any") == 0)
    return STRATA_ITEM_GROUP_ALL;
  if (g_ascii_strcasecmp (name, "default") == 0)
    return STRATA_ITEM_GROUP_DEFAULT;
  return g_ascii_strcasecmp (name, "hwc") == 0 ? STRATA_ITEM_GROUP_COUNTERS : STRATA_ITEM_GROUP_NONE;
}

static void
add_flavor (StrataMetricItem *item, char letter)
{
  gboolean is_attributed = g_ascii_tolower (letter) == 'a';
  StrataFlavor flavor = is_attributed ? STRATA_FLAVOR_INCLUSIVE : strata_flavor_from_letter (letter);

  for (guint i = 0; i < item->n_flavors; i++)
    if (item->flavors[i].flavor == flavor && item->flavors[i].is_attributed == is_attributed)
      return;
  g_assert_cmpuint (item->n_flavors, <, G_N_ELEMENTS (item->flavors));
  item->flavors[item->n_flavors++] = (StrataItemFlavor){ flavor, is_attributed };
}

StrataMetricItem
strata_metric_item_parse (const char *text)
{
  StrataMetricItem item = { text };

  for (; *item.name != '\0' && strchr (STRATA_FLAVOR_LETTERS, g_ascii_tolower (*item.name)) != NULL; item.name++)
    add_flavor (&item, *item.name);
  for (;; item.name++)
    if (*item.name == '.' || *item.name == '+')
      item.show |= STRATA_SHOW_VALUE;
    else if (*item.name == '%')
      item.show |= STRATA_SHOW_PERCENT;
    else if (*item.name == '!')
      item.is_hidden = TRUE;
    else
      break;
  if (item.show == 0 && !item.is_hidden)
    item = (StrataMetricItem){ text, .show = STRATA_SHOW_VALUE };
  item.group = parse_group (item.name);
  return item;
}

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
matches_name (const StrataMetricItem *item, const StrataColumn *column)
{
  switch (item->group)
    {
    case STRATA_ITEM_GROUP_ALL:
      return !(column->flags & STRATA_COLUMN_ATTRIBUTE);
    case STRATA_ITEM_GROUP_DEFAULT:
      return !(column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN));
    case STRATA_ITEM_GROUP_COUNTERS:
      return column->metric != NULL && column->metric->kind == STRATA_KIND_COUNTER;
    default:
      return strata_column_key_is_meant_by (&column->key, item->name);
    }
}

/* An item without flavors matches every column, and a column without a flavor matches every item. */
static gboolean
matches_flavor (const StrataMetricItem *item, const StrataColumn *column)
{
  for (guint i = 0; i < item->n_flavors; i++)
    if (item->flavors[i].flavor == column->key.flavor && !item->flavors[i].is_attributed)
      return TRUE;
  return item->n_flavors == 0 || column->key.flavor == STRATA_FLAVOR_NONE;
}

static gboolean
show_matching (const StrataTable *table, const StrataMetricItem *item, GArray *shown)
{
  gboolean found = FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[i];

      if (!matches_name (item, column) || !matches_flavor (item, column))
        continue;
      show_column (shown, column, item->show);
      found = TRUE;
    }
  return found;
}

/* Returns whether the first @length bytes of @text name something that the table has. */
static gboolean
show_item (const StrataTable *table, const char *text, gsize length, GArray *shown)
{
  g_autofree char *trimmed = g_strstrip (g_strndup (text, length));
  StrataMetricItem item = strata_metric_item_parse (trimmed);

  if (*trimmed == '\0' || g_ascii_strcasecmp (item.name, "name") == 0)
    return TRUE;
  /* A column's id can look like flavors and visibilities, and then it takes precedence. */
  if (item.name != trimmed && show_matching (table, &(StrataMetricItem){ trimmed, .show = STRATA_SHOW_VALUE }, shown))
    return TRUE;
  return *item.name != '\0' && show_matching (table, &item, shown);
}

static void
set_unknown_metric_error (const StrataTable *table, const char *item, gsize length, GError **error)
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
  set_unknown_metric_error (table, spec, ends[0], error);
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

      /* The column with the shortest id has the fewest parts that the user did not ask for. If two
       * flavors tie, the flavor of the view's sort column wins. */
      if (best == NULL || strlen (column->id) < strlen (best->id)
          || (strlen (column->id) == strlen (best->id) && table->sort != NULL
              && column->key.flavor == table->sort->key.flavor && best->key.flavor != table->sort->key.flavor))
        best = column;
    }
  if (best == NULL)
    set_unknown_metric_error (table, item, strlen (item), error);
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
