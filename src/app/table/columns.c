#include "app/table/columns.h"

#include "app/table/cell.h"
#include "model/shown-columns.h"

#include <glib/gi18n.h>

#define LEAST_NAME_WIDTH 140
#define MOST_TEXT_WIDTH 320
/* Optional columns leave the name this share of the width, if it needs that much. */
#define NAME_SHARE 0.4
#define TITLE_PADDING 34
#define DATA_KEY "strata-columns"

typedef struct
{
  StrataCellFormat format;
  const char *id; /* the table's, so valid while the format has one */
  guint number;   /* stays the same when the column is moved */
} Slot;

struct _StrataTableColumns
{
  GtkColumnView *view;
  StrataRowList *rows;
  StrataTableLayout *layout;
  StrataSortFunc sort;
  gpointer owner;
  GHashTable *needed_widths;  /* by id and parts; they only grow, so that a filter moves no column */
  GHashTable *dragged_widths; /* by id */
  gboolean is_updating;
  guint fit_source;
};

/* The slot that GTK last asked to compare two items. See on_sorter_changed(). */
static const Slot *compared;

static guint
count_columns (StrataTableColumns *self)
{
  return g_list_model_get_n_items (gtk_column_view_get_columns (self->view));
}

static GtkColumnViewColumn *
get_column (StrataTableColumns *self, guint index)
{
  GtkColumnViewColumn *column = g_list_model_get_item (gtk_column_view_get_columns (self->view), index);

  g_object_unref (column); /* the view keeps it */
  return column;
}

static Slot *
get_slot (GtkColumnViewColumn *column)
{
  return g_object_get_data (G_OBJECT (column), DATA_KEY);
}

gboolean
strata_table_columns_contain (StrataTableColumns *self, const char *id)
{
  for (guint i = 0; i < count_columns (self); i++)
    if (get_slot (get_column (self, i))->format.table != NULL && g_str_equal (get_slot (get_column (self, i))->id, id))
      return TRUE;
  return FALSE;
}

/* What the user does to the columns. */

static int
note_comparison (gconstpointer a, gconstpointer b, gpointer slot)
{
  compared = slot;
  return -1;
}

/* GTK 4.8 does not tell which title was clicked, but its sorter asks that column's sorter first. */
static void
on_sorter_changed (GtkSorter *sorter, GtkSorterChange change, StrataTableColumns *self)
{
  if (self->is_updating)
    return;
  compared = NULL;
  gtk_sorter_compare (sorter, self->view, self->rows);
  if (compared != NULL && compared->format.table != NULL)
    self->sort (self->owner, compared->format.column);
}

/* The name takes the spare room. Once an edge is dragged it keeps its width, or that edge would not move. */
static void
on_width_changed (GtkColumnViewColumn *dragged, GParamSpec *pspec, StrataTableColumns *self)
{
  for (guint i = 0; !self->is_updating && i < count_columns (self); i++)
    {
      GtkColumnViewColumn *column = get_column (self, i);
      const Slot *slot = get_slot (column);

      if (slot->format.table != NULL && (column == dragged || slot->format.parts == STRATA_CELL_NAME))
        g_hash_table_insert (self->dragged_widths, g_strdup (slot->id),
                             GINT_TO_POINTER (gtk_column_view_column_get_fixed_width (column)));
    }
}

static void
on_columns_changed (GListModel *columns, guint position, guint n_removed, guint n_added, StrataTableColumns *self)
{
  if (self->is_updating || n_added == 0)
    return;

  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (guint i = 0; i < count_columns (self); i++)
    if (get_slot (get_column (self, i))->format.table != NULL)
      g_strv_builder_add (ids, get_slot (get_column (self, i))->id);
  g_strfreev (self->layout->order);
  self->layout->order = g_strv_builder_end (ids);
}

