#include "analysis/table/table.h"

#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void
column_free (gpointer data)
{
  StrataColumn *column = data;

  g_free ((char *) column->key.name);
  g_free (column->id);
  g_free (column->title);
  g_free (column->values);
  g_free (column->reals);
  g_free (column->dimmed);
  g_free (column);
}

StrataTable *
strata_table_new (StrataQuery *query, const StrataRowKind *row_kind, guint n_rows)
{
  static const StrataRowKind unnamed_rows = { STRATA_SUBJECT_OTHER };
  StrataTable *self = g_atomic_rc_box_new0 (StrataTable);

  self->query = strata_query_ref (query);
  self->row_kind = row_kind != NULL ? row_kind : &unnamed_rows;
  self->n_rows = n_rows;
  self->keys = g_new (gint64, n_rows + 1);
  for (guint row = 0; row <= n_rows; row++)
    self->keys[row] = row;
  self->columns = g_ptr_array_new_with_free_func (column_free);
  self->warnings = strata_warnings_new ();
  return self;
}

StrataTable *
strata_table_ref (StrataTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
table_clear (gpointer data)
{
  StrataTable *self = data;

  if (self->destroy_data != NULL)
    self->destroy_data (self->data);
  strata_warnings_free (self->warnings);
  g_ptr_array_unref (self->columns);
  g_free (self->parents);
  g_free (self->keys);
  strata_query_unref (self->query);
}

void
strata_table_unref (StrataTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

static StrataColumn *
append_column (StrataTable *self, const StrataColumnKey *key, char *title, StrataUnit unit, StrataColumnFlags flags)
{
  StrataColumn *column = g_new (StrataColumn, 1);

  *column = (StrataColumn){ *key, strata_column_key_dup_id (key), title, unit, flags };
  column->key.name = g_strdup (key->name);
  g_ptr_array_add (self->columns, column);
  return column;
}

StrataColumn *
strata_table_add_keyed_column (StrataTable *self, const StrataColumnKey *key, const char *title, StrataUnit unit,
                               StrataColumnFlags flags)
{
  StrataColumn *column = append_column (self, key, g_strdup (title), unit, flags);

  if (unit == STRATA_UNIT_RATIO || unit == STRATA_UNIT_PERCENT || unit == STRATA_UNIT_OTHER)
    {
      column->reals = g_new0 (double, self->n_rows + 1);
      column->reals[self->n_rows] = NAN;
    }
  else if (unit != STRATA_UNIT_TEXT)
    {
      column->values = g_new0 (gint64, self->n_rows + 1);
      column->values[self->n_rows] = STRATA_NOT_RECORDED;
    }
  return column;
}

StrataColumn *
strata_table_add_column (StrataTable *self, const char *name, const char *title, StrataUnit unit,
                         StrataColumnFlags flags)
{
  return strata_table_add_keyed_column (self, &(StrataColumnKey){ name }, title, unit, flags);
}

StrataColumn *
strata_table_add_text (StrataTable *self, const char *name, const char *title, StrataColumnFlags flags,
                       StrataCellTextFunc dup_text)
{
  StrataColumn *column = strata_table_add_column (self, name, title, STRATA_UNIT_TEXT, flags | STRATA_COLUMN_ATTRIBUTE);

  column->dup_text = dup_text;
  return column;
}

void
strata_column_set_real (StrataColumn *column, guint row, double value)
{
  if (column->reals != NULL)
    column->reals[row] = value;
  else
    column->values[row] = fabs (value) < 9e18 ? llround (value) : STRATA_NOT_RECORDED;
}

StrataColumn *
strata_table_take_metric (StrataTable *self, const StrataMetric *metric, StrataFlavor flavor, gint64 *values)
{
  StrataColumn *column =
      append_column (self, &(StrataColumnKey){ metric->id, flavor }, strata_flavor_dup_title (flavor, metric->title),
                     metric->unit, metric->secondary ? STRATA_COLUMN_HIDDEN : STRATA_COLUMN_METRIC);

  column->metric = metric;
  column->unit_name = metric->unit_name;
  column->values = values != NULL ? values : g_new (gint64, self->n_rows + 1);
  for (guint row = 0; values == NULL && row <= self->n_rows; row++)
    column->values[row] = STRATA_NOT_RECORDED;

  if (metric->scale != 0)
    {
      g_autofree gint64 *raw = g_steal_pointer (&column->values);

      column->reals = g_new (double, self->n_rows + 1);
      for (guint row = 0; row <= self->n_rows; row++)
        column->reals[row] = raw[row] != STRATA_NOT_RECORDED ? (double) raw[row] * metric->scale : NAN;
    }
  return column;
}

StrataColumn *
strata_table_find_keyed_column (const StrataTable *self, const StrataColumnKey *key)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (strata_column_key_equal (&((StrataColumn *) g_ptr_array_index (self->columns, i))->key, key))
      return g_ptr_array_index (self->columns, i);
  return NULL;
}

StrataColumn *
strata_table_find_column (const StrataTable *self, const char *name)
{
  return strata_table_find_keyed_column (self, &(StrataColumnKey){ name });
}

StrataColumn *
strata_table_find_column_by_id (const StrataTable *self, const char *id)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_str_equal (((StrataColumn *) g_ptr_array_index (self->columns, i))->id, id))
      return g_ptr_array_index (self->columns, i);
  return NULL;
}

