#include "app/code/annotations.h"

#include "analysis/compare/compare.h"

#include <glib/gi18n.h>

/* A column's id is [COMPARISON.]FLAVOR.METRIC. Returns it from the flavour on, or NULL for an attribute. */
static const char *
skip_comparison (const StrataColumn *column)
{
  const char *dot = strchr (column->id, '.');

  return dot == NULL ? NULL : dot == column->id + 1 ? column->id : dot + 1;
}

static gboolean
is_of_metric (const StrataColumn *column, const StrataColumn *exclusive)
{
  return skip_comparison (column) != NULL && g_str_equal (skip_comparison (column) + 1, exclusive->id + 1);
}

static gboolean
has_values (const StrataTable *table, const StrataColumn *exclusive)
{
  for (guint i = 0; i < table->columns->len; i++)
    if (is_of_metric (table->columns->pdata[i], exclusive)
        && !g_str_has_prefix (((StrataColumn *) table->columns->pdata[i])->id, "ratio")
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

      if (!g_str_has_prefix (column->id, "e.")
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
      const StrataColumn *own_column = strata_table_find_column (own, column->id);

      if (!is_of_metric (column, self->metrics->pdata[self->metric])
          || (is_crowded && own_column == NULL && !g_str_has_prefix (column->id, "delta")))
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

  return g_strdup (column->metric != NULL ? column->metric->title : column->id + strlen ("e."));
}

char *
strata_annotations_dup_column_title (const StrataColumn *column)
{
  static const StrataTerm comparisons[] = { { "baseline", N_ ("Baseline") },
                                            { "delta", N_ ("Change") },
                                            { "ratio", N_ ("Ratio") } };

  for (guint i = 0; i < G_N_ELEMENTS (comparisons); i++)
    if (g_str_has_prefix (column->id, comparisons[i].id))
      {
        const char *number = column->id + strlen (comparisons[i].id);

        return g_strdup_printf ("%s%.*s", _ (comparisons[i].title), (int) strcspn (number, "."), number);
      }
  return g_strdup (*column->id == 'e' ? _ ("Self") : _ ("Total"));
}

char *
strata_annotations_format_cell (const StrataAnnotations *self, const StrataColumn *column, guint row)
{
  double value = strata_table_get_real (self->table, column, self->table_rows[row]);
  gboolean is_blank = value == 0 || (value == 1 && g_str_has_prefix (column->id, "ratio"));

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
