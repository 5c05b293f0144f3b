#include "app/options/column-chooser.h"

#include "app/widgets.h"
#include "model/shown-columns.h"

#include <glib/gi18n.h>

struct _StrataColumnChooser
{
  GtkPopover parent_instance;
  StrataTableView *table_view; /* outlives it */
  StrataTableLayout *layout;

  GtkEditable *search;
  GtkListBox *list;
  GtkWidget *numbers; /* a toggle for each StrataNumbers */
  GtkAdjustment *limit;
};

G_DEFINE_FINAL_TYPE (StrataColumnChooser, strata_column_chooser, GTK_TYPE_POPOVER)

static void
on_column_toggled (StrataColumnChooser *self, GtkCheckButton *check)
{
  g_hash_table_insert (self->layout->shown, g_strdup (gtk_widget_get_name (GTK_WIDGET (check))),
                       GINT_TO_POINTER (gtk_check_button_get_active (check)));
  strata_table_view_refresh (self->table_view);
}

/* A row holds a check button and, if its column has shares, a toggle for the value and one for the percentage. */
static GtkWidget *
get_check (GtkListBoxRow *row)
{
  return gtk_widget_get_first_child (gtk_list_box_row_get_child (row));
}

static void
show_numbers (GtkWidget *check, StrataNumbers numbers)
{
  GtkWidget *value = gtk_widget_get_next_sibling (check);

  if (value == NULL)
    return;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (value), numbers != STRATA_NUMBERS_PERCENTAGES);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (gtk_widget_get_next_sibling (value)),
                                numbers != STRATA_NUMBERS_VALUES);
}

static void
show_all_numbers (StrataColumnChooser *self)
{
  StrataSortedTable *sorted_table = strata_table_view_get_sorted_table (self->table_view);
  GtkListBoxRow *row;

  for (int i = 0; sorted_table != NULL && (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    {
      const StrataColumn *column = strata_table_find_column_by_id (strata_order_get_table (sorted_table->order),
                                                                   gtk_widget_get_name (get_check (row)));

      if (column != NULL)
        show_numbers (get_check (row), strata_shown_column_get_numbers (sorted_table, self->layout, column));
    }
}

static void
on_part_clicked (StrataColumnChooser *self, GtkWidget *toggle)
{
  GtkWidget *check = gtk_widget_get_first_child (gtk_widget_get_parent (toggle));
  GtkWidget *value = gtk_widget_get_next_sibling (check);
  gboolean has_value = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (value));
  gboolean has_percent = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (gtk_widget_get_next_sibling (value)));
  StrataNumbers numbers = has_value ? STRATA_NUMBERS_VALUES : STRATA_NUMBERS_PERCENTAGES;

  /* Turning off the last one turns on the other. */
  if (has_value == has_percent)
    numbers = has_value ? STRATA_NUMBERS_BOTH : toggle == value ? STRATA_NUMBERS_PERCENTAGES : STRATA_NUMBERS_VALUES;
  g_hash_table_insert (self->layout->column_numbers, g_strdup (gtk_widget_get_name (check)), GINT_TO_POINTER (numbers));
  show_numbers (check, numbers);
  strata_table_view_refresh (self->table_view);
}

static gboolean
matches_search (GtkListBoxRow *row, gpointer data)
{
  GtkWidget *check = get_check (row);
  const char *text = gtk_editable_get_text (STRATA_COLUMN_CHOOSER (data)->search);

  return g_str_match_string (text, gtk_check_button_get_label (GTK_CHECK_BUTTON (check)), TRUE)
         || strstr (gtk_widget_get_name (check), text) != NULL;
}

static void
on_search_changed (StrataColumnChooser *self)
{
  gtk_list_box_invalidate_filter (self->list);
}

static void
on_search_activated (StrataColumnChooser *self)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, 0);

  while (row != NULL && !matches_search (row, self))
    row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row) + 1);
  if (row != NULL)
    gtk_widget_activate (get_check (row));
}

