#include "app/table/table-view.h"

#include "app/table/table-view-private.h"

#include <glib/gi18n.h>

/* Past this many rows, a selection is for copying and makes no filter. */
#define MOST_ROWS_IN_FILTER 200

G_DEFINE_FINAL_TYPE (StrataTableView, strata_table_view, ADW_TYPE_BIN)

static guint row_activated_signal;

static void
forget_inheritance (StrataTableView *self)
{
  g_clear_pointer (&self->inherited, strata_arrangement_unref);
  g_clear_pointer (&self->inherited_selection, strata_selection_unref);
}

static void
on_arranged (gpointer owner, gpointer result, const GError *error)
{
  StrataTableView *self = owner;
  StrataArrangement *arrangement = result;
  guint n_rows;

  if (arrangement != NULL && self->missed_selection)
    {
      strata_table_view_rearrange (self);
      return;
    }
  if (arrangement == NULL)
    {
      strata_row_list_set (self->rows, NULL);
      return;
    }
  self->updating = TRUE;
  strata_grid_show (self->grid, arrangement, self->layout);
  strata_grid_go_to (self->grid, strata_row_list_find (self->rows, arrangement->selected));
  self->updating = FALSE;

  /* The details pane should speak of the row as it is in this table. */
  StrataSelection *selection = strata_view_state_get_selection (self->state);
  if (selection == NULL)
    selection = self->inherited_selection;
  if (arrangement->selected != STRATA_NO_ROW && selection != NULL && selection->table != NULL
      && selection->table != self->table && g_str_equal (selection->table->view, self->table->view))
    strata_table_view_select_row (self, arrangement->selected);
  forget_inheritance (self);

  strata_order_get_children (arrangement->order, STRATA_TOTAL_ROW, &n_rows);
  gtk_widget_set_visible (self->no_results, n_rows == 0 && arrangement->searched);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.hot-path", arrangement->expanded != NULL);
}

void
strata_table_view_rearrange (StrataTableView *self)
{
  StrataSelection *selection = strata_view_state_get_selection (self->state);

  self->missed_selection = FALSE;
  if (self->table != NULL)
    strata_arrangement_job_start (self->job, self->table, self->layout, self->search,
                                  self->inherited != NULL ? self->inherited
                                                          : strata_row_list_get_arrangement (self->rows),
                                  selection != NULL ? selection : self->inherited_selection);
}

void
strata_table_view_take_over (StrataTableView *self, StrataTableView *old)
{
  StrataArrangement *arrangement = strata_row_list_get_arrangement (old->rows);
  StrataSelection *selection = strata_view_state_get_selection (old->state);

  self->inherited = arrangement != NULL ? strata_arrangement_ref (arrangement) : NULL;
  self->inherited_selection = selection != NULL ? strata_selection_ref (selection) : NULL;
}

void
strata_table_view_select_row (StrataTableView *self, guint row)
{
  self->updating = TRUE;
  strata_view_state_select (self->state, strata_selection_new_row (strata_row_list_get_table (self->rows), row));
  self->updating = FALSE;
}

GArray *
strata_table_view_list_selected_rows (StrataTableView *self)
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
select_several (StrataTable *table, GArray *rows)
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
  g_autoptr (GArray) rows =
      is_too_many ? g_array_new (FALSE, FALSE, sizeof (guint)) : strata_table_view_list_selected_rows (self);
  if (rows->len == 1)
    {
      strata_table_view_select_row (self, g_array_index (rows, guint, 0));
      return;
    }
  self->updating = TRUE;
  strata_view_state_select (self->state, select_several (strata_row_list_get_table (self->rows), rows));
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

/* A cost starts from its largest value, and a name or another attribute from its least. */
static void
sort_by (gpointer owner, const StrataColumn *column)
{
  StrataTableView *self = owner;
  const StrataArrangement *arrangement = strata_row_list_get_arrangement (self->rows);
  const char *id = column != NULL ? column->id : "";

  if (g_strcmp0 (self->layout->sort, id) == 0)
    self->layout->ascending = !self->layout->ascending;
  else
    self->layout->ascending = column == NULL || (column->flags & STRATA_COLUMN_ATTRIBUTE)
                              || (arrangement != NULL && column == arrangement->sort);
  g_free (self->layout->sort);
  self->layout->sort = g_strdup (id);
  strata_table_view_rearrange (self);
}

static void
on_map (StrataTableView *self)
{
  if (self->missed_selection)
    strata_table_view_rearrange (self);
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
  strata_table_view_select_row (self, row);
  if (location != NULL)
    strata_view_state_navigate (self->state, "source", (const char *[]){ location, NULL });
  else
    strata_view_state_filter_selection (self->state, FALSE);
}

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
  forget_inheritance (self);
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
  strata_table_view_install_actions (GTK_WIDGET_CLASS (klass));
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
  strata_table_view_add_controllers (self);
}

StrataTableView *
strata_table_view_new (StrataViewState *state, const char *layout_id)
{
  StrataTableView *self = g_object_new (STRATA_TYPE_TABLE_VIEW, NULL);

  self->state = g_object_ref (state);
  self->layout = strata_view_spec_get_layout (strata_view_state_get_spec (state), layout_id);
  self->job = strata_arrangement_job_new (strata_view_state_get_jobs (state), on_arranged, self);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
strata_table_view_set_table (StrataTableView *self, StrataTable *table)
{
  strata_table_ref (table);
  g_clear_pointer (&self->table, strata_table_unref);
  self->table = table;
  strata_table_view_rearrange (self);
}

void
strata_table_view_set_search (StrataTableView *self, const char *text)
{
  if (g_strcmp0 (text, self->search) == 0)
    return;
  g_free (self->search);
  self->search = g_strdup (text);
  strata_table_view_rearrange (self);
}

StrataArrangement *
strata_table_view_get_arrangement (StrataTableView *self)
{
  return strata_row_list_get_arrangement (self->rows);
}

StrataLayout *
strata_table_view_get_layout (StrataTableView *self)
{
  return self->layout;
}

GArray *
strata_table_view_list_columns (StrataTableView *self)
{
  static const StrataShow shows[] = { [STRATA_NUMBERS_VALUES] = STRATA_SHOW_VALUE,
                                      [STRATA_NUMBERS_PERCENTAGES] = STRATA_SHOW_PERCENT,
                                      [STRATA_NUMBERS_BOTH] = STRATA_SHOW_VALUE | STRATA_SHOW_PERCENT };
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));
  StrataTable *table = strata_row_list_get_table (self->rows);
  const StrataArrangement *arrangement = strata_row_list_get_arrangement (self->rows);

  for (guint i = 0; table != NULL && i < table->columns->len; i++)
    {
      const StrataColumn *column = table->columns->pdata[arrangement->sequence[i]];
      gboolean has_share = !(column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_NO_SHARE));
      StrataShownColumn shown = { column, has_share ? shows[strata_layout_get_numbers (self->layout, column->id)]
                                                    : STRATA_SHOW_VALUE };

      if (strata_arrangement_shows_column (arrangement, self->layout, arrangement->sequence[i]))
        g_array_append_val (columns, shown);
    }
  return columns;
}