StrataColumn *
strata_table_find_leading_column (const StrataTable *self)
{
  StrataColumn *hidden = NULL;

  for (guint i = 0; i < self->columns->len; i++)
    {
      StrataColumn *column = g_ptr_array_index (self->columns, i);

      if ((column->flags & STRATA_COLUMN_ATTRIBUTE) || strata_table_column_is_empty (self, column))
        continue;
      if (!(column->flags & STRATA_COLUMN_HIDDEN))
        return column;
      if (hidden == NULL)
        hidden = column;
    }
  return hidden;
}

static guint
find_row_by (const StrataTable *self, char *(*dup_text) (const StrataTable *self, guint row), const char *text)
{
  for (guint row = 0; row < self->n_rows; row++)
    {
      g_autofree char *candidate = dup_text (self, row);

      if (g_str_equal (candidate, text))
        return row;
    }
  return G_MAXUINT;
}

guint
strata_table_find_row (const StrataTable *self, const char *name)
{
  guint row = find_row_by (self, strata_table_dup_name, name);

  return row == G_MAXUINT && strata_table_has_labels (self) ? find_row_by (self, strata_table_dup_label, name) : row;
}

char *
strata_table_dup_name (const StrataTable *self, guint row)
{
  return row < self->n_rows ? self->row_kind->dup_name (self, self->keys[row]) : g_strdup (_ ("Total"));
}

char *
strata_table_dup_label (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->dup_label ? self->row_kind->dup_label (self, self->keys[row])
                                                         : strata_table_dup_name (self, row);
}

gboolean
strata_table_has_labels (const StrataTable *self)
{
  return self->row_kind->dup_label != NULL && (self->row_kind->has_labels == NULL || self->row_kind->has_labels (self));
}

char *
strata_table_dup_headline (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->dup_headline != NULL
             ? self->row_kind->dup_headline (self, self->keys[row])
             : strata_table_dup_label (self, row);
}

char *
strata_table_dup_filter (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->dup_filter ? self->row_kind->dup_filter (self, self->keys[row]) : NULL;
}

guint32
strata_table_get_stack (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->get_stack ? self->row_kind->get_stack (self, self->keys[row])
                                                         : STRATA_NONE;
}

char *
strata_table_dup_location (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->dup_location ? self->row_kind->dup_location (self, self->keys[row])
                                                            : NULL;
}

guint
strata_table_get_indent (const StrataTable *self, guint row)
{
  return row < self->n_rows && self->row_kind->get_indent ? self->row_kind->get_indent (self, self->keys[row]) : 0;
}

gint64
strata_table_get_value (const StrataTable *self, const StrataColumn *column, guint row)
{
  if (column->values != NULL)
    return column->values[MIN (row, self->n_rows)];

  double real = strata_table_get_real (self, column, row);
  return fabs (real) < 9e18 ? llround (real) : STRATA_NOT_RECORDED;
}

double
strata_table_get_real (const StrataTable *self, const StrataColumn *column, guint row)
{
  guint index = MIN (row, self->n_rows);

  if (column->values != NULL && column->values[index] != STRATA_NOT_RECORDED)
    return (double) column->values[index];
  return column->reals != NULL ? column->reals[index] : NAN;
}

gboolean
strata_column_has_share (const StrataColumn *self)
{
  return !(self->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_NO_SHARE));
}

double
strata_table_get_share (const StrataTable *self, const StrataColumn *column, guint row)
{
  double total = strata_table_get_real (self, column, STRATA_TOTAL_ROW);

  if (!strata_column_has_share (column) || total == 0)
    return NAN;
  return strata_table_get_real (self, column, row) / total;
}

gboolean
strata_table_is_dimmed (const StrataTable *self, const StrataColumn *column, guint row)
{
  return column->dimmed != NULL && column->dimmed[MIN (row, self->n_rows)];
}

