#include "app/table/table-view.h"

#include "app/table/grid.h"
#include "output/table-formats.h"

#include <glib/gi18n.h>

/* Past this many rows, a selection is for copying and makes no filter. */
#define MOST_ROWS_IN_FILTER 200
/* Rows are copied on the main thread. */
#define MOST_ROWS_TO_COPY 20000

struct _StrataTableView
{
  AdwBin parent_instance;
  StrataViewState *state;
  StrataTableLayout *layout;
  StrataTable *table; /* the newest; the rows can still show the one before */
  char *search;
  StrataJob *job;
  StrataRowList *rows;
  StrataGrid *grid;
  GtkWidget *no_results;
  GtkWidget *menu;
  StrataSortedTable *table_before_reload; /* these two are kept until the reloaded profile's rows are shown */
  StrataSelection *selection_before_reload;
  gboolean updating;
  gboolean missed_selection; /* the selection changed while it was hidden, or while its job ran */
};

G_DEFINE_FINAL_TYPE (StrataTableView, strata_table_view, ADW_TYPE_BIN)

static guint row_activated_signal;

/* The selection. */

static void
select_row (StrataTableView *self, guint row)
{
  self->updating = TRUE;
  strata_view_state_select (self->state, strata_selection_new_row (strata_row_list_get_table (self->rows), row));
  self->updating = FALSE;
}

static GArray *
list_selected_rows (StrataTableView *self)
{
  const GtkBitset *selected = strata_grid_get_selection (self->grid);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));
  GtkBitsetIter iter;
  guint position;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, selected, &position); more;
       more = gtk_bitset_iter_next (&iter, &position))
    g_array_append_vals (rows, &(guint){ strata_row_list_get_row (self->rows, position) }, 1);
  return rows;
}

static StrataSelection *
create_selection_of_rows (StrataTable *table, GArray *rows)
{
  g_autofree char *title = g_strdup_printf (ngettext ("%u row", "%u rows", rows->len), rows->len);
  g_autoptr (GString) any = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      g_autofree char *filter = strata_table_dup_filter (table, g_array_index (rows, guint, i));

      if (filter == NULL)
        return NULL;
      g_string_append_printf (any, "%s(%s)", i > 0 ? " || " : "", filter);
    }
  return rows->len > 0 ? strata_selection_new_filter (title, any->str) : NULL;
}

static void
on_lines_selected (StrataTableView *self)
{
  if (self->updating)
    return;

  gboolean is_too_many = gtk_bitset_get_size (strata_grid_get_selection (self->grid)) > MOST_ROWS_IN_FILTER;
  g_autoptr (GArray) rows = is_too_many ? g_array_new (FALSE, FALSE, sizeof (guint)) : list_selected_rows (self);
  if (rows->len == 1)
    {
      select_row (self, g_array_index (rows, guint, 0));
      return;
    }
  self->updating = TRUE;
  strata_view_state_select (self->state, create_selection_of_rows (strata_row_list_get_table (self->rows), rows));
  self->updating = FALSE;
}

static void
on_selection_changed (StrataTableView *self)
{
  if (self->job == NULL)
    return;
  self->missed_selection =
      strata_job_is_running (self->job)
      || (!gtk_widget_get_mapped (GTK_WIDGET (self)) && strata_view_state_get_selection (self->state) != NULL);
  if (self->updating)
    return;
  self->updating = TRUE;
  strata_grid_unselect_all (self->grid);
  self->updating = FALSE;
}

static void
on_activate (StrataTableView *self, guint position)
{
  StrataTable *table = strata_row_list_get_table (self->rows);
  guint row = strata_row_list_get_row (self->rows, position);
  g_autofree char *location = strata_table_dup_location (table, row);
  gboolean handled = FALSE;

  g_signal_emit (self, row_activated_signal, 0, row, &handled);
  if (handled || row == STRATA_TOTAL_ROW)
    return;
  select_row (self, row);
  if (location != NULL)
    strata_view_state_navigate (self->state, "source", (const char *[]){ location, NULL });
  else
    strata_view_state_filter_selection (self->state, FALSE);
}

