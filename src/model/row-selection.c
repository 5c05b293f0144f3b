#include "model/row-selection.h"

#include <glib/gi18n.h>

/* Past this many rows, a selection is for copying and makes no filter. */
#define MOST_ROWS_IN_FILTER 200

struct _StrataRowSelection
{
  GObject parent_instance;
  StrataViewState *state;
  StrataRowList *list;
  StrataSortedTable *table; /* that the marks are for */
  guint8 *marks;            /* for each row, and then the Total row */
  guint n_marked;
  gboolean is_committing;
};

G_DEFINE_FINAL_TYPE (StrataRowSelection, strata_row_selection, G_TYPE_OBJECT)

static guint changed_signal;

static guint
count_rows (StrataRowSelection *self)
{
  return self->table != NULL ? strata_order_get_table (self->table->order)->n_rows : 0;
}

static void
mark_row (StrataRowSelection *self, guint row, gboolean selected)
{
  guint8 *mark = &self->marks[MIN (row, count_rows (self))];

  self->n_marked += selected - *mark;
  *mark = selected;
}

/* A new table says which of its rows stands for the window's selection. */
static void
follow_table (StrataRowSelection *self)
{
  StrataSortedTable *table = strata_row_list_get_sorted_table (self->list);

  if (table == self->table)
    return;
  g_clear_pointer (&self->table, strata_sorted_table_unref);
  self->table = table != NULL ? strata_sorted_table_ref (table) : NULL;
  g_free (self->marks);
  self->marks = g_new0 (guint8, count_rows (self) + 1);
  self->n_marked = 0;
  if (table != NULL && table->selected != STRATA_NO_ROW)
    mark_row (self, table->selected, TRUE);
}

gboolean
strata_row_selection_contains (StrataRowSelection *self, guint position)
{
  follow_table (self);
  return position < strata_row_list_get_length (self->list)
         && self->marks[MIN (strata_row_list_get_row (self->list, position), count_rows (self))];
}

guint
strata_row_selection_get_first (StrataRowSelection *self)
{
  for (guint position = 0; self->n_marked > 0 && position < strata_row_list_get_length (self->list); position++)
    if (strata_row_selection_contains (self, position))
      return position;
  return G_MAXUINT;
}

GArray *
strata_row_selection_list_positions (StrataRowSelection *self)
{
  GArray *positions = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint position = 0; positions->len < self->n_marked && position < strata_row_list_get_length (self->list);
       position++)
    if (strata_row_selection_contains (self, position))
      g_array_append_val (positions, position);
  return positions;
}

GArray *
strata_row_selection_list_rows (StrataRowSelection *self)
{
  GArray *rows = strata_row_selection_list_positions (self);

  for (guint i = 0; i < rows->len; i++)
    g_array_index (rows, guint, i) = strata_row_list_get_row (self->list, g_array_index (rows, guint, i));
  return rows;
}

void
strata_row_selection_clear (StrataRowSelection *self)
{
  memset (self->marks, FALSE, count_rows (self) + 1);
  self->n_marked = 0;
}

void
strata_row_selection_mark (StrataRowSelection *self, guint position, gboolean selected)
{
  if (position < strata_row_list_get_length (self->list))
    mark_row (self, strata_row_list_get_row (self->list, position), selected != FALSE);
}

static StrataSelection *
create_selection (StrataRowSelection *self)
{
  if (self->n_marked > MOST_ROWS_IN_FILTER)
    return NULL;

  StrataTable *table = strata_row_list_get_table (self->list);
  g_autoptr (GArray) rows = strata_row_selection_list_rows (self);

  if (rows->len <= 1)
    return rows->len == 1 ? strata_selection_new_row (table, g_array_index (rows, guint, 0)) : NULL;

  g_autofree char *title = g_strdup_printf (ngettext ("%u row", "%u rows", rows->len), rows->len);
  g_autoptr (GString) any = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      g_autofree char *filter = strata_table_dup_filter (table, g_array_index (rows, guint, i));

      if (filter == NULL)
        return NULL;
      g_string_append_printf (any, "%s(%s)", i > 0 ? " || " : "", filter);
    }

  StrataSelection *selection = strata_selection_new_filter (title, any->str);

  selection->query = strata_query_ref (table->query);
  return selection;
}

void
strata_row_selection_commit (StrataRowSelection *self)
{
  self->is_committing = TRUE;
  strata_view_state_select (self->state, create_selection (self));
  self->is_committing = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

void
strata_row_selection_select (StrataRowSelection *self, guint position)
{
  strata_row_selection_clear (self);
  strata_row_selection_mark (self, position, TRUE);
  strata_row_selection_commit (self);
}

static void
on_refilled (StrataRowSelection *self)
{
  follow_table (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_selected_elsewhere (StrataRowSelection *self)
{
  if (self->is_committing || self->n_marked == 0)
    return;
  strata_row_selection_clear (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
strata_row_selection_finalize (GObject *object)
{
  StrataRowSelection *self = STRATA_ROW_SELECTION (object);

  g_clear_pointer (&self->table, strata_sorted_table_unref);
  g_free (self->marks);
  g_object_unref (self->list);
  g_object_unref (self->state);
  G_OBJECT_CLASS (strata_row_selection_parent_class)->finalize (object);
}

static void
strata_row_selection_class_init (StrataRowSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_row_selection_finalize;
  changed_signal =
      g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_row_selection_init (StrataRowSelection *self)
{
  self->marks = g_new0 (guint8, 1);
}

StrataRowSelection *
strata_row_selection_new (StrataViewState *state, StrataRowList *list)
{
  StrataRowSelection *self = g_object_new (STRATA_TYPE_ROW_SELECTION, NULL);

  self->state = g_object_ref (state);
  self->list = g_object_ref (list);
  follow_table (self);
  g_signal_connect_object (list, "refilled", G_CALLBACK (on_refilled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (on_selected_elsewhere), self, G_CONNECT_SWAPPED);
  return self;
}
