#include "analysis/compare/row-matching.h"

#include "analysis/table/order.h"
#include "base/sort.h"

/* A group is the rows that have one parent and one identity. A slot is a position within a group. Rows of different
 * tables match if they get the same slot. */
typedef struct
{
  StrataMatching *matching;
  GHashTable *identities; /* maps each identity to its number, from 1 */
  StrataInterner groups;  /* pairs of the parent's slot and an identity's number */
  StrataInterner slots;   /* pairs of a group and a position in it */
  GArray *slot_rows;      /* guint32: each slot's matched row */

  /* For the table that is being matched. */
  const StrataTable *table;
  GArray *rows;        /* its element of matching->rows */
  GArray *group_sizes; /* guint32: how many rows each group has so far */
  guint32 *row_slots;  /* each row's slot */
  GCancellable *cancellable;
} Matcher;

static guint
intern_identity (Matcher *self, guint row)
{
  const StrataRowKind *kind = self->table->row_kind;
  char *identity = kind->dup_identity != NULL ? kind->dup_identity (self->table, self->table->keys[row]) : NULL;

  if (identity == NULL)
    identity = strata_table_dup_name (self->table, row);

  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->identities, identity));
  if (number == 0)
    number = g_hash_table_size (self->identities) + 1;
  g_hash_table_insert (self->identities, identity, GUINT_TO_POINTER (number));
  return number;
}

static guint32
get_parent (const StrataTable *table, guint row)
{
  return table->parents != NULL ? table->parents[row] : STRATA_NONE;
}

static void
assign_slot (guint row, guint depth, gpointer data)
{
  Matcher *self = data;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  guint32 parent = get_parent (self->table, row);
  guint32 group = strata_interner_add (&self->groups, parent != STRATA_NONE ? self->row_slots[parent] : STRATA_NONE,
                                       intern_identity (self, row));

  g_array_set_size (self->group_sizes, self->groups.len);
  self->row_slots[row] = strata_interner_add (&self->slots, group, g_array_index (self->group_sizes, guint32, group)++);
}

static void
pad_with_none (GArray *array, guint length)
{
  const guint32 none = STRATA_NONE;

  while (array->len < length)
    g_array_append_val (array, none);
}

static void
match_row (Matcher *self, guint row)
{
  StrataMatching *matching = self->matching;
  guint32 *matched = &g_array_index (self->slot_rows, guint32, self->row_slots[row]);
  guint32 parent = get_parent (self->table, row);

  g_assert (parent == STRATA_NONE || parent < row);
  if (*matched == STRATA_NONE)
    {
      *matched = matching->n_rows++;
      if (parent != STRATA_NONE)
        parent = g_array_index (self->slot_rows, guint32, self->row_slots[parent]);
      if (matching->parents != NULL)
        g_array_append_val (matching->parents, parent);
    }
  pad_with_none (self->rows, matching->n_rows);
  g_array_index (self->rows, guint32, *matched) = row;
}

static gboolean
match_table (Matcher *self, StrataTable *table, GError **error)
{
  /* An edit changes the lines and costs of the calls in a function, but seldom their order. */
  gboolean by_line = table->row_kind->subject == STRATA_SUBJECT_STACK;
  StrataOrderSpec spec =
      by_line ? (StrataOrderSpec){ STRATA_SORT_NAME, .ascending = TRUE } : strata_order_spec_for (table);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, self->cancellable, error);
  g_autoptr (GArray) group_sizes = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autofree guint32 *row_slots = g_new (guint32, table->n_rows + 1);

  if (order == NULL)
    return FALSE;
  self->table = table;
  self->group_sizes = group_sizes;
  self->row_slots = row_slots;
  strata_order_walk (order, assign_slot, self);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  pad_with_none (self->slot_rows, self->slots.len);
  for (guint row = 0; row < table->n_rows; row++)
    match_row (self, row);
  return TRUE;
}

/* Sorts the rows of an axis by their keys, so that a row which only a baseline has is not left at the end. */
static void
sort_axis_rows (StrataMatching *self, const GPtrArray *tables)
{
  if (!((StrataTable *) g_ptr_array_index (tables, tables->len - 1))->row_kind->is_axis)
    return;

  g_autofree StrataSortEntry *order = g_new0 (StrataSortEntry, self->n_rows + 1);
  for (guint i = 0; i < tables->len; i++)
    for (guint row = 0; row < self->n_rows; row++)
      if (strata_matching_get_row (self, i, row) != STRATA_NONE)
        order[row] = (StrataSortEntry){
          ((StrataTable *) g_ptr_array_index (tables, i))->keys[strata_matching_get_row (self, i, row)], row
        };
  strata_sort_entries (order, self->n_rows);
  for (guint i = 0; i < tables->len; i++)
    {
      GArray *rows = g_ptr_array_index (self->rows, i);
      g_autoptr (GArray) unsorted = g_array_copy (rows);

      for (guint row = 0; row < self->n_rows; row++)
        g_array_index (rows, guint32, row) = g_array_index (unsorted, guint32, order[row].item);
    }
}

StrataMatching *
strata_matching_compute (const GPtrArray *tables, GCancellable *cancellable, GError **error)
{
  StrataMatching *self = g_new0 (StrataMatching, 1);
  g_autoptr (GHashTable) identities = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) slot_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  Matcher matcher = { self, identities, .slot_rows = slot_rows, .cancellable = cancellable };
  gboolean finished = TRUE;

  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint i = 0; i < tables->len; i++)
    {
      g_ptr_array_add (self->rows, g_array_new (FALSE, FALSE, sizeof (guint32)));
      if (self->parents == NULL && ((StrataTable *) g_ptr_array_index (tables, i))->parents != NULL)
        self->parents = g_array_new (FALSE, FALSE, sizeof (guint32));
    }
  for (guint i = tables->len; finished && i-- > 0;)
    {
      matcher.rows = g_ptr_array_index (self->rows, i);
      finished = match_table (&matcher, g_ptr_array_index (tables, i), error);
    }
  for (guint i = 0; i < tables->len; i++)
    pad_with_none (g_ptr_array_index (self->rows, i), self->n_rows);
  sort_axis_rows (self, tables);

  strata_interner_clear (&matcher.groups);
  strata_interner_clear (&matcher.slots);
  if (!finished)
    g_clear_pointer (&self, strata_matching_free);
  return self;
}

void
strata_matching_free (StrataMatching *self)
{
  g_clear_pointer (&self->parents, g_array_unref);
  g_ptr_array_unref (self->rows);
  g_free (self);
}
