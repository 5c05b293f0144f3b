#include "model/row-list.h"

typedef struct
{
  guint32 row;
  guint32 depth;
} Entry;

struct _StrataRowList
{
  GObject parent_instance;
  StrataSortedTable *sorted_table;
  GArray *entries; /* Entry: the lines of a tree. Those of a flat table come straight from its order. */
  guint n_lines;
  GHashTable *items; /* position to the StrataRow that exists for it, without a reference */
};

struct _StrataRow
{
  GObject parent_instance;
  StrataRowList *list;
  guint position;
};

static guint changed_signal;
static guint refilled_signal;

/* The items. */

G_DEFINE_FINAL_TYPE (StrataRow, strata_row, G_TYPE_OBJECT)

static void
strata_row_finalize (GObject *object)
{
  StrataRow *self = STRATA_ROW (object);

  g_hash_table_remove (self->list->items, GUINT_TO_POINTER (self->position));
  g_object_unref (self->list);
  G_OBJECT_CLASS (strata_row_parent_class)->finalize (object);
}

static void
strata_row_class_init (StrataRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_row_finalize;
  changed_signal =
      g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_row_init (StrataRow *self)
{
}

StrataRowList *
strata_row_get_list (StrataRow *self)
{
  return self->list;
}

guint
strata_row_get_position (StrataRow *self)
{
  return self->position;
}

/* The list. */

static Entry
get_entry (StrataRowList *self, guint position)
{
  guint n_rows;

  if (position >= self->n_lines || (position == 0 && self->sorted_table->has_total))
    return (Entry){ STRATA_TOTAL_ROW, 0 };
  position -= self->sorted_table->has_total;
  if (self->sorted_table->expanded != NULL)
    return g_array_index (self->entries, Entry, position);
  return (Entry){ strata_order_get_children (self->sorted_table->order, STRATA_TOTAL_ROW, &n_rows)[position], 0 };
}

static GType
get_item_type (GListModel *model)
{
  return STRATA_TYPE_ROW;
}

static guint
get_n_items (GListModel *model)
{
  return STRATA_ROW_LIST (model)->n_lines;
}

static gpointer
get_item (GListModel *model, guint position)
{
  StrataRowList *self = STRATA_ROW_LIST (model);
  StrataRow *item = g_hash_table_lookup (self->items, GUINT_TO_POINTER (position));

  if (position >= self->n_lines)
    return NULL;
  if (item != NULL)
    return g_object_ref (item);
  item = g_object_new (STRATA_TYPE_ROW, NULL);
  item->list = g_object_ref (self);
  item->position = position;
  g_hash_table_insert (self->items, GUINT_TO_POINTER (position), item);
  return item;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (StrataRowList, strata_row_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

/* Tells of a change from @first on, before which the list had @n_old lines. */
static void
announce (StrataRowList *self, guint first, guint n_old)
{
  guint n_kept = MIN (n_old, self->n_lines);
  g_autolist (StrataRow) items = g_hash_table_get_values (self->items);

  for (GList *link = items; link != NULL; link = link->next)
    g_object_ref (link->data);
  if (n_old != self->n_lines)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, n_old - n_kept, self->n_lines - n_kept);
  for (GList *link = items; link != NULL; link = link->next)
    if (STRATA_ROW (link->data)->position >= first && STRATA_ROW (link->data)->position < n_kept)
      g_signal_emit (link->data, changed_signal, 0);
  g_signal_emit (self, refilled_signal, 0);
}

static void
strata_row_list_finalize (GObject *object)
{
  StrataRowList *self = STRATA_ROW_LIST (object);

  g_clear_pointer (&self->sorted_table, strata_sorted_table_unref);
  g_clear_pointer (&self->entries, g_array_unref);
  g_hash_table_unref (self->items);
  G_OBJECT_CLASS (strata_row_list_parent_class)->finalize (object);
}

static void
strata_row_list_class_init (StrataRowListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_row_list_finalize;
  refilled_signal =
      g_signal_new ("refilled", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_row_list_init (StrataRowList *self)
{
  self->items = g_hash_table_new (NULL, NULL);
}

StrataRowList *
strata_row_list_new (void)
{
  return g_object_new (STRATA_TYPE_ROW_LIST, NULL);
}

static void
push_children (StrataRowList *self, GArray *pending, guint row, guint depth)
{
  guint n_children;
  const guint32 *children = strata_order_get_children (self->sorted_table->order, row, &n_children);

  while (n_children > 0)
    g_array_append_vals (pending, &(Entry){ children[--n_children], depth }, 1);
}

/* The lines under @row, whose children are at @depth. */
static GArray *
list_descendants (StrataRowList *self, guint row, guint depth)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Entry));
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  push_children (self, pending, row, depth);
  while (pending->len > 0)
    {
      Entry entry = g_array_index (pending, Entry, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      g_array_append_val (entries, entry);
      if (self->sorted_table->expanded[entry.row])
        push_children (self, pending, entry.row, entry.depth + 1);
    }
  return entries;
}

void
strata_row_list_set (StrataRowList *self, StrataSortedTable *sorted_table)
{
  StrataSortedTable *old = self->sorted_table;
  guint n_old = self->n_lines, n_rows;

  g_clear_pointer (&self->entries, g_array_unref);
  self->sorted_table = sorted_table != NULL ? strata_sorted_table_ref (sorted_table) : NULL;
  g_clear_pointer (&old, strata_sorted_table_unref);
  self->n_lines = 0;
  if (sorted_table != NULL)
    {
      strata_order_get_children (sorted_table->order, STRATA_TOTAL_ROW, &n_rows);
      self->entries = sorted_table->expanded != NULL ? list_descendants (self, STRATA_TOTAL_ROW, 0) : NULL;
      self->n_lines = (self->entries != NULL ? self->entries->len : n_rows) + sorted_table->has_total;
    }
  announce (self, 0, n_old);
}

StrataSortedTable *
strata_row_list_get_sorted_table (StrataRowList *self)
{
  return self->sorted_table;
}

StrataTable *
strata_row_list_get_table (StrataRowList *self)
{
  return self->sorted_table != NULL ? strata_order_get_table (self->sorted_table->order) : NULL;
}

guint
strata_row_list_get_length (StrataRowList *self)
{
  return self->n_lines;
}

guint
strata_row_list_get_depth (StrataRowList *self, guint position)
{
  return get_entry (self, position).depth;
}

guint
strata_row_list_get_row (StrataRowList *self, guint position)
{
  return get_entry (self, position).row;
}

guint
strata_row_list_find (StrataRowList *self, guint row)
{
  for (guint position = 0; row != STRATA_NO_ROW && position < self->n_lines; position++)
    if (get_entry (self, position).row == row)
      return position;
  return G_MAXUINT;
}

gboolean
strata_row_list_has_children (StrataRowList *self, guint row)
{
  guint n_children = 0;

  if (row != STRATA_TOTAL_ROW && self->sorted_table != NULL)
    strata_order_get_children (self->sorted_table->order, row, &n_children);
  return n_children > 0;
}

gboolean
strata_row_list_is_expanded (StrataRowList *self, guint row)
{
  return strata_row_list_has_children (self, row) && self->sorted_table->expanded[row];
}

/* Rebuilds the lines under @position after rows were expanded or collapsed. */
static void
refill_descendants (StrataRowList *self, guint position)
{
  Entry entry = get_entry (self, position);
  guint n_old = 0, n_added = 0;

  g_assert (self->entries != NULL && self->sorted_table->has_total);
  while (position + n_old + 1 < self->n_lines
         && (position == 0 || get_entry (self, position + n_old + 1).depth > entry.depth))
    n_old++;
  g_array_remove_range (self->entries, position, n_old);
  if (position == 0 || self->sorted_table->expanded[entry.row])
    {
      g_autoptr (GArray) added = list_descendants (self, entry.row, position > 0 ? entry.depth + 1 : 0);

      g_array_insert_vals (self->entries, position, added->data, added->len);
      n_added = added->len;
    }
  self->n_lines += n_added - n_old;
  announce (self, position, self->n_lines - n_added + n_old);
}

void
strata_row_list_set_expanded (StrataRowList *self, guint position, gboolean expanded)
{
  guint row = strata_row_list_get_row (self, position);

  if (!strata_row_list_has_children (self, row) || self->sorted_table->expanded[row] == expanded)
    return;
  self->sorted_table->expanded[row] = expanded;
  refill_descendants (self, position);
}

guint
strata_row_list_open_hot_path (StrataRowList *self, guint position)
{
  if (self->entries == NULL)
    return position;

  guint end = strata_sorted_table_open_hot_path (self->sorted_table, get_entry (self, position).row, 0, G_MAXUINT);
  refill_descendants (self, position);
  return strata_row_list_find (self, end);
}
