#include "app/table/table-view.h"

#include "app/table/cell.h"
#include "app/table/columns.h"
#include "app/table/selection-model.h"
#include "model/shown-columns.h"
#include "output/tab-separated.h"
#include "output/table-formats.h"

#include <glib/gi18n.h>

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
  StrataRowSelection *selection;
  StrataTableColumns *columns;
  GtkColumnView *view;
  GtkWidget *list; /* the GtkListView inside it */
  GtkWidget *no_results;
  GtkWidget *menu;
  StrataSortedTable *table_before_reload; /* these two are kept until the reloaded profile's rows are shown */
  StrataSelection *selection_before_reload;

  gboolean missed_selection; /* the selection changed while its job ran, or to a row of another table */
};

G_DEFINE_FINAL_TYPE (StrataTableView, strata_table_view, ADW_TYPE_BIN)

static guint row_activated_signal;
static guint table_shown_signal;

/* The selection and the focus. */

static gboolean
has_focus (StrataTableView *self)
{
  return (gtk_widget_get_state_flags (GTK_WIDGET (self)) & (GTK_STATE_FLAG_FOCUSED | GTK_STATE_FLAG_FOCUS_WITHIN)) != 0;
}

/* The first selected line, or else the first line. */
static guint
get_current_position (StrataTableView *self)
{
  guint first = strata_row_selection_get_first (self->selection);

  return first != G_MAXUINT ? first : 0;
}

/* GTK 4.8 cannot focus a line by its position, so this looks for its widget. */
static gboolean
focus_line (StrataTableView *self, guint position)
{
  for (GtkWidget *line = gtk_widget_get_first_child (self->list); line != NULL;
       line = gtk_widget_get_next_sibling (line))
    {
      GtkWidget *cell = line;

      while (cell != NULL && !STRATA_IS_TABLE_CELL (cell))
        cell = gtk_widget_get_first_child (cell);
      if (cell != NULL && strata_table_cell_get_position (STRATA_TABLE_CELL (cell)) == position)
        return gtk_widget_grab_focus (line);
    }
  return FALSE;
}

static void
scroll_to (StrataTableView *self, guint position)
{
  if (position >= strata_row_list_get_length (self->rows))
    return;
  gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", position);
  if (has_focus (self))
    focus_line (self, position);
}

/* Until new rows have been laid out, the list view does not know where they are. */
static gboolean
scroll_after_layout (GtkWidget *widget, GdkFrameClock *clock, gpointer n_frames)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);

  if (++*(guint *) n_frames < 2)
    return G_SOURCE_CONTINUE;
  if (strata_row_selection_get_first (self->selection) != G_MAXUINT)
    gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", get_current_position (self));
  return G_SOURCE_REMOVE;
}

static void
go_to (StrataTableView *self, guint position)
{
  if (position >= strata_row_list_get_length (self->rows))
    return;
  strata_row_selection_select (self->selection, position);
  scroll_to (self, position);
}