static char *
format_number (const StrataTable *self, const StrataColumn *column, guint row)
{
  double real = strata_table_get_real (self, column, row);

  if (column->values != NULL)
    return strata_format_value (column->unit, strata_table_get_value (self, column, row));
  if (column->unit == STRATA_UNIT_PERCENT)
    return strata_format_share (real / 100);
  return strata_format_amount (column->unit, column->unit_name, real);
}

static char *
format_signed (const StrataTable *self, const StrataColumn *column, guint row)
{
  g_autofree char *number = format_number (self, column, row);
  gboolean plus = (column->flags & STRATA_COLUMN_SIGNED) && strata_table_get_real (self, column, row) > 0;

  if (!plus && column->unit_name == NULL)
    return g_steal_pointer (&number);

  g_autofree char *text = g_strconcat (plus ? "+" : "", number, NULL);
  return strata_text_one_line (text);
}

char *
strata_table_format_cell (const StrataTable *self, const StrataColumn *column, guint row)
{
  StrataCellTextFunc dup_text = column->dup_label != NULL ? column->dup_label : column->dup_text;

  if (dup_text != NULL)
    {
      g_autofree char *text = row < self->n_rows ? dup_text (self, column, row) : NULL;

      return strata_text_one_line (text != NULL ? text : "");
    }
  if (isnan (strata_table_get_real (self, column, row)))
    return g_strdup (strata_column_has_share (column) ? _ ("not recorded") : "");

  g_autofree char *text = format_signed (self, column, row);
  if (column->spread != NULL && strata_table_get_real (self, column->spread, row) > 0)
    {
      g_autofree char *spread = format_signed (self, column->spread, row);

      return g_strdup_printf ("%s ± %s", text, spread);
    }
  if (column->low != NULL
      && strata_table_get_real (self, column->low, row) < strata_table_get_real (self, column->high, row))
    {
      g_autofree char *low = format_signed (self, column->low, row), *high = format_signed (self, column->high, row);

      /* Translators: a change, and the ends of its 95% interval. */
      return g_strdup_printf (_ ("%s (%s to %s)"), text, low, high);
    }
  return g_steal_pointer (&text);
}

gboolean
strata_table_column_is_empty (const StrataTable *self, const StrataColumn *column)
{
  /* Making every text of a long table would stall the main thread, so a longer text column counts as not empty. */
  const guint max_texts = 200;
  /* A moment, a descriptor or a CPU can well be number 0. */
  gboolean zero_counts = column->unit == STRATA_UNIT_TIME || column->unit == STRATA_UNIT_NUMBER;

  for (guint row = 0; column->values != NULL && row < self->n_rows; row++)
    if (column->values[row] != STRATA_NOT_RECORDED && (column->values[row] != 0 || zero_counts))
      return FALSE;
  for (guint row = 0; column->values == NULL && row < self->n_rows; row++)
    {
      g_autofree char *text = column->dup_text != NULL ? column->dup_text (self, column, row) : NULL;
      double value = strata_table_get_real (self, column, row);

      if (column->dup_text != NULL ? (text != NULL && *text != '\0') || row >= max_texts
                                   : !isnan (value) && (value != 0 || zero_counts))
        return FALSE;
    }
  return TRUE;
}

void
strata_table_add_reason (StrataTable *self, StrataSeverity severity, const char *code, const char *message)
{
  strata_warnings_add (self->warnings, severity, STRATA_ALL_KINDS, code, "%s", message);
  if (self->n_rows == 0 && self->why_empty == NULL)
    self->why_empty = strata_warnings_get (self->warnings, strata_warnings_get_length (self->warnings) - 1);
}

GPtrArray *
strata_table_list_warnings (const StrataTable *self)
{
  StrataWarnings *lists[] = { self->warnings, strata_query_get_profile (self->query)->warnings };
  GPtrArray *warnings = g_ptr_array_new ();

  for (int severity = STRATA_SEVERITY_DAMAGE; severity >= STRATA_SEVERITY_NOTE; severity--)
    for (guint list = 0; list < G_N_ELEMENTS (lists); list++)
      for (guint i = 0; i < strata_warnings_get_length (lists[list]); i++)
        {
          const StrataWarning *warning = strata_warnings_get (lists[list], i);
          gboolean concerns = list == 0 || severity == STRATA_SEVERITY_DAMAGE || (warning->kinds & self->kinds);

          if ((int) warning->severity == severity && concerns
              && (list == 0 || !strata_warnings_contain (self->warnings, warning)))
            g_ptr_array_add (warnings, (gpointer) warning);
        }
  return warnings;
}
