#include "analysis/compare/compared-table.h"

#include "analysis/compare/changes.h"
#include "analysis/compare/row-matching.h"
#include "analysis/findings/rule-context.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  GPtrArray *tables; /* of all repeats of the first side, then those of the next */
  guint n_sides;
  guint *side_starts; /* the index of each side's first table, and then the number of tables */
  StrataMatching *matching;
  StrataRowKind row_kind;
} Comparison;

/* A row of one run's own table. */
typedef struct
{
  const StrataTable *table;
  guint row;
} Origin;

static void
comparison_free (gpointer data)
{
  Comparison *self = data;

  strata_matching_free (self->matching);
  g_ptr_array_unref (self->tables);
  g_free (self->side_starts);
  g_free (self);
}

/* Finds the row in the last run that has it. */
static Origin
find_origin (const StrataTable *table, gint64 key)
{
  const Comparison *self = table->data;
  guint index = self->tables->len - 1;

  while (strata_matching_get_row (self->matching, index, key) == STRATA_NONE)
    index--;
  return (Origin){ g_ptr_array_index (self->tables, index), strata_matching_get_row (self->matching, index, key) };
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return strata_table_dup_name (origin.table, origin.row);
}

static char *
dup_label (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return strata_table_dup_label (origin.table, origin.row);
}

static char *
dup_headline (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return strata_table_dup_headline (origin.table, origin.row);
}

/* A filter or a stack can refer to one profile's indices, so a row that only a baseline has gets neither. */
static char *
dup_filter (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return origin.table->query == table->query ? strata_table_dup_filter (origin.table, origin.row) : NULL;
}

static guint32
get_stack (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return origin.table->query == table->query ? strata_table_get_stack (origin.table, origin.row) : STRATA_NONE;
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  Origin origin = find_origin (table, key);

  return origin.table->query == table->query ? strata_table_dup_location (origin.table, origin.row) : NULL;
}

static char *
dup_text (const StrataTable *table, const StrataColumn *column, guint row)
{
  Origin origin = find_origin (table, row);
  const StrataColumn *source = strata_table_find_keyed_column (origin.table, &column->key);

  return source != NULL && source->dup_text != NULL ? source->dup_text (origin.table, source, origin.row) : NULL;
}

static char *
dup_cell_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  Origin origin = find_origin (table, row);
  const StrataColumn *source = strata_table_find_keyed_column (origin.table, &column->key);

  return source != NULL && source->dup_label != NULL ? source->dup_label (origin.table, source, origin.row) : NULL;
}

static gboolean
side_has_row (const Comparison *self, guint side, guint row)
{
  for (guint i = self->side_starts[side]; i < self->side_starts[side + 1]; i++)
    if (strata_matching_get_row (self->matching, i, row) != STRATA_NONE)
      return TRUE;
  return FALSE;
}

static char *
dup_presence (const StrataTable *table, const StrataColumn *column, guint row)
{
  const Comparison *self = table->data;
  const StrataColumn *rules =
      table->row_kind->subject == STRATA_SUBJECT_FINDING ? strata_table_find_column (table, "rule") : NULL;
  g_autofree char *rule = rules != NULL ? dup_text (table, rules, row) : NULL;

  if (g_strcmp0 (rule, STRATA_CHANGE_RULE) == 0)
    return NULL;
  if (!side_has_row (self, self->n_sides - 1, row))
    return g_strdup ("gone");
  return side_has_row (self, 0, row) ? NULL : g_strdup ("new");
}

static gboolean
has_repeats (const Comparison *self)
{
  return self->tables->len > self->n_sides;
}

/* Adds a column with the unit and flags of @original. With repeats, a column of counts or sizes holds reals, because
 * their mean need not be whole. */
static StrataColumn *
add_column_like (StrataTable *table, const StrataColumn *original, const StrataColumnKey *key, const char *title)
{
  gboolean is_mean = has_repeats (table->data) && !(original->flags & STRATA_COLUMN_ATTRIBUTE)
                     && (original->unit == STRATA_UNIT_COUNT || original->unit == STRATA_UNIT_BYTES);
  StrataColumn *column = strata_table_add_keyed_column (
      table, key, title, original->reals != NULL || is_mean ? STRATA_UNIT_OTHER : original->unit, original->flags);

  column->unit = original->unit;
  column->unit_name = original->unit_name;
  column->metric = original->metric;
  return column;
}

