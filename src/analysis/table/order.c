#include "analysis/table/order.h"

#include "base/text-order.h"
#include "base/text.h"

#include <math.h>

struct _StrataOrder
{
  StrataTable *table;
  guint limit;
  guint32 *rows;   /* grouped by parent */
  guint32 *starts; /* where each group starts in rows: first the top level, then in a tree one for each row */
};

StrataOrderSpec
strata_order_spec_for (const StrataTable *table)
{
  return (StrataOrderSpec){ table->sort != NULL ? STRATA_SORT_COLUMN : STRATA_SORT_NONE, table->sort };
}

static gboolean
name_contains (const StrataTable *table, guint row, const char *folded_search)
{
  g_autofree char *name = strata_table_dup_name (table, row);
  g_autofree char *label = table->row_kind->dup_label != NULL ? strata_table_dup_label (table, row) : NULL;

  return strata_text_contains (name, folded_search)
         || (label != NULL && !g_str_equal (label, name) && strata_text_contains (label, folded_search));
}

/* Returns the rows to show in the table's own order, as entries without keys. */
static GArray *
find_rows (const StrataTable *table, const char *search, GCancellable *cancellable)
{
  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (StrataSortEntry), table->n_rows);
  g_autofree char *folded = search != NULL && *search != '\0' ? g_utf8_casefold (search, -1) : NULL;
  g_autofree guint8 *kept = g_new0 (guint8, table->n_rows + 1);

  for (guint row = table->n_rows; folded != NULL && row-- > 0 && !g_cancellable_is_cancelled (cancellable);)
    {
      kept[row] = kept[row] || name_contains (table, row, folded);
      if (kept[row] && table->parents != NULL && table->parents[row] != STRATA_NONE)
        kept[table->parents[row]] = TRUE;
    }

  guint n_kept = 0;
  g_array_set_size (entries, table->n_rows);
  for (guint row = 0; row < table->n_rows; row++)
    if (folded == NULL || kept[row])
      g_array_index (entries, StrataSortEntry, n_kept++) = (StrataSortEntry){ 0, row };
  return g_array_set_size (entries, n_kept);
}

/* An integer that sorts as the cell's value does, with missing values last in either direction. */
static gint64
get_sort_key (const StrataColumn *column, guint row, gboolean ascending)
{
  union
  {
    double real;
    gint64 bits;
  } value;

  if (column->values != NULL ? column->values[row] == STRATA_NOT_RECORDED : isnan (column->reals[row]))
    return G_MAXINT64;
  if (column->values != NULL)
    value.bits = column->values[row];
  else
    {
      value.real = column->reals[row];
      value.bits = value.bits < 0 ? -(value.bits & G_MAXINT64) : value.bits;
    }
  return ascending ? value.bits : -value.bits;
}

typedef struct
{
  const StrataTable *table;
  const StrataColumn *column; /* NULL for the name */
  gboolean by_headline;
} Texts;

static char *
dup_text (guint64 row, gconstpointer data)
{
  const Texts *texts = data;
  const StrataColumn *column = texts->column;

  if (column == NULL)
    return (texts->by_headline ? strata_table_dup_headline : strata_table_dup_label) (texts->table, row);
  return (column->dup_label != NULL ? column->dup_label : column->dup_text) (texts->table, column, row);
}

/* Group 0 is the top level, and group N + 1 holds the children of row N. */
static guint
get_group (const StrataTable *table, guint row)
{
  return table->parents != NULL && table->parents[row] != STRATA_NONE ? table->parents[row] + 1 : 0;
}

static void
group_by_parent (StrataOrder *self, const GArray *entries)
{
  guint n_groups = self->table->parents != NULL ? self->table->n_rows + 1 : 1;

  self->rows = g_new (guint32, entries->len + 1);
  self->starts = g_new0 (guint32, n_groups + 2);
  for (guint i = 0; i < entries->len; i++)
    self->starts[get_group (self->table, g_array_index (entries, StrataSortEntry, i).item) + 2]++;
  for (guint group = 2; group < n_groups + 2; group++)
    self->starts[group] += self->starts[group - 1];
  for (guint i = 0; i < entries->len; i++)
    {
      guint row = g_array_index (entries, StrataSortEntry, i).item;

      self->rows[self->starts[get_group (self->table, row) + 1]++] = row;
    }
}

StrataOrder *
strata_order_compute (StrataTable *table, const StrataOrderSpec *spec, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) entries = find_rows (table, spec->search, cancellable);

  g_assert (spec->by != STRATA_SORT_COLUMN || spec->column != NULL);
  if (spec->by == STRATA_SORT_NAME || (spec->by == STRATA_SORT_COLUMN && spec->column->dup_text != NULL))
    strata_sort_by_text ((StrataSortEntry *) entries->data, entries->len, dup_text,
                         &(Texts){ table, spec->by == STRATA_SORT_COLUMN ? spec->column : NULL, spec->by_headline },
                         spec->ascending, cancellable);
  else if (spec->by == STRATA_SORT_COLUMN)
    {
      for (guint i = 0; i < entries->len; i++)
        {
          StrataSortEntry *entry = &g_array_index (entries, StrataSortEntry, i);

          entry->key = get_sort_key (spec->column, entry->item, spec->ascending);
        }
      strata_sort_entries ((StrataSortEntry *) entries->data, entries->len);
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  StrataOrder *self = g_atomic_rc_box_new0 (StrataOrder);
  self->table = strata_table_ref (table);
  self->limit = spec->limit > 0 ? spec->limit : G_MAXUINT;
  group_by_parent (self, entries);
  return self;
}

StrataOrder *
strata_order_ref (StrataOrder *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
order_clear (gpointer data)
{
  StrataOrder *self = data;

  g_free (self->rows);
  g_free (self->starts);
  strata_table_unref (self->table);
}

void
strata_order_unref (StrataOrder *self)
{
  g_atomic_rc_box_release_full (self, order_clear);
}

StrataTable *
strata_order_get_table (const StrataOrder *self)
{
  return self->table;
}

const guint32 *
strata_order_get_children (const StrataOrder *self, guint parent, guint *n_children)
{
  guint group = parent == STRATA_TOTAL_ROW ? 0 : parent + 1;

  *n_children = 0;
  if (group > 0 && self->table->parents == NULL)
    return self->rows;
  *n_children = MIN (self->starts[group + 1] - self->starts[group], self->limit);
  return self->rows + self->starts[group];
}

void
strata_order_walk (const StrataOrder *self, StrataRowFunc func, gpointer data)
{
  typedef struct
  {
    const guint32 *next;
    guint n_left;
  } Level;
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  Level level;

  level.next = strata_order_get_children (self, STRATA_TOTAL_ROW, &level.n_left);
  while (level.n_left > 0 || levels->len > 0)
    if (level.n_left == 0)
      {
        level = g_array_index (levels, Level, levels->len - 1);
        g_array_set_size (levels, levels->len - 1);
      }
    else
      {
        guint row = *level.next++;

        level.n_left--;
        func (row, levels->len, data);
        g_array_append_val (levels, level);
        level.next = strata_order_get_children (self, row, &level.n_left);
      }
}