/* @parameter is a slot's number and the step to the right. */
static void
move_column (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StrataTableColumns *self = data;
  guint number, from = 0;
  int step;

  g_variant_get (parameter, "(ui)", &number, &step);
  while (from + 1 < count_columns (self) && get_slot (get_column (self, from))->number != number)
    from++;

  guint to = from + (gtk_widget_get_direction (GTK_WIDGET (self->view)) == GTK_TEXT_DIR_RTL ? -step : step);

  if (to < count_columns (self) && gtk_column_view_column_get_visible (get_column (self, to)))
    gtk_column_view_insert_column (self->view, MIN (from, to), get_column (self, MAX (from, to)));
}

/* Titles can be dragged too, but in GTK 4.22 that only sorts. */
static GMenuModel *
create_title_menu (guint number)
{
  GMenu *menu = g_menu_new ();

  for (int step = -1; step <= 1; step += 2)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (step < 0 ? _ ("Move _Left") : _ ("Move _Right"), NULL);

      g_menu_item_set_action_and_target (item, "columns.move", "(ui)", number, step);
      g_menu_append_item (menu, item);
    }
  return G_MENU_MODEL (menu);
}

/* Choosing the columns and their widths. */

static StrataCellFormat
choose_format (StrataTableColumns *self, StrataSortedTable *table, const StrataListedColumn *listed)
{
  static const StrataCellParts numbers[] = { [STRATA_NUMBERS_VALUES] = STRATA_CELL_VALUE,
                                             [STRATA_NUMBERS_PERCENTAGES] = STRATA_CELL_PERCENT,
                                             [STRATA_NUMBERS_BOTH] = STRATA_CELL_VALUE | STRATA_CELL_PERCENT };
  const StrataColumn *column = listed->column;
  StrataCellFormat format = { table, column, STRATA_CELL_VALUE };

  if (column == NULL)
    format.parts = g_str_equal (listed->id, STRATA_NAME_COLUMN) ? STRATA_CELL_NAME : STRATA_CELL_STATES;
  else if (column->dup_text != NULL)
    format.parts |= STRATA_CELL_TEXT;
  else if (strata_column_has_share (column))
    format.parts = numbers[strata_shown_column_get_numbers (table, self->layout, column)]
                   | (column == table->sort ? STRATA_CELL_BAR : 0);
  return format;
}

static int
choose_width (StrataTableColumns *self, StrataSortedTable *table, const StrataListedColumn *listed, int most_for_text)
{
  StrataCellFormat format = choose_format (self, table, listed);
  gpointer dragged;

  if (g_hash_table_lookup_extended (self->dragged_widths, listed->id, NULL, &dragged))
    return GPOINTER_TO_INT (dragged);

  g_autofree char *title = strata_shown_column_dup_title (table, listed);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), title);
  char *key = g_strdup_printf ("%u %s", format.parts, listed->id);
  int known = GPOINTER_TO_INT (g_hash_table_lookup (self->needed_widths, key));
  int width = strata_cell_format_measure (&format, GTK_WIDGET (self->view)), title_width;

  width = MAX (width, known);
  g_hash_table_insert (self->needed_widths, key, GINT_TO_POINTER (width));
  if (format.parts == STRATA_CELL_NAME)
    return MAX (MIN (width, most_for_text), LEAST_NAME_WIDTH);
  pango_layout_get_pixel_size (layout, &title_width, NULL);
  /* Titles are in a smaller font. */
  return MAX (format.parts & STRATA_CELL_TEXT ? MIN (width, most_for_text) : width,
              title_width * 9 / 10 + TITLE_PADDING);
}

static gboolean
is_name (const StrataListedColumn *listed)
{
  return g_str_equal (listed->id, STRATA_NAME_COLUMN);
}

/* Returns the width of each of @listed, which is 0 for one that does not fit. Room that is left over goes to texts that
 * are cut short, and then to the name. */