/* Sorting the rows and showing them. */

static void
clear_state_before_reload (StrataTableView *self)
{
  g_clear_pointer (&self->table_before_reload, strata_sorted_table_unref);
  g_clear_pointer (&self->selection_before_reload, strata_selection_unref);
}

static void
on_sorted (gpointer owner, gpointer result, const GError *error)
{
  StrataTableView *self = owner;
  StrataSortedTable *sorted_table = result;
  guint n_rows;

  if (sorted_table != NULL && self->missed_selection)
    {
      strata_table_view_refresh (self);
      return;
    }
  if (sorted_table == NULL)
    {
      strata_row_list_set (self->rows, NULL);
      return;
    }
  self->updating = TRUE;
  strata_grid_show (self->grid, sorted_table, self->layout);
  strata_grid_go_to (self->grid, strata_row_list_find (self->rows, sorted_table->selected));
  self->updating = FALSE;

  /* Select the row again in the new table, so that the details pane shows its new values. */
  StrataSelection *selection = strata_view_state_get_selection (self->state);
  if (selection == NULL)
    selection = self->selection_before_reload;
  if (sorted_table->selected != STRATA_NO_ROW && selection != NULL && selection->table != NULL
      && selection->table != self->table && selection->table->view == self->table->view)
    select_row (self, sorted_table->selected);
  clear_state_before_reload (self);

  strata_order_get_children (sorted_table->order, STRATA_TOTAL_ROW, &n_rows);
  gtk_widget_set_visible (self->no_results, n_rows == 0 && sorted_table->searched);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.hot-path", sorted_table->expanded != NULL);
}

void
strata_table_view_refresh (StrataTableView *self)
{
  StrataSelection *selection = strata_view_state_get_selection (self->state);

  self->missed_selection = FALSE;
  if (self->table != NULL)
    strata_sorted_table_job_start (self->job, self->table, self->layout, self->search,
                                   self->table_before_reload != NULL ? self->table_before_reload
                                                                     : strata_row_list_get_sorted_table (self->rows),
                                   selection != NULL ? selection : self->selection_before_reload);
}

void
strata_table_view_restore_from (StrataTableView *self, StrataTableView *old)
{
  StrataSortedTable *sorted_table = strata_row_list_get_sorted_table (old->rows);
  StrataSelection *selection = strata_view_state_get_selection (old->state);

  self->table_before_reload = sorted_table != NULL ? strata_sorted_table_ref (sorted_table) : NULL;
  self->selection_before_reload = selection != NULL ? strata_selection_ref (selection) : NULL;
}

/* A cost is first sorted in descending order, and a name or another attribute in ascending order. */
static void
sort_by (gpointer owner, const StrataColumn *column)
{
  StrataTableView *self = owner;
  const StrataSortedTable *sorted_table = strata_row_list_get_sorted_table (self->rows);
  const char *id = column != NULL ? column->id : "";

  if (g_strcmp0 (self->layout->sort, id) == 0)
    self->layout->ascending = !self->layout->ascending;
  else
    self->layout->ascending = column == NULL || (column->flags & STRATA_COLUMN_ATTRIBUTE)
                              || (sorted_table != NULL && column == sorted_table->sort);
  g_free (self->layout->sort);
  self->layout->sort = g_strdup (id);
  strata_table_view_refresh (self);
}

static void
on_map (StrataTableView *self)
{
  if (self->missed_selection)
    strata_table_view_refresh (self);
}

/* The keys and the context menu. */

/* The first selected line, or else the Total row's. */
static guint
get_current_position (StrataTableView *self)
{
  const GtkBitset *selected = strata_grid_get_selection (self->grid);

  return gtk_bitset_is_empty (selected) ? 0 : gtk_bitset_get_minimum (selected);
}