/* A row that was selected elsewhere is looked for in this table, as soon as that is on screen. */
static void
on_selection_changed (StrataTableView *self)
{
  const StrataSelection *selection = self->job != NULL ? strata_view_state_get_selection (self->state) : NULL;
  gboolean is_foreign =
      selection != NULL && selection->table != NULL && selection->table != strata_row_list_get_table (self->rows);

  if (self->job == NULL)
    return;
  self->missed_selection = strata_job_is_running (self->job) || is_foreign;
  if (is_foreign && self->table != NULL && selection->table->view == self->table->view
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    strata_table_view_refresh (self);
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
  strata_row_selection_select (self->selection, position);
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
      strata_table_columns_show (self->columns, NULL);
      return;
    }

  /* The table of a recording that grows stays where the user has scrolled to. */
  const StrataTable *before = strata_row_list_get_table (self->rows);
  gboolean has_grown = before != NULL && strata_table_get_profile (before) != strata_table_get_profile (self->table);

  strata_table_columns_show (self->columns, sorted_table);
  if (!has_grown)
    scroll_to (self, get_current_position (self));
  if (!has_grown && get_current_position (self) > 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_after_layout, g_new0 (guint, 1), g_free);

  /* Select the row again in the new table, so that the details pane shows its new values. */
  StrataSelection *selection = strata_view_state_get_selection (self->state);
  if (selection == NULL)
    selection = self->selection_before_reload;
  if (sorted_table->selected != STRATA_NO_ROW && selection != NULL && selection->table != NULL
      && selection->table != self->table && selection->table->view == self->table->view)
    strata_row_selection_commit (self->selection);
  clear_state_before_reload (self);

  strata_order_get_children (sorted_table->order, STRATA_TOTAL_ROW, &n_rows);
  gtk_widget_set_visible (self->no_results, n_rows == 0 && sorted_table->searched);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.hot-path", sorted_table->expanded != NULL);
  g_signal_emit (self, table_shown_signal, 0);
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

static void
set_sort (StrataTableView *self, const char *id)
{
  const StrataSortedTable *shown = strata_row_list_get_sorted_table (self->rows);

  g_free (self->layout->sort);
  self->layout->sort = g_strdup (id);
  /* Without a choice of the user's, the metric is that of the sort column. It must not change with the order. */
  if (self->layout->metric == NULL && shown != NULL && shown->sort != NULL && shown->sort != self->table->sort)
    self->layout->metric = g_strdup (shown->metric);
  strata_table_view_refresh (self);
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
  set_sort (self, id);
}

static void
on_map (StrataTableView *self)
{
  if (self->missed_selection)
    strata_table_view_refresh (self);
}

/* The keys and the context menu. */

static GArray *
list_columns (StrataTableView *self, gboolean only_on_screen)
{
  static const StrataShow parts[] = { [STRATA_NUMBERS_VALUES] = STRATA_SHOW_VALUE,
                                      [STRATA_NUMBERS_PERCENTAGES] = STRATA_SHOW_PERCENT,
                                      [STRATA_NUMBERS_BOTH] = STRATA_SHOW_VALUE | STRATA_SHOW_PERCENT };
  const StrataSortedTable *table = strata_row_list_get_sorted_table (self->rows);
  g_autoptr (GArray) listed = table != NULL ? strata_shown_columns_list (table, self->layout) : NULL;
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));

  for (guint i = 0; table != NULL && i < listed->len; i++)
    {
      const StrataColumn *column = g_array_index (listed, StrataListedColumn, i).column;

      if (column == NULL || (only_on_screen && !strata_table_columns_contain (self->columns, column->id)))
        continue;

      gboolean has_share = strata_column_has_share (column);
      StrataShownColumn shown = { column, has_share ? parts[strata_table_layout_get_numbers (self->layout, column->id)]
                                                    : STRATA_SHOW_VALUE };

      g_array_append_val (columns, shown);
    }
  return columns;
}

static void
copy_rows (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);
  g_autoptr (GArray) rows = strata_row_selection_list_rows (self->selection);
  g_autoptr (GArray) columns = list_columns (self, TRUE);

  if (rows->len == 0)
    return;
  if (rows->len > MOST_ROWS_TO_COPY)
    {
      strata_view_state_show_message (self->state, _ ("That is too many rows to copy. Export the table instead."));
      return;
    }

  StrataReport report = { strata_table_view_get_sorted_table (self)->order, columns, rows };
  g_autofree char *text = strata_report_to_string (&report, &strata_tab_separated_format);
  g_autofree char *message = g_strdup_printf (ngettext ("Copied %u row", "Copied %u rows", rows->len), rows->len);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  strata_view_state_show_message (self->state, message);
}

static void
open_hot_path (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);

  go_to (self, strata_row_list_open_hot_path (self->rows, get_current_position (self)));
}

