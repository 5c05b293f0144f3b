#include "model/sorted-table.h"

#include "model/read-ahead.h"

#include <math.h>

/* In a table with more rows, looking for the selection by name would delay the table. */
#define MOST_ROWS_TO_MATCH 200000

typedef struct
{
  StrataTable *table;
  StrataOrderSpec spec;
  const char *metric;
  StrataTable *old_table;
  guint8 *old_expanded;
  StrataSelection *selection;
} Input;

static void
input_free (gpointer data)
{
  Input *input = data;

  strata_table_unref (input->table);
  g_free ((char *) input->spec.search);
  g_clear_pointer (&input->old_table, strata_table_unref);
  g_free (input->old_expanded);
  g_clear_pointer (&input->selection, strata_selection_unref);
  g_free (input);
}

/* Two pipes can share the identity by which runs are compared, but never their name. */
static char *
dup_identity (const StrataTable *table, guint row)
{
  gboolean is_file =
      table->row_kind->subject == STRATA_SUBJECT_FILE || table->row_kind->subject == STRATA_SUBJECT_DESCRIPTOR;

  return table->row_kind->dup_identity != NULL && !is_file ? table->row_kind->dup_identity (table, table->keys[row])
                                                           : strata_table_dup_name (table, row);
}

/* Returns a hash of the path of each row whose parent is expanded, and 0 for the others. If @wanted is a set of such
 * hashes, the rows that are in it are expanded along the way. */