static void
copy_rows (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);
  g_autoptr (GArray) rows = list_selected_rows (self);
  g_autoptr (GArray) columns = strata_table_view_list_columns (self);

  if (rows->len == 0)
    return;
  if (rows->len > MOST_ROWS_TO_COPY)
    {
      strata_view_state_show_message (self->state, _ ("That is too many rows to copy. Export the table instead."));
      return;
    }

  StrataReport report = { strata_table_view_get_sorted_table (self)->order, columns, rows };
  g_autofree char *text = strata_report_to_string (&report, strata_table_format_find ("text", NULL));
  g_autofree char *message = g_strdup_printf (ngettext ("Copied %u row", "Copied %u rows", rows->len), rows->len);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  strata_view_state_show_message (self->state, message);
}

static void
open_hot_path (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);

  strata_grid_go_to (self->grid, strata_row_list_open_hot_path (self->rows, get_current_position (self)));
}

/* Headers cannot take the focus, so keys move the sort order from column to column. */
static void
move_sort (GtkWidget *widget, const char *action, GVariant *step)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);
  g_autoptr (GArray) columns = strata_table_view_list_columns (self);
  int index = -1; /* the name */

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, StrataShownColumn, i).column == strata_table_view_get_sorted_table (self)->sort)
      index = (int) i;
  index = CLAMP (index + g_variant_get_int32 (step), -1, (int) columns->len - 1);

  const char *id = index >= 0 ? g_array_index (columns, StrataShownColumn, index).column->id : "";
  gboolean was_ascending = self->layout->sort != NULL && self->layout->ascending;
  self->layout->ascending = g_variant_get_int32 (step) == 0 ? !was_ascending : index < 0;
  g_free (self->layout->sort);
  self->layout->sort = g_strdup (id);
  strata_table_view_refresh (self);
}

static gboolean
expand_or_collapse (GtkWidget *widget, GVariant *opening, gpointer data)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);
  StrataTable *table = strata_row_list_get_table (self->rows);
  guint position = get_current_position (self);
  guint row = strata_row_list_get_row (self->rows, position);
  gboolean open = g_variant_get_boolean (opening);

  if (table == NULL || table->parents == NULL || row == STRATA_TOTAL_ROW)
    return FALSE;
  if (open != strata_row_list_is_expanded (self->rows, row))
    strata_row_list_set_expanded (self->rows, position, open);
  else if (open)
    strata_grid_go_to (self->grid, position + 1);
  else if (table->parents[row] != STRATA_NONE)
    strata_grid_go_to (self->grid, strata_row_list_find (self->rows, table->parents[row]));
  return TRUE;
}

static void
show_menu_at (StrataTableView *self, double x, double y)
{
  if (self->menu == NULL)
    {
      g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/row-menu.ui");

      self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
      g_object_set (self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
show_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  graphene_rect_t line;

  if (focus != NULL && gtk_widget_compute_bounds (focus, widget, &line))
    show_menu_at (STRATA_TABLE_VIEW (widget), MAX (line.origin.x, 0) + 48, line.origin.y + line.size.height);
}

static void
on_secondary_click (StrataTableView *self, int n_presses, double x, double y)
{
  guint position = strata_grid_get_position_at (self->grid, x, y);

  if (position == G_MAXUINT)
    return;
  if (!gtk_bitset_contains (strata_grid_get_selection (self->grid), position))
    strata_grid_go_to (self->grid, position);
  show_menu_at (self, x, y);
}

static void
install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, copy_rows);
  gtk_widget_class_install_action (widget_class, "table.hot-path", NULL, open_hot_path);
  gtk_widget_class_install_action (widget_class, "table.menu", NULL, show_menu);
  gtk_widget_class_install_action (widget_class, "table.move-sort", "i", move_sort);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_less, 0, "table.move-sort", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_greater, 0, "table.move-sort", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_r, 0, "table.move-sort", "i", 0);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_h, 0, "table.hot-path", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu", NULL);
}

static void
add_controllers (StrataTableView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_secondary_click), self);
  gtk_widget_add_controller (GTK_WIDGET (self->grid), GTK_EVENT_CONTROLLER (click));

  /* The grid would take these keys for itself. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  for (int open = FALSE; open <= TRUE; open++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new_with_arguments (gtk_shortcut_trigger_parse_string (open ? "Right|plus" : "Left|minus"),
                                         gtk_callback_action_new (expand_or_collapse, NULL, NULL), "b", open));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

/* The widget. */