static int *
share_room (StrataTableColumns *self, StrataSortedTable *table, const GArray *listed)
{
  const StrataListedColumn *columns = (const StrataListedColumn *) listed->data;
  int spare = gtk_widget_get_width (GTK_WIDGET (self->view)), most_for_name = (int) (spare * NAME_SHARE);
  int *widths = g_new0 (int, listed->len);

  for (guint i = 0; i < listed->len; i++)
    if (!columns[i].is_optional)
      spare -= widths[i] =
          choose_width (self, table, &columns[i], is_name (&columns[i]) ? most_for_name : MOST_TEXT_WIDTH);
  for (guint i = 0; i < listed->len; i++)
    {
      int width = columns[i].is_optional ? choose_width (self, table, &columns[i], MOST_TEXT_WIDTH) : 0;

      if (width > MAX (spare, 0))
        break;
      widths[i] += width;
      spare -= width;
    }
  for (guint i = 0; i < listed->len && spare > 0; i++)
    if (widths[i] > 0 && (is_name (&columns[i]) || (columns[i].column != NULL && columns[i].column->dup_text != NULL)))
      {
        int width = choose_width (self, table, &columns[i], widths[i] + spare);

        spare -= width - widths[i];
        widths[i] = width;
      }
  for (guint i = 0; i < listed->len; i++)
    if (is_name (&columns[i]) && !g_hash_table_contains (self->dragged_widths, columns[i].id))
      widths[i] = MAX (widths[i] + spare, LEAST_NAME_WIDTH);
  return widths;
}

static void
slot_free (gpointer data)
{
  Slot *slot = data;

  g_clear_pointer (&slot->format.table, strata_sorted_table_unref);
  g_free (slot);
}

static GtkColumnViewColumn *
ensure_column (StrataTableColumns *self, guint index)
{
  if (index < count_columns (self))
    return get_column (self, index);

  Slot *slot = g_new0 (Slot, 1);
  g_autoptr (GMenuModel) menu = create_title_menu (index);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new ("", strata_cell_factory_new (&slot->format));

  slot->number = index;
  g_object_set_data_full (G_OBJECT (column), DATA_KEY, slot, slot_free);
  gtk_column_view_column_set_header_menu (column, menu);
  gtk_column_view_column_set_resizable (column, TRUE);
  g_signal_connect (column, "notify::fixed-width", G_CALLBACK (on_width_changed), self);
  gtk_column_view_append_column (self->view, column);
  return column;
}

