#include "model/shown-columns.h"

#include "base/text.h"

#include <glib/gi18n.h>

/* A GPU profile has hundreds of metrics. */
#define MOST_DEFAULT_METRICS 16

/* A table with Self and Total columns shows, of the chosen metric, what its view shows of its own. */
static gboolean
is_shown_for_metric (const StrataSortedTable *self, const StrataColumn *column)
{
  const StrataTable *table = strata_order_get_table (self->order);
  StrataColumnKey key = column->key;

  key.name = (table->sort != NULL ? table->sort : strata_table_find_leading_column (table))->key.name;

  const StrataColumn *model = strata_table_find_keyed_column (table, &key);

  return g_str_equal (column->key.name, self->metric)
         && !((model != NULL ? model : column)->flags & STRATA_COLUMN_HIDDEN);
}

static gboolean
is_shown_by_default (const StrataSortedTable *self, guint index, guint *n_metrics)
{
  const StrataColumn *column = strata_order_get_table (self->order)->columns->pdata[index];

  if (self->metric != NULL && column->key.flavor != STRATA_FLAVOR_NONE && !(column->flags & STRATA_COLUMN_FORMULA))
    return is_shown_for_metric (self, column);
  return !(column->flags & STRATA_COLUMN_HIDDEN) && !self->empty[index]
         && ((column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_FORMULA))
             || ++*n_metrics <= MOST_DEFAULT_METRICS);
}

/* The columns that explain a table's I/O time come right after it. */
static int
rank_for_io (const StrataListedColumn *listed)
{
  static const char *const leading[] = { "iotime",     "ioreadtime",  "iowritetime",
                                         "iosynctime", "ioreadbytes", "iowritebytes" };
  int rank = 0;

  while (rank < (int) G_N_ELEMENTS (leading) && !g_str_equal (listed->column->key.name, leading[rank]))
    rank++;
  return rank;
}

static int
compare_for_io (gconstpointer a, gconstpointer b)
{
  return rank_for_io (a) - rank_for_io (b);
}

static guint
find_place (const char *const *order, const StrataListedColumn *listed)
{
  guint place = 0;

  while (order[place] != NULL && !g_str_equal (order[place], listed->id))
    place++;
  return place;
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer order)
{
  return (int) find_place (order, a) - (int) find_place (order, b);
}

/* Appends @listed if the user asked for it, or said nothing and it @is_default. */
static void
offer (GArray *columns, const StrataTableLayout *layout, StrataListedColumn listed, gboolean is_default)
{
  gpointer choice;
  gboolean was_chosen = g_hash_table_lookup_extended (layout->shown, listed.id, NULL, &choice);

  listed.is_optional &= !was_chosen;
  if (was_chosen ? GPOINTER_TO_INT (choice) : is_default)
    g_array_append_val (columns, listed);
}

/* The bar goes after the columns of the first metric, or first if that is itself one of its states. */
static void
insert_states (GArray *columns, const StrataSortedTable *self, const StrataTableLayout *layout)
{
  g_autoptr (GArray) bar = g_array_new (FALSE, FALSE, sizeof (StrataListedColumn));
  const StrataListedColumn *listed = (const StrataListedColumn *) columns->data;
  guint place = 0;

  offer (bar, layout, (StrataListedColumn){ STRATA_STATES_COLUMN, NULL, TRUE }, TRUE);
  while (place < columns->len && g_str_equal (listed[place].column->key.name, listed[0].column->key.name)
         && listed[place].column != self->states[0].column)
    place++;
  g_array_insert_vals (columns, place, bar->data, bar->len);
}

GArray *
strata_shown_columns_list (const StrataSortedTable *self, const StrataTableLayout *layout)
{
  const StrataTable *table = strata_order_get_table (self->order);
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (StrataListedColumn));
  guint n_metrics = 0;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[i];
      gboolean is_needed = column == self->sort || (column->flags & STRATA_COLUMN_FORMULA) || columns->len == 0;

      offer (columns, layout, (StrataListedColumn){ column->id, column, !is_needed },
             is_shown_by_default (self, i, &n_metrics) || column == self->sort);
    }
  if (table->columns->len > 0 && g_str_equal (((const StrataColumn *) table->columns->pdata[0])->id, "iotime"))
    g_array_sort (columns, compare_for_io);
  if (self->n_states > 0)
    insert_states (columns, self, layout);
  g_array_prepend_vals (columns, &(StrataListedColumn){ STRATA_NAME_COLUMN }, 1);
  if (layout->order != NULL)
    g_array_sort_with_data (columns, compare_places, layout->order);
  return columns;
}

StrataNumbers
strata_shown_column_get_numbers (const StrataSortedTable *table, const StrataTableLayout *layout,
                                 const StrataColumn *column)
{
  if (column == table->sort && layout->numbers == STRATA_NUMBERS_VALUES
      && !g_hash_table_contains (layout->column_numbers, column->id))
    return STRATA_NUMBERS_BOTH;
  return strata_table_layout_get_numbers (layout, column->id);
}

char *
strata_shown_column_dup_title (const StrataSortedTable *table, const StrataListedColumn *listed)
{
  const StrataColumn *column = listed->column;

  if (column == NULL)
    return g_strdup (g_str_equal (listed->id, STRATA_NAME_COLUMN) ? _ ("Name") : _ ("States"));

  const StrataMetric *metric =
      strata_profile_find_metric (strata_table_get_profile (strata_order_get_table (table->order)), column->key.name);

  if (metric == NULL || g_strcmp0 (metric->id, table->metric) != 0)
    return strata_text_one_line (column->title);

  g_autofree char *whole = strata_flavor_dup_title (column->key.flavor, metric->title);
  g_autoptr (GString) title = g_string_new (column->title);

  g_string_replace (title, whole, strata_flavor_get_title (column->key.flavor), 1);
  return strata_text_one_line (title->str);
}