/* A NULL @source leaves the cell without a value. */
static void
copy_cell (StrataColumn *column, guint row, Origin origin, const StrataColumn *source)
{
  if (column->values != NULL)
    column->values[row] =
        source != NULL ? strata_table_get_value (origin.table, source, origin.row) : STRATA_NOT_RECORDED;
  else
    column->reals[row] = source != NULL ? strata_table_get_real (origin.table, source, origin.row) : NAN;
}

static void
add_attribute (StrataTable *table, const StrataColumn *original)
{
  const Comparison *self = table->data;
  StrataColumn *column = add_column_like (table, original, &original->key, original->title);

  column->dup_text = original->dup_text != NULL ? dup_text : NULL;
  column->dup_label = original->dup_label != NULL ? dup_cell_label : NULL;
  for (guint row = 0; column->dup_text == NULL && row <= table->n_rows; row++)
    {
      Origin total = { g_ptr_array_index (self->tables, self->tables->len - 1), STRATA_TOTAL_ROW };
      Origin origin = row < table->n_rows ? find_origin (table, row) : total;

      copy_cell (column, row, origin, strata_table_find_keyed_column (origin.table, &original->key));
    }
}

static StrataColumn *
add_uncertainty (StrataTable *table, const StrataColumn *owner, StrataUncertainty uncertainty, const char *title)
{
  StrataColumnKey key = owner->key;
  g_autofree char *full_title = g_strconcat (owner->title, ", ", title, NULL);

  key.uncertainty = uncertainty;

  StrataColumn *column = add_column_like (table, owner, &key, full_title);
  column->flags |= STRATA_COLUMN_HIDDEN | STRATA_COLUMN_NO_SHARE;
  column->metric = NULL;
  return column;
}

/* Copies one run's values into @column. A row that the run lacks cost nothing there, provided that the run measured the
 * metric. Returns whether it measured it. */
static gboolean
copy_run (const StrataTable *table, guint index, const StrataColumnKey *key, StrataColumn *column)
{
  const Comparison *self = table->data;
  const StrataTable *own = g_ptr_array_index (self->tables, index);
  const StrataColumn *source = strata_table_find_keyed_column (own, key);
  gboolean sums = source != NULL && !(source->flags & STRATA_COLUMN_NO_SHARE)
                  && !isnan (strata_table_get_real (own, source, STRATA_TOTAL_ROW));

  for (guint row = 0; row < table->n_rows; row++)
    {
      Origin origin = { own, strata_matching_get_row (self->matching, index, row) };

      if (origin.row != STRATA_NONE)
        copy_cell (column, row, origin, source);
      else
        strata_column_set_real (column, row, sums ? 0 : NAN);
    }
  copy_cell (column, table->n_rows, (Origin){ own, STRATA_TOTAL_ROW }, source);
  return sums;
}

static void
take_means (StrataTable *table, const StrataSideValues *values)
{
  StrataColumn *spread = add_uncertainty (table, values->column, STRATA_UNCERTAINTY_SPREAD, _ ("Standard Deviation"));

  values->column->spread = spread;
  for (guint row = 0; row <= table->n_rows; row++)
    {
      strata_column_set_real (values->column, row, strata_moments_get_mean (&values->moments[row]));
      strata_column_set_real (spread, row, strata_moments_get_deviation (&values->moments[row]));
    }
}

/* Adds the column of one side. The caller frees the moments of the result. */
static StrataSideValues
add_side (StrataTable *table, guint side, const StrataColumn *original, const StrataColumnKey *key, const char *title)
{
  const Comparison *self = table->data;
  guint first = self->side_starts[side], n_repeats = self->side_starts[side + 1] - first, n_measured = 0;
  StrataSideValues values = { add_column_like (table, original, key, title),
                              has_repeats (self) ? g_new0 (StrataMoments, table->n_rows + 1) : NULL };

  for (guint i = first; i < first + n_repeats; i++)
    {
      n_measured += copy_run (table, i, &original->key, values.column);
      values.step = MAX (
          values.step, strata_get_sampling_step (strata_table_get_profile (self->tables->pdata[i]), original->metric));
      for (guint row = 0; values.moments != NULL && row <= table->n_rows; row++)
        strata_moments_add (&values.moments[row], strata_table_get_real (table, values.column, row));
    }
  if (n_repeats > 1)
    take_means (table, &values);
  if (n_measured > 0 && n_measured < n_repeats && original->metric != NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "partly-recorded",
                         _ ("Only %u of %u repeats measured some of these (%s), so those means leave out the rest."),
                         n_measured, n_repeats, _ (strata_kinds[original->metric->kind].title));
  return values;
}

