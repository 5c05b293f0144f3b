/* The table widget's keys and its context menu. */
#include "app/table/table-view-private.h"

#include <glib/gi18n.h>

/* Rows are copied on the main thread. */
#define MOST_ROWS_TO_COPY 20000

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
  g_autoptr (GArray) rows = strata_table_view_list_selected_rows (self);
  g_autoptr (GArray) columns = strata_table_view_list_columns (self);

  if (rows->len == 0)
    return;
  if (rows->len > MOST_ROWS_TO_COPY)
    {
      strata_view_state_tell (self->state, _ ("That is too many rows to copy. Export the table instead."));
      return;
    }

  StrataReport report = { strata_table_view_get_arrangement (self)->order, columns, rows };
  g_autofree char *text = strata_report_to_string (&report, strata_table_format_find ("text", NULL));
  g_autofree char *message = g_strdup_printf (ngettext ("Copied %u row", "Copied %u rows", rows->len), rows->len);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  strata_view_state_tell (self->state, message);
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
    if (g_array_index (columns, StrataShownColumn, i).column == strata_table_view_get_arrangement (self)->sort)
      index = (int) i;
  index = CLAMP (index + g_variant_get_int32 (step), -1, (int) columns->len - 1);

  const char *id = index >= 0 ? g_array_index (columns, StrataShownColumn, index).column->id : "";
  gboolean was_ascending = self->layout->sort != NULL && self->layout->ascending;
  self->layout->ascending = g_variant_get_int32 (step) == 0 ? !was_ascending : index < 0;
  g_free (self->layout->sort);
  self->layout->sort = g_strdup (id);
  strata_table_view_rearrange (self);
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

void
strata_table_view_install_actions (GtkWidgetClass *widget_class)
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

void
strata_table_view_add_controllers (StrataTableView *self)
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
