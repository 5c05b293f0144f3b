#include "analysis/table/property-table.h"

#include "analysis/query/measured.h"
#include "analysis/table/parts.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  const char *section;
  const char *name;
  const char *text;
  const char *filter;
  gint64 number;
  guint indent;
  const char *label;
  const char *section_label;
  const char *total; /* beside the text, which is then the Self value; or NULL */
} Entry;

struct _StrataPropertyTable
{
  GStringChunk *strings;
  GArray *entries;
  const char *section;
  const char *section_label;
  gboolean last_was_added;
  gboolean pairs_flavors;
  gboolean has_totals;
};

StrataPropertyTable *
strata_property_table_new (void)
{
  StrataPropertyTable *self = g_new0 (StrataPropertyTable, 1);

  self->strings = g_string_chunk_new (1024);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  return self;
}

static void
property_table_free (gpointer data)
{
  StrataPropertyTable *self = data;

  g_string_chunk_free (self->strings);
  g_array_unref (self->entries);
  g_free (self);
}

void
strata_property_table_add (StrataPropertyTable *self, const char *name, const char *text, gint64 number)
{
  self->last_was_added = text != NULL && *text != '\0';
  if (!self->last_was_added)
    return;

  Entry entry = { self->section, g_string_chunk_insert (self->strings, name),
                  g_string_chunk_insert (self->strings, text), NULL, number };
  entry.label = entry.text;
  entry.section_label = self->section_label;
  g_array_append_val (self->entries, entry);
}

void
strata_property_table_set_label (StrataPropertyTable *self, const char *label)
{
  if (self->last_was_added)
    g_array_index (self->entries, Entry, self->entries->len - 1).label = g_string_chunk_insert (self->strings, label);
}

void
strata_property_table_add_text (StrataPropertyTable *self, const char *name, const char *text)
{
  strata_property_table_add (self, name, text, STRATA_NOT_RECORDED);
}

void
strata_property_table_add_value (StrataPropertyTable *self, const char *name, StrataUnit unit, gint64 value)
{
  g_autofree char *text = value != STRATA_NOT_RECORDED ? strata_format_value (unit, value) : NULL;

  strata_property_table_add (self, name, text, value);
}

void
strata_property_table_take_filter (StrataPropertyTable *self, char *filter)
{
  if (self->last_was_added)
    g_array_index (self->entries, Entry, self->entries->len - 1).filter = g_string_chunk_insert (self->strings, filter);
  g_free (filter);
}

void
strata_property_table_begin_section (StrataPropertyTable *self, const char *title)
{
  self->section = self->section_label = g_string_chunk_insert (self->strings, title);
}

void
strata_property_table_set_section_label (StrataPropertyTable *self, const char *label)
{
  self->section_label = g_string_chunk_insert (self->strings, label);
}

/* Returns @text, followed by the number of processes that measured @column if that is not all of them. */
static char *
dup_with_process_count (const char *text, const StrataTable *table, const StrataColumn *column)
{
  const StrataMetricGroup *group = strata_query_find_group (table->query, column->metric);

  if (group == NULL)
    return g_strdup (text);
  return g_strdup_printf (_ ("%s in %u of %u processes"), text, group->n_processes,
                          strata_query_get_measured (table->query)->n_processes);
}

void
strata_property_table_add_total (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column)
{
  g_autofree char *name = dup_with_process_count (column->title, table, column);
  g_autofree char *text = strata_table_format_cell (table, column, STRATA_TOTAL_ROW);

  strata_property_table_add (self, name, text, strata_table_get_value (table, column, STRATA_TOTAL_ROW));
}

/* A total says how many processes measured it, unless its @whole already gives the same count. */
static void
add_cell (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column, const StrataColumn *whole,
          guint row)
{
  g_autofree char *text = strata_table_format_cell (table, column, row);
  gboolean whole_has_count = whole != NULL
                             && strata_query_find_group (table->query, whole->metric)
                                    == strata_query_find_group (table->query, column->metric);
  g_autofree char *counted =
      row >= table->n_rows && !whole_has_count ? dup_with_process_count (text, table, column) : NULL;

  strata_property_table_add (self, column->title, counted != NULL ? counted : text,
                             strata_table_get_value (table, column, row));
}

static void
add_labelled_cell (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column, guint row)
{
  g_autofree char *text = column->dup_text (table, column, row), *label = strata_table_format_cell (table, column, row);

  strata_property_table_add_text (self, column->title, text);
  strata_property_table_set_label (self, label);
}

/* The column that is the Self of @column if that is a Total, and the other way round; NULL if there is none to pair it
 * with. */
static const StrataColumn *
find_twin (const StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column)
{
  StrataColumnKey key = column->key;

  if (!self->pairs_flavors || key.flavor == STRATA_FLAVOR_NONE || column->metric == NULL)
    return NULL;
  key.flavor = key.flavor == STRATA_FLAVOR_INCLUSIVE ? STRATA_FLAVOR_EXCLUSIVE : STRATA_FLAVOR_INCLUSIVE;
  return strata_table_find_keyed_column (table, &key);
}