static gboolean
strata_table_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STRATA_TABLE_VIEW (widget)->grid));
}

static void
strata_table_view_dispose (GObject *object)
{
  StrataTableView *self = STRATA_TABLE_VIEW (object);

  g_clear_pointer (&self->job, strata_job_free);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (strata_table_view_parent_class)->dispose (object);
  g_clear_pointer (&self->table, strata_table_unref);
  clear_state_before_reload (self);
  g_clear_pointer (&self->search, g_free);
  g_clear_object (&self->rows);
  g_clear_object (&self->state);
}

static void
strata_table_view_class_init (StrataTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_table_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = strata_table_view_grab_focus;
  row_activated_signal = g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                       g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 1, G_TYPE_UINT);
  install_actions (GTK_WIDGET_CLASS (klass));
}

static void
strata_table_view_init (StrataTableView *self)
{
  GtkWidget *overlay = gtk_overlay_new ();

  self->rows = strata_row_list_new ();
  self->grid = strata_grid_new (self->rows, sort_by, self);
  self->no_results = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "edit-find-symbolic", "title",
                                   _ ("No Results Found"), "visible", FALSE, "can-target", FALSE, NULL);

  gtk_widget_add_css_class (self->no_results, "compact");
  gtk_overlay_set_child (GTK_OVERLAY (overlay), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->grid,
                                                              "overlay-scrolling", FALSE, NULL));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->no_results);
  g_object_set (self, "child", overlay, "hexpand", TRUE, "vexpand", TRUE, NULL);

  g_signal_connect_swapped (self->grid, "selection-changed", G_CALLBACK (on_lines_selected), self);
  g_signal_connect_swapped (self->grid, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect (self, "map", G_CALLBACK (on_map), NULL);
  add_controllers (self);
}

StrataTableView *
strata_table_view_new (StrataViewState *state, const char *layout_id)
{
  StrataTableView *self = g_object_new (STRATA_TYPE_TABLE_VIEW, NULL);

  self->state = g_object_ref (state);
  self->layout = strata_view_spec_get_layout (strata_view_state_get_spec (state), layout_id);
  self->job = strata_sorted_table_job_new (strata_view_state_get_jobs (state), on_sorted, self);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
strata_table_view_set_table (StrataTableView *self, StrataTable *table)
{
  strata_table_ref (table);
  g_clear_pointer (&self->table, strata_table_unref);
  self->table = table;
  strata_table_view_refresh (self);
}

void
strata_table_view_set_search (StrataTableView *self, const char *text)
{
  if (g_strcmp0 (text, self->search) == 0)
    return;
  g_free (self->search);
  self->search = g_strdup (text);
  strata_table_view_refresh (self);
}

StrataSortedTable *
strata_table_view_get_sorted_table (StrataTableView *self)
{
  return strata_row_list_get_sorted_table (self->rows);
}

StrataTableLayout *
strata_table_view_get_layout (StrataTableView *self)
{
  return self->layout;
}

GArray *
strata_table_view_list_columns (StrataTableView *self)
{
  static const StrataShow cell_parts[] = { [STRATA_NUMBERS_VALUES] = STRATA_SHOW_VALUE,
                                           [STRATA_NUMBERS_PERCENTAGES] = STRATA_SHOW_PERCENT,
                                           [STRATA_NUMBERS_BOTH] = STRATA_SHOW_VALUE | STRATA_SHOW_PERCENT };
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));
  StrataTable *table = strata_row_list_get_table (self->rows);
  const StrataSortedTable *sorted_table = strata_row_list_get_sorted_table (self->rows);

  for (guint i = 0; table != NULL && i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[sorted_table->column_order[i]];
      gboolean has_share = !(column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_NO_SHARE));
      StrataShownColumn shown = { column, has_share
                                              ? cell_parts[strata_table_layout_get_numbers (self->layout, column->id)]
                                              : STRATA_SHOW_VALUE };

      if (strata_sorted_table_shows_column (sorted_table, self->layout, sorted_table->column_order[i]))
        g_array_append_val (columns, shown);
    }
  return columns;
}