static void
fill_column (StrataTableColumns *self, GtkColumnViewColumn *column, StrataSortedTable *table,
             const StrataListedColumn *listed, int width)
{
  Slot *slot = get_slot (column);
  g_autofree char *title = strata_shown_column_dup_title (table, listed);

  strata_sorted_table_ref (table);
  g_clear_pointer (&slot->format.table, strata_sorted_table_unref);
  *slot = (Slot){ choose_format (self, table, listed), listed->id, slot->number };
  if (slot->format.parts == STRATA_CELL_STATES)
    gtk_column_view_column_set_sorter (column, NULL);
  else if (gtk_column_view_column_get_sorter (column) == NULL)
    {
      g_autoptr (GtkCustomSorter) sorter = gtk_custom_sorter_new (note_comparison, slot, NULL);

      gtk_column_view_column_set_sorter (column, GTK_SORTER (sorter));
    }
  gtk_column_view_column_set_title (column, title);
  gtk_column_view_column_set_fixed_width (column, width);
  gtk_column_view_column_set_visible (column, TRUE);
  if (listed->column != NULL ? listed->column == table->sort
                             : table->is_by_name && slot->format.parts == STRATA_CELL_NAME)
    gtk_column_view_sort_by_column (self->view, column, table->is_ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
}

/* GTK has no way to align a title with the numbers below it, nor in 4.8 to name it, so this reaches into the header. */
static void
style_titles (StrataTableColumns *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  guint index = 0;

  gtk_accessible_update_property (GTK_ACCESSIBLE (header), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Column Titles"), -1);
  for (GtkWidget *title = gtk_widget_get_first_child (header); title != NULL && index < count_columns (self);
       title = gtk_widget_get_next_sibling (title), index++)
    {
      GtkColumnViewColumn *column = get_column (self, index);
      gboolean is_number =
          !(get_slot (column)->format.parts & (STRATA_CELL_NAME | STRATA_CELL_TEXT | STRATA_CELL_STATES));
      GtkWidget *content = gtk_widget_get_first_child (title);

      gtk_accessible_update_property (GTK_ACCESSIBLE (title), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gtk_column_view_column_get_title (column), -1);
      if (content == NULL)
        continue;
      gtk_widget_set_halign (content, is_number ? GTK_ALIGN_END : GTK_ALIGN_START);
      /* The last child is the arrow. */
      gtk_accessible_update_state (GTK_ACCESSIBLE (gtk_widget_get_last_child (content)), GTK_ACCESSIBLE_STATE_HIDDEN,
                                   TRUE, -1);
    }
}

void
strata_table_columns_show (StrataTableColumns *self, StrataSortedTable *table)
{
  g_autoptr (GArray) listed = table != NULL ? strata_shown_columns_list (table, self->layout) : NULL;
  g_autofree int *widths = table != NULL ? share_room (self, table, listed) : NULL;
  guint n_used = 0;

  self->is_updating = TRUE;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  for (guint i = 0; table != NULL && i < listed->len; i++)
    if (widths[i] > 0)
      fill_column (self, ensure_column (self, n_used++), table, &g_array_index (listed, StrataListedColumn, i),
                   widths[i]);
  for (guint i = n_used; i < count_columns (self); i++)
    {
      g_clear_pointer (&get_slot (get_column (self, i))->format.table, strata_sorted_table_unref);
      gtk_column_view_column_set_visible (get_column (self, i), FALSE);
    }
  style_titles (self);
  self->is_updating = FALSE;
  strata_row_list_set (self->rows, table);
}

static gboolean
fit (gpointer data)
{
  StrataTableColumns *self = data;

  self->fit_source = 0;
  strata_table_columns_show (self, strata_row_list_get_sorted_table (self->rows));
  return G_SOURCE_REMOVE;
}

/* Columns cannot change in the middle of a layout. */
static void
on_room_changed (GtkColumnView *view)
{
  StrataTableColumns *self = g_object_get_data (G_OBJECT (view), DATA_KEY);

  if (self->fit_source == 0)
    self->fit_source = g_idle_add_full (G_PRIORITY_HIGH, fit, self, NULL);
}

static void
on_destroyed (GtkColumnView *view, StrataTableColumns *self)
{
  g_clear_handle_id (&self->fit_source, g_source_remove);
}

static void
table_columns_free (gpointer data)
{
  StrataTableColumns *self = data;

  g_hash_table_unref (self->needed_widths);
  g_hash_table_unref (self->dragged_widths);
  g_object_unref (self->rows);
  g_free (self);
}

StrataTableColumns *
strata_table_columns_new (GtkColumnView *view, StrataRowList *rows, StrataTableLayout *layout, StrataSortFunc sort,
                          gpointer owner)
{
  static const GActionEntry entries[] = { { "move", move_column, "(ui)" } };
  StrataTableColumns *self = g_new (StrataTableColumns, 1);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  *self = (StrataTableColumns){ view,
                                g_object_ref (rows),
                                layout,
                                sort,
                                owner,
                                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  g_object_set_data_full (G_OBJECT (view), DATA_KEY, self, table_columns_free);
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (view), "columns", G_ACTION_GROUP (actions));
  g_signal_connect (view, "destroy", G_CALLBACK (on_destroyed), self);
  g_signal_connect (gtk_column_view_get_sorter (view), "changed", G_CALLBACK (on_sorter_changed), self);
  g_signal_connect (gtk_column_view_get_columns (view), "items-changed", G_CALLBACK (on_columns_changed), self);
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (view)), "notify::page-size",
                           G_CALLBACK (on_room_changed), view, G_CONNECT_SWAPPED);
  return self;
}