static void
on_numbers_clicked (StrataColumnChooser *self, GtkWidget *toggle)
{
  self->layout->numbers = 0;
  while ((toggle = gtk_widget_get_prev_sibling (toggle)) != NULL)
    self->layout->numbers++;
  g_hash_table_remove_all (self->layout->column_numbers);
  show_all_numbers (self);
  strata_table_view_refresh (self->table_view);
}

static void
on_limit_changed (StrataColumnChooser *self)
{
  if (self->layout->limit == (guint) gtk_adjustment_get_value (self->limit))
    return;
  self->layout->limit = (guint) gtk_adjustment_get_value (self->limit);
  strata_table_view_refresh (self->table_view);
}

static void
on_reset_clicked (StrataColumnChooser *self)
{
  strata_table_layout_reset (self->layout);
  strata_table_view_refresh (self->table_view);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_derive_clicked (StrataColumnChooser *self)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "view.options", "s", strata_setting_infos[STRATA_SETTING_DERIVE].id);
}

static void
strata_column_chooser_class_init (StrataColumnChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/strata/column-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataColumnChooser, search);
  gtk_widget_class_bind_template_child (widget_class, StrataColumnChooser, list);
  gtk_widget_class_bind_template_child (widget_class, StrataColumnChooser, numbers);
  gtk_widget_class_bind_template_child (widget_class, StrataColumnChooser, limit);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_numbers_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_limit_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_reset_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_derive_clicked);
}

static void
strata_column_chooser_init (StrataColumnChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_filter_func (self->list, matches_search, self, NULL);
}

static void
add_part_toggle (StrataColumnChooser *self, GtkWidget *check, const char *sign, const char *title)
{
  GtkWidget *toggle =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", sign, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  strata_widget_with_tooltip (toggle, title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (toggle), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, title, -1);
  g_object_bind_property (check, "active", toggle, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped (toggle, "clicked", G_CALLBACK (on_part_clicked), self);
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (check)), toggle);
}

static void
add_choice (StrataColumnChooser *self, const char *id, const char *label, gboolean has_share)
{
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", label, "name", id, "active",
                                   strata_table_view_shows_column (self->table_view, id), "hexpand", TRUE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);

  gtk_box_append (GTK_BOX (box), strata_widget_with_tooltip (check, id));
  if (has_share)
    {
      add_part_toggle (self, check, "123", _ ("Values"));
      add_part_toggle (self, check, "%", _ ("Percentages"));
    }
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (on_column_toggled), self);
  gtk_list_box_append (
      self->list, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, "activatable", FALSE, NULL));
}

/* The columns on screen come first, and the empty ones last. */
static void
add_columns (StrataColumnChooser *self, const StrataSortedTable *sorted_table)
{
  const GPtrArray *columns = strata_order_get_table (sorted_table->order)->columns;

  if (sorted_table->n_states > 0)
    add_choice (self, STRATA_STATES_COLUMN, _ ("States"), FALSE);
  for (int group = 0; group < 3; group++)
    for (guint i = 0; i < columns->len; i++)
      {
        const StrataColumn *column = columns->pdata[i];
        g_autofree char *label =
            sorted_table->empty[i] ? g_strdup_printf (_ ("%s (empty)"), column->title) : g_strdup (column->title);

        if (group == (strata_table_view_shows_column (self->table_view, column->id) ? 0 : 1 + sorted_table->empty[i]))
          add_choice (self, column->id, label, strata_column_has_share (column) && column->dup_text == NULL);
      }
}

GtkWidget *
strata_column_chooser_new (StrataTableView *table_view)
{
  StrataColumnChooser *self = g_object_new (STRATA_TYPE_COLUMN_CHOOSER, NULL);
  StrataSortedTable *sorted_table = strata_table_view_get_sorted_table (table_view);

  GtkWidget *toggle = gtk_widget_get_first_child (self->numbers);

  self->table_view = table_view;
  self->layout = strata_table_view_get_layout (table_view);
  if (sorted_table != NULL)
    add_columns (self, sorted_table);
  show_all_numbers (self);
  for (guint i = 0; i < self->layout->numbers; i++)
    toggle = gtk_widget_get_next_sibling (toggle);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (toggle), TRUE);
  gtk_adjustment_set_value (self->limit, self->layout->limit);
  return GTK_WIDGET (self);
}