static guint64 *
hash_paths (const StrataTable *table, guint8 *expanded, GHashTable *wanted)
{
  guint64 *hashes = g_new0 (guint64, table->n_rows + 1);

  for (guint row = 0; row < table->n_rows; row++)
    {
      guint32 parent = table->parents[row];

      if (parent != STRATA_NONE && (!expanded[parent] || hashes[parent] == 0))
        continue;

      g_autofree char *identity = dup_identity (table, row);
      guint64 above = parent != STRATA_NONE ? hashes[parent] : 0;
      hashes[row] = ((above ^ g_str_hash (identity)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + (above >> 29)) | 1;
      if (wanted != NULL)
        expanded[row] = g_hash_table_contains (wanted, &hashes[row]);
    }
  return hashes;
}

static void
reopen_tree (StrataSortedTable *self, const Input *input)
{
  g_autoptr (GHashTable) open = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autofree guint64 *old_hashes = hash_paths (input->old_table, input->old_expanded, NULL);
  const StrataSelection *selection = input->selection;

  for (guint row = 0; row < input->old_table->n_rows; row++)
    if (input->old_expanded[row])
      g_hash_table_add (open, &old_hashes[row]);

  g_autofree guint64 *hashes = hash_paths (input->table, self->expanded, open);
  if (selection == NULL || selection->table != input->old_table || selection->row >= selection->table->n_rows)
    return;
  for (guint row = 0; row < input->table->n_rows; row++)
    if (hashes[row] != 0 && hashes[row] == old_hashes[selection->row])
      self->selected = row;
}

/* Finds the row of a flat table that stands for the same thing as the selected row of another table. Returns
 * STRATA_NO_ROW unless exactly one does. */
static guint
match_row (const StrataTable *table, const StrataSelection *selection)
{
  const StrataRowKind *kind = selection->table->row_kind;
  /* Rows without a declared subject are comparable only within one view. */
  gboolean same_kind = kind->subject != STRATA_SUBJECT_OTHER ? kind->subject == table->row_kind->subject
                                                             : selection->table->view == table->view;
  guint found = STRATA_NO_ROW;

  if (table->n_rows > MOST_ROWS_TO_MATCH || selection->row >= selection->table->n_rows
      || (!same_kind && (kind->dup_location == NULL || table->row_kind->dup_location == NULL)))
    return STRATA_NO_ROW;

  g_autofree char *wanted = same_kind ? dup_identity (selection->table, selection->row)
                                      : strata_table_dup_label (selection->table, selection->row);
  for (guint row = 0; row < table->n_rows; row++)
    {
      g_autofree char *identity = same_kind ? dup_identity (table, row) : strata_table_dup_name (table, row);

      if (!g_str_equal (identity, wanted))
        continue;
      if (found != STRATA_NO_ROW)
        return STRATA_NO_ROW;
      found = row;
    }
  return found;
}

static void
inspect_columns (StrataSortedTable *self, const StrataTable *table)
{
  StrataFlavor flavor = self->sort != NULL ? self->sort->key.flavor : STRATA_FLAVOR_NONE;

  self->empty = g_new (guint8, table->columns->len + 1);
  self->has_total = table->parents != NULL;
  for (guint i = 0; i < table->columns->len; i++)
    {
      self->empty[i] = strata_table_column_is_empty (table, table->columns->pdata[i]);
      self->has_total |= !isnan (strata_table_get_real (table, table->columns->pdata[i], STRATA_TOTAL_ROW));
    }
  if (flavor == STRATA_FLAVOR_NONE && table->sort != NULL)
    flavor = table->sort->key.flavor;

  const StrataColumn *user =
      strata_table_find_keyed_column (table, &(StrataColumnKey){ strata_states[STRATA_STATE_USER].id, flavor });
  const StrataColumn *sleep =
      strata_table_find_keyed_column (table, &(StrataColumnKey){ strata_states[STRATA_STATE_SLEEP].id, flavor });

  /* The bar is for tables of both running and waiting. With one color, it says something only if the recording could
   * have told other states. */
  self->n_states = user != NULL && sleep != NULL
                       ? strata_parts_list_states (table, (StrataColumnKey){ NULL, flavor }, self->states)
                       : 0;
  if (self->n_states == 1 && isnan (strata_table_get_real (table, sleep, STRATA_TOTAL_ROW)))
    self->n_states = 0;
}

/* The column that stands for @metric as the table's own sort column stands for its metric; or else that column. NULL
 * unless the table has Self or Total columns. */
static const StrataColumn *
find_main_column (const StrataTable *table, const char *metric)
{
  const StrataColumn *own = table->sort != NULL ? table->sort : strata_table_find_leading_column (table);

  if (own == NULL || own->key.flavor == STRATA_FLAVOR_NONE)
    return NULL;

  StrataColumnKey key = own->key;

  key.name = metric != NULL ? metric : key.name;

  const StrataColumn *chosen = strata_table_find_keyed_column (table, &key);

  return chosen != NULL ? chosen : own;
}

static gpointer
sort_table (gpointer data, GCancellable *cancellable, GError **error)
{
  Input *input = data;
  StrataTable *table = input->table;
  StrataOrder *order = strata_order_compute (table, &input->spec, cancellable, error);

  if (order == NULL)
    return NULL;

  StrataSortedTable *self = g_atomic_rc_box_new0 (StrataSortedTable);
  *self = (StrataSortedTable){ order,
                               input->spec.column,
                               input->spec.by == STRATA_SORT_NAME,
                               input->spec.ascending,
                               .metric = input->metric,
                               .selected = STRATA_NO_ROW,
                               .searched = input->spec.search != NULL };
  inspect_columns (self, table);
  strata_order_read_ahead (order, cancellable);

  if (table->parents != NULL)
    {
      self->expanded = memset (g_malloc (table->n_rows + 1), self->searched, table->n_rows + 1);
      if (!self->searched && input->old_table != NULL)
        reopen_tree (self, input);
      else if (!self->searched)
        strata_sorted_table_open_hot_path (self, STRATA_TOTAL_ROW, 0.2, 12);
    }
  if (input->selection != NULL && input->selection->table == table)
    self->selected = input->selection->row;
  else if (input->selection != NULL && input->selection->table != NULL && table->parents == NULL)
    self->selected = match_row (table, input->selection);
  return self;
}

guint
strata_sorted_table_open_hot_path (StrataSortedTable *self, guint row, double least_share, guint most_levels)
{
  StrataTable *table = strata_order_get_table (self->order);
  /* What is hot below a row shows only in an inclusive value. */
  gboolean sorted_inclusive =
      self->sort != NULL && strata_column_key_is_own (&self->sort->key, STRATA_FLAVOR_INCLUSIVE);
  const StrataColumn *column = sorted_inclusive ? self->sort : table->sort;

  for (guint level = 0; column != NULL && level < most_levels; level++)
    {
      guint n_children;
      const guint32 *children = strata_order_get_children (self->order, row, &n_children);

      if (n_children == 0)
        break;

      guint hottest = children[0];
      for (guint i = 1; i < n_children; i++)
        if (strata_table_get_real (table, column, children[i]) > strata_table_get_real (table, column, hottest))
          hottest = children[i];
      if (row != STRATA_TOTAL_ROW)
        self->expanded[row] = TRUE;
      row = hottest;
      if (strata_table_get_share (table, column, hottest) < least_share)
        break;
    }
  return row;
}

StrataSortedTable *
strata_sorted_table_ref (StrataSortedTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
sorted_table_clear (gpointer data)
{
  StrataSortedTable *self = data;

  strata_order_unref (self->order);
  g_free (self->expanded);

  g_free (self->empty);
}

void
strata_sorted_table_unref (StrataSortedTable *self)
{
  g_atomic_rc_box_release_full (self, sorted_table_clear);
}

StrataJob *
strata_sorted_table_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { sort_table, input_free, (GDestroyNotify) strata_sorted_table_unref };

  return strata_job_new (group, &work, done, owner);
}

void
strata_sorted_table_job_start (StrataJob *job, StrataTable *table, const StrataTableLayout *layout, const char *search,
                               const StrataSortedTable *previous, StrataSelection *selection)
{
  Input *input = g_new0 (Input, 1);
  const StrataColumn *column = layout->sort != NULL ? strata_table_find_column_by_id (table, layout->sort) : NULL;

  const StrataColumn *main_column = find_main_column (
      table, layout->metric == NULL && column != NULL && column->metric != NULL ? column->key.name : layout->metric);

  input->table = strata_table_ref (table);
  input->metric = main_column != NULL ? main_column->key.name : NULL;
  input->spec = strata_order_spec_for (table);
  if (main_column != NULL && table->sort != NULL)
    input->spec.column = main_column;
  if (column != NULL || g_strcmp0 (layout->sort, "") == 0)
    input->spec =
        (StrataOrderSpec){ column != NULL ? STRATA_SORT_COLUMN : STRATA_SORT_NAME, column, layout->ascending };
  input->spec.search = search != NULL && *search != '\0' ? g_strdup (search) : NULL;
  input->spec.limit = layout->limit;
  input->spec.by_headline = TRUE;
  input->selection = selection != NULL ? strata_selection_ref (selection) : NULL;
  if (previous != NULL && previous->expanded != NULL && !previous->searched)
    {
      input->old_table = strata_table_ref (strata_order_get_table (previous->order));
      input->old_expanded = g_memdup2 (previous->expanded, input->old_table->n_rows + 1);
    }
  strata_job_start (job, input);
}