static void
add_delta (StrataTable *table, const StrataColumnKey *key, const char *title, const StrataSideValues *baseline,
           const StrataSideValues *own)
{
  StrataColumn *delta = add_column_like (table, own->column, key, title);

  strata_fill_delta (table, delta, baseline->column, own->column);
  strata_dim_noise (table, delta, baseline, own);
  if (baseline->column->spread == NULL && own->column->spread == NULL)
    return;

  StrataColumn *low = add_uncertainty (table, delta, STRATA_UNCERTAINTY_LOW, _ ("Low End of 95% Interval"));
  StrataColumn *high = add_uncertainty (table, delta, STRATA_UNCERTAINTY_HIGH, _ ("High End of 95% Interval"));
  strata_fill_interval (table, delta, low, high, baseline, own);
  delta->low = low;
  delta->high = high;
}

static void
add_baseline (StrataTable *table, guint side, const StrataSideValues *own_values)
{
  const StrataSettings *settings = strata_query_get_settings (table->query);
  const StrataColumn *own = own_values->column;
  gboolean all = strata_settings_has (settings, STRATA_SETTING_COMPARE, "all");
  g_autofree char *suffix = side > 0 ? g_strdup_printf (" %u", side + 1) : g_strdup ("");
  StrataColumnKey key = strata_column_key_with_role (&own->key, STRATA_ROLE_BASELINE, side);
  g_autofree char *title = g_strdup_printf (_ ("%s (Baseline%s)"), own->title, suffix);
  StrataSideValues values = add_side (table, side, own, &key, title);
  StrataColumn *baseline = values.column;

  if (all || strata_settings_has (settings, STRATA_SETTING_COMPARE, "delta"))
    {
      g_autofree char *delta_title = g_strdup_printf (_ ("%s (Change%s)"), own->title, suffix);

      key.role = STRATA_ROLE_CHANGE;
      add_delta (table, &key, delta_title, &values, own_values);
    }
  if (all || strata_settings_has (settings, STRATA_SETTING_COMPARE, "ratio"))
    {
      StrataColumnKey ratio_key = strata_column_key_with_role (&own->key, STRATA_ROLE_RATIO, side);
      g_autofree char *ratio_title = g_strdup_printf (_ ("%s (Ratio%s)"), own->title, suffix);
      StrataColumn *ratio = strata_table_add_keyed_column (table, &ratio_key, ratio_title, STRATA_UNIT_RATIO,
                                                           own->flags | STRATA_COLUMN_NO_SHARE);

      strata_fill_ratio (table, ratio, baseline, own);
      strata_dim_noise (table, ratio, &values, own_values);
      /* 0 against 0 is a ratio of 1, which is not worth a column. */
      if (strata_table_column_is_empty (table, own) && strata_table_column_is_empty (table, baseline))
        ratio->flags |= STRATA_COLUMN_HIDDEN;
    }
  if (!all && !strata_settings_has (settings, STRATA_SETTING_COMPARE, "side"))
    {
      g_ptr_array_remove (table->columns, (gpointer) baseline->spread);
      g_ptr_array_remove (table->columns, baseline);
    }
  g_free (values.moments);
}

/* Three more columns for every metric would be too many to read, so at first only the leading metric shows them. */
static void
hide_minor_comparisons (StrataTable *table)
{
  const StrataColumn *leading = table->sort != NULL ? table->sort : strata_table_find_leading_column (table);

  for (guint i = 0; i < table->columns->len; i++)
    {
      StrataColumn *column = g_ptr_array_index (table->columns, i);
      const StrataColumnKey *key = &column->key;
      gboolean is_wanted;

      if (table->row_kind->subject == STRATA_SUBJECT_FINDING)
        is_wanted = key->role == STRATA_ROLE_BASELINE;
      else if (leading == NULL)
        is_wanted = FALSE;
      else
        {
          StrataColumnKey of_leading = strata_column_key_with_role (&leading->key, key->role, key->side);

          is_wanted = strata_column_key_equal (key, &of_leading);
        }
      if (key->role != STRATA_ROLE_VALUE && !is_wanted)
        column->flags |= STRATA_COLUMN_HIDDEN;
    }
}