/* Headers cannot take the focus, so keys move the sort order from column to column. */
static void
move_sort (GtkWidget *widget, const char *action, GVariant *step)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);
  g_autoptr (GArray) columns = list_columns (self, TRUE);
  int index = -1; /* the name */

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, StrataShownColumn, i).column == strata_table_view_get_sorted_table (self)->sort)
      index = (int) i;
  index = CLAMP (index + g_variant_get_int32 (step), -1, (int) columns->len - 1);

  const char *id = index >= 0 ? g_array_index (columns, StrataShownColumn, index).column->id : "";
  gboolean was_ascending = self->layout->sort != NULL && self->layout->ascending;
  self->layout->ascending = g_variant_get_int32 (step) == 0 ? !was_ascending : index < 0;
  set_sort (self, id);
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
    go_to (self, position + 1);
  else if (table->parents[row] != STRATA_NONE)
    go_to (self, strata_row_list_find (self->rows, table->parents[row]));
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
on_pressed (StrataTableView *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  GtkWidget *cell = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  guint position = STRATA_IS_TABLE_CELL (cell) ? strata_table_cell_get_position (STRATA_TABLE_CELL (cell)) : G_MAXUINT;
  graphene_point_t point;

  if (position == G_MAXUINT
      || !gtk_widget_compute_point (GTK_WIDGET (self), cell, &GRAPHENE_POINT_INIT ((float) x, (float) y), &point))
    return;
  if (gtk_gesture_single_get_current_button (click) == GDK_BUTTON_SECONDARY)
    {
      if (!strata_row_selection_contains (self->selection, position))
        go_to (self, position);
      show_menu_at (self, x, y);
    }
  else if (strata_table_cell_has_arrow_at (STRATA_TABLE_CELL (cell), point.x))
    strata_row_list_set_expanded (
        self->rows, position,
        !strata_row_list_is_expanded (self->rows, strata_row_list_get_row (self->rows, position)));
  else
    return;
  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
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
  const char *arrows[] = { "Left|minus", "Right|plus", "Right|minus", "Left|plus" };
  gboolean is_mirrored = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();

  /* The list view would take these clicks and keys for itself. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  for (int open = FALSE; open <= TRUE; open++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new_with_arguments (gtk_shortcut_trigger_parse_string (arrows[2 * is_mirrored + open]),
                                         gtk_callback_action_new (expand_or_collapse, NULL, NULL), "b", open));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

/* The widget. */

/* Until it has rows, the widget itself holds the focus. */
static gboolean
strata_table_view_grab_focus (GtkWidget *widget)
{
  StrataTableView *self = STRATA_TABLE_VIEW (widget);

  return focus_line (self, get_current_position (self)) || gtk_widget_child_focus (self->list, GTK_DIR_TAB_FORWARD)
         || GTK_WIDGET_CLASS (g_type_class_peek (GTK_TYPE_WIDGET))->grab_focus (widget);
}

/* The whole table is one stop for Tab, where GTK 4.8 would stop at every row. */
static gboolean
strata_table_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return !gtk_widget_is_focus (widget) && gtk_widget_get_focus_child (widget) == NULL
         && strata_table_view_grab_focus (widget);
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
  g_clear_object (&self->selection);
  g_clear_object (&self->rows);
  g_clear_object (&self->state);
}

static void
strata_table_view_class_init (StrataTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_table_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = strata_table_view_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = strata_table_view_focus;
  row_activated_signal = g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                       g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 1, G_TYPE_UINT);
  table_shown_signal =
      g_signal_new ("table-shown", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  install_actions (GTK_WIDGET_CLASS (klass));
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_table_view_init (StrataTableView *self)
{
  GtkWidget *overlay = gtk_overlay_new ();

  self->rows = strata_row_list_new ();
  self->view = GTK_COLUMN_VIEW (gtk_column_view_new (NULL));
  self->list = gtk_widget_get_last_child (GTK_WIDGET (self->view));
  g_assert (GTK_IS_LIST_VIEW (self->list));
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "numeric");
  self->no_results = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "edit-find-symbolic", "title",
                                   _ ("No Results Found"), "visible", FALSE, "can-target", FALSE, NULL);

  gtk_widget_add_css_class (self->no_results, "compact");
  gtk_overlay_set_child (GTK_OVERLAY (overlay),
                         g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "focusable", FALSE, "css-classes",
                                       (const char *[]){ "table", NULL }, NULL));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->no_results);
  g_object_set (self, "child", overlay, "hexpand", TRUE, "vexpand", TRUE, "focusable", TRUE, NULL);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect (self, "map", G_CALLBACK (on_map), NULL);
  add_controllers (self);
}

StrataTableView *
strata_table_view_new (StrataViewState *state, const char *layout_id, const char *title)
{
  StrataTableView *self = g_object_new (STRATA_TYPE_TABLE_VIEW, NULL);

  self->state = g_object_ref (state);
  self->layout = strata_view_spec_get_layout (strata_view_state_get_spec (state), layout_id);
  self->job = strata_sorted_table_job_new (strata_view_state_get_jobs (state), on_sorted, self);
  self->selection = strata_row_selection_new (state, self->rows);
  self->columns = strata_table_columns_new (self->view, self->rows, self->layout, sort_by, self);

  g_autoptr (GtkSelectionModel) model = strata_selection_model_new (self->rows, self->selection);

  gtk_column_view_set_model (self->view, model);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Rows"), -1);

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

void
strata_table_view_set_metric (StrataTableView *self, const char *metric)
{
  g_clear_pointer (&self->layout->sort, g_free);
  g_free (self->layout->metric);
  self->layout->metric = g_strdup (metric);
  strata_table_view_refresh (self);
}

gboolean
strata_table_view_shows_column (StrataTableView *self, const char *id)
{
  return strata_table_columns_contain (self->columns, id);
}

GArray *
strata_table_view_list_columns (StrataTableView *self)
{
  return list_columns (self, FALSE);
}