static void
add_pair (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *own, const StrataColumn *total,
          guint row)
{
  g_autofree char *flavored = strata_flavor_dup_title (STRATA_FLAVOR_INCLUSIVE, total->metric->title);
  g_autofree char *own_text = strata_table_format_cell (table, own, row),
                  *total_text = strata_table_format_cell (table, total, row);
  g_autoptr (GString) name = g_string_new (total->title);
  double own_value = strata_table_get_real (table, own, row);

  g_string_replace (name, flavored, total->metric->title, 1);

  self->last_was_added = own_value != 0 || strata_table_get_real (table, total, row) != 0;
  if (!self->last_was_added)
    return;
  strata_property_table_add_text (self, name->str, own_value != 0 && !isnan (own_value) ? own_text : "–");
  g_array_index (self->entries, Entry, self->entries->len - 1).total =
      g_string_chunk_insert (self->strings, total_text);
  self->has_totals = TRUE;
}

static gboolean
is_worth_listing (const StrataTable *table, const StrataColumn *column, guint row)
{
  double value = strata_table_get_real (table, column, row);
  gboolean zero_counts = (column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_SIGNED)) != 0;

  if (column->key.uncertainty != STRATA_UNCERTAINTY_NONE)
    return FALSE;
  return column->dup_text != NULL || (!isnan (value) && (value != 0 || zero_counts));
}

/* Adds the cells that are parts of @whole, or with NULL those that are part of nothing, each followed by its own parts.
 * @wholes has the whole of each column. */
static void
add_cells_under (StrataPropertyTable *self, const StrataTable *table, guint row, const StrataColumn **wholes,
                 const StrataColumn *whole, guint indent)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);
      const StrataColumn *twin = find_twin (self, table, column);

      if (wholes[i] != whole || !is_worth_listing (table, column, row)
          || (twin != NULL && column->key.flavor == STRATA_FLAVOR_EXCLUSIVE))
        continue;
      if (twin != NULL)
        add_pair (self, table, twin, column, row);
      else if (column->dup_text != NULL && column->dup_label != NULL && row < table->n_rows)
        add_labelled_cell (self, table, column, row);
      else
        add_cell (self, table, column, whole, row);
      if (!self->last_was_added)
        continue;
      g_array_index (self->entries, Entry, self->entries->len - 1).indent = indent;
      add_cells_under (self, table, row, wholes, column, indent + 1);
    }
}

void
strata_property_table_add_cells (StrataPropertyTable *self, const StrataTable *table, guint row)
{
  g_autofree const StrataColumn **wholes = g_new0 (const StrataColumn *, table->columns->len + 1);

  for (guint i = 0; i < table->columns->len; i++)
    {
      wholes[i] = strata_table_find_whole (table, g_ptr_array_index (table->columns, i));
      if (wholes[i] != NULL && !is_worth_listing (table, wholes[i], row))
        wholes[i] = NULL;
    }
  add_cells_under (self, table, row, wholes, NULL, 0);
}

void
strata_property_table_add_paired_cells (StrataPropertyTable *self, const StrataTable *table, guint row)
{
  self->pairs_flavors = TRUE;
  strata_property_table_add_cells (self, table, row);
}

static const Entry *
get_entry (const StrataTable *table, gint64 key)
{
  return &g_array_index (((const StrataPropertyTable *) table->data)->entries, Entry, key);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (get_entry (table, key)->name);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  return g_strdup (get_entry (table, key)->filter);
}

static guint
get_indent (const StrataTable *table, gint64 key)
{
  return get_entry (table, key)->indent;
}

static char *
dup_whole (const StrataTable *table, const StrataColumn *column, guint row)
{
  const Entry *entry = get_entry (table, row), *whole = entry;

  while (entry->indent > 0 && whole->indent >= entry->indent)
    whole--;
  return whole != entry ? g_strdup (whole->name) : NULL;
}

static char *
dup_value (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_entry (table, row)->text);
}

static char *
dup_total (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_entry (table, row)->total);
}

static char *
dup_section (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_entry (table, row)->section);
}

static char *
dup_value_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_entry (table, row)->label);
}

static char *
dup_section_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_entry (table, row)->section_label);
}

StrataTable *
strata_property_table_free_to_table (StrataPropertyTable *self, StrataQuery *query)
{
  static const StrataRowKind entry_rows = { STRATA_SUBJECT_PROPERTY, dup_name, dup_filter, .get_indent = get_indent };
  StrataTable *table = strata_table_new (query, &entry_rows, self->entries->len);

  table->data = self;
  table->destroy_data = property_table_free;

  StrataColumn *value = strata_table_add_column (table, "value", _ ("Value"), STRATA_UNIT_TEXT, STRATA_COLUMN_NO_SHARE);
  value->dup_text = dup_value;
  value->dup_label = dup_value_label;
  if (self->has_totals)
    strata_table_add_text (table, "total", strata_flavor_get_title (STRATA_FLAVOR_INCLUSIVE), 0, dup_total);
  if (self->section != NULL)
    strata_table_add_text (table, "section", _ ("About"), 0, dup_section)->dup_label = dup_section_label;

  StrataColumn *number = strata_table_add_column (table, "number", _ ("Number"), STRATA_UNIT_NUMBER,
                                                  STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);
  for (guint row = 0; row < table->n_rows; row++)
    number->values[row] = get_entry (table, row)->number;
  strata_table_add_text (table, "part_of", _ ("Part Of"), STRATA_COLUMN_HIDDEN, dup_whole);
  return table;
}
