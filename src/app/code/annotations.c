#include "app/code/annotations.h"

#include "analysis/compare/compared-table.h"

#include <glib/gi18n.h>

static gboolean
is_of_metric (const StrataColumn *column, const StrataColumn *exclusive)
{
  return column->key.flavor != STRATA_FLAVOR_NONE && column->key.uncertainty == STRATA_UNCERTAINTY_NONE
         && g_str_equal (column->key.name, exclusive->key.name);
}

static gboolean
has_values (const StrataTable *table, const StrataColumn *exclusive)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (is_of_metric (table->columns->pdata[i], exclusive)
        && ((StrataColumn *) table->columns->pdata[i])->key.role != STRATA_ROLE_RATIO
        && !strata_table_column_is_empty (table, table->columns->pdata[i]))
      return TRUE;
  return FALSE;
}

static void
choose_metric (StrataAnnotations *self, const char *wanted)
{
  guint best = 0;

  for (guint i = 0; i < self->table->columns->len; i++)
    {
      StrataColumn *column = self->table->columns->pdata[i];
      gboolean is_wanted = g_strcmp0 (column->id, wanted) == 0;

      if (!strata_column_key_is_own (&column->key, STRATA_FLAVOR_EXCLUSIVE)
          || (!is_wanted && strata_table_get_real (self->table, column, STRATA_TOTAL_ROW) == 0))
        continue;

      guint rank = 4 * is_wanted + 2 * has_values (self->table, column) + !(column->flags & STRATA_COLUMN_HIDDEN);
      self->metric = rank > best ? self->metrics->len : self->metric;
      best = MAX (best, rank);
      g_ptr_array_add (self->metrics, column);
    }
}

static void
gather_columns (StrataAnnotations *self, const StrataTable *own)
{
  /* All the columns of a comparison would leave no room for the code. */
  gboolean is_crowded = strata_settings_has (strata_query_get_settings (own->query), STRATA_SETTING_COMPARE, "all");

  for (guint i = 0; i < self->table->columns->len && self->metrics->len > 0; i++)
    {
      StrataColumn *column = self->table->columns->pdata[i];
      const StrataColumn *own_column = strata_table_find_keyed_column (own, &column->key);

      if (!is_of_metric (column, self->metrics->pdata[self->metric])
          || (is_crowded && own_column == NULL && column->key.role != STRATA_ROLE_CHANGE))
        continue;
      g_ptr_array_add (self->columns, column);
      if (own_column != NULL)
        strata_listing_mark_hot_rows (own, own_column, self->hot);
    }
}

StrataAnnotations *
strata_annotations_new (StrataTable *table, const char *metric)
{
  const StrataTable *own = strata_compare_get_own (table, 0, NULL);
  StrataAnnotations *self = g_new0 (StrataAnnotations, 1);

  self->table = strata_table_ref (table);
  self->listing = strata_listing_get (own);
  self->n_rows = own->n_rows;
  self->table_rows = g_new0 (guint, own->n_rows + 1);
  self->hot = g_new0 (guint8, own->n_rows + 1);
  self->metrics = g_ptr_array_new ();
  self->columns = g_ptr_array_new ();
  for (guint row = 0, own_row; row < table->n_rows; row++)
    {
      strata_compare_get_own (table, row, &own_row);
      if (own_row != STRATA_NONE)
        self->table_rows[own_row] = row;
    }
  choose_metric (self, metric);
  gather_columns (self, own);
  return self;
}

void
strata_annotations_free (StrataAnnotations *self)
{
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->metrics);
  g_free (self->hot);
  g_free (self->table_rows);
  strata_table_unref (self->table);
  g_free (self);
}

char *
strata_annotations_dup_metric_title (const StrataAnnotations *self, guint metric)
{
  const StrataColumn *column = self->metrics->pdata[metric];

  return g_strdup (column->metric != NULL ? column->metric->title : column->key.name);
}

char *
strata_annotations_dup_column_title (const StrataColumn *column)
{
  static const char *const roles[] = {
    [STRATA_ROLE_BASELINE] = N_ ("Baseline"), [STRATA_ROLE_CHANGE] = N_ ("Change"), [STRATA_ROLE_RATIO] = N_ ("Ratio")
  };
  const StrataColumnKey *key = &column->key;

  if (key->role == STRATA_ROLE_VALUE)
    return g_strdup (key->flavor == STRATA_FLAVOR_EXCLUSIVE ? _ ("Self") : _ ("Total"));
  return key->side > 0 ? g_strdup_printf ("%s%u", _ (roles[key->role]), key->side + 1)
                       : g_strdup (_ (roles[key->role]));
}

char *
strata_annotations_format_cell (const StrataAnnotations *self, const StrataColumn *column, guint row)
{
  double value = strata_table_get_real (self->table, column, self->table_rows[row]);
  gboolean is_blank = value == 0 || (value == 1 && column->key.role == STRATA_ROLE_RATIO);

  return is_blank ? g_strdup ("") : strata_table_format_cell (self->table, column, self->table_rows[row]);
}

guint
strata_annotations_find_hot_row (const StrataAnnotations *self, guint row, int step)
{
  g_assert (step == 1 || step == -1);

  for (guint i = 0; i < self->n_rows; i++)
    {
      row = (row + self->n_rows + step) % self->n_rows;
      if (self->hot[row])
        return row;
    }
  return G_MAXUINT;
}