static void
add_columns (StrataTable *table, const StrataTable *source)
{
  guint last = ((const Comparison *) table->data)->n_sides - 1;

  for (guint i = 0; i < source->columns->len; i++)
    {
      const StrataColumn *original = g_ptr_array_index (source->columns, i);

      if (strata_table_find_column_by_id (table, original->id) != NULL)
        continue;
      if ((original->flags & STRATA_COLUMN_ATTRIBUTE) || original->dup_text != NULL)
        {
          add_attribute (table, original);
          continue;
        }

      StrataSideValues own = add_side (table, last, original, &original->key, original->title);
      for (guint side = 0; side < last; side++)
        add_baseline (table, side, &own);
      g_free (own.moments);
    }
  if (table->sort == NULL && source->sort != NULL)
    table->sort = strata_table_find_keyed_column (table, &source->sort->key);
}

StrataTable *
strata_compared_table_new (const GPtrArray *sides, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_table_unref);
  g_autofree guint *side_starts = g_new0 (guint, sides->len + 1);

  g_assert (sides->len > 1);
  for (guint side = 0; side < sides->len; side++)
    {
      const GPtrArray *repeats = g_ptr_array_index (sides, side);

      g_assert (repeats->len > 0);
      for (guint i = 0; i < repeats->len; i++)
        g_ptr_array_add (tables, strata_table_ref (repeats->pdata[i]));
      side_starts[side + 1] = tables->len;
    }

  const StrataTable *last = g_ptr_array_index (tables, tables->len - 1);
  StrataMatching *matching = strata_matching_compute (tables, cancellable, error);

  if (matching == NULL)
    return NULL;

  Comparison *self = g_new (Comparison, 1);
  *self = (Comparison){
    g_ptr_array_ref (tables),
    sides->len,
    g_steal_pointer (&side_starts),
    matching,
    { last->row_kind->subject, dup_name, dup_filter, NULL, get_stack, dup_location, .is_axis = last->row_kind->is_axis,
      .dup_label = last->row_kind->dup_label != NULL ? dup_label : NULL, .dup_headline = dup_headline }
  };

  StrataTable *table = strata_table_new (last->query, &self->row_kind, matching->n_rows);
  table->data = self;
  table->destroy_data = comparison_free;
  table->view = last->view;
  table->kinds = last->kinds;
  if (matching->parents != NULL)
    table->parents = (guint32 *) g_array_free (g_steal_pointer (&matching->parents), FALSE);
  for (guint i = tables->len; i-- > 0;)
    add_columns (table, g_ptr_array_index (tables, i));
  if (strata_settings_has (strata_query_get_settings (table->query), STRATA_SETTING_COMPARE, "all"))
    hide_minor_comparisons (table);
  /* Any other row shows 0 in a run that lacks it, but a finding needs this column to say that it is missing. */
  strata_table_add_text (table, "presence", _ ("Presence"),
                         last->row_kind->subject == STRATA_SUBJECT_FINDING ? 0 : STRATA_COLUMN_HIDDEN, dup_presence);
  return table;
}

gboolean
strata_compare_row_is_gone (const StrataTable *table, guint row)
{
  const Comparison *self = table->destroy_data == comparison_free ? table->data : NULL;

  return self != NULL && !side_has_row (self, self->n_sides - 1, row);
}

gboolean
strata_compare_row_is_new (const StrataTable *table, guint row)
{
  return table->destroy_data == comparison_free && !side_has_row (table->data, 0, row);
}

const StrataTable *
strata_compare_get_own (const StrataTable *table, guint row, guint *own_row)
{
  const Comparison *self = table->destroy_data == comparison_free ? table->data : NULL;

  if (own_row != NULL)
    *own_row = self != NULL ? strata_matching_get_row (self->matching, self->tables->len - 1, row) : row;
  return self != NULL ? g_ptr_array_index (self->tables, self->tables->len - 1) : table;
}
