#include "app/options/table-tools.h"

#include "app/charts/metric-chooser.h"
#include "app/options/column-chooser.h"
#include "app/widgets.h"

#include <glib/gi18n.h>

struct _StrataTableTools
{
  GtkBox parent_instance;
  StrataTableView *table_view; /* weak */
  StrataMetricChooser *metrics;
  GtkMenuButton *columns;
};

G_DEFINE_FINAL_TYPE (StrataTableTools, strata_table_tools, GTK_TYPE_BOX)

static void
show_metrics (StrataTableTools *self)
{
  const StrataSortedTable *table = strata_table_view_get_sorted_table (self->table_view);

  gtk_widget_set_visible (GTK_WIDGET (self->metrics), table != NULL && table->metric != NULL);
  if (table != NULL && table->metric != NULL)
    strata_metric_chooser_set_table (self->metrics, strata_order_get_table (table->order), table->metric);
}

static void
on_metric_chosen (StrataTableTools *self)
{
  strata_table_view_set_metric (self->table_view, strata_metric_chooser_get_metric (self->metrics));
}

static void
create_column_chooser (GtkMenuButton *button, gpointer self)
{
  gtk_menu_button_set_popover (button, strata_column_chooser_new (STRATA_TABLE_TOOLS (self)->table_view));
}

static void
strata_table_tools_dispose (GObject *object)
{
  g_clear_weak_pointer (&STRATA_TABLE_TOOLS (object)->table_view);
  G_OBJECT_CLASS (strata_table_tools_parent_class)->dispose (object);
}

static void
strata_table_tools_class_init (StrataTableToolsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_table_tools_dispose;
}

static void
strata_table_tools_init (StrataTableTools *self)
{
  self->metrics = strata_metric_chooser_new ();
  self->columns = strata_icon_menu_button_new ("strata-columns-symbolic", _ ("Columns"));
  gtk_menu_button_set_create_popup_func (self->columns, create_column_chooser, self, NULL);
  g_signal_connect_swapped (self->metrics, "changed", G_CALLBACK (on_metric_chosen), self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->metrics));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->columns));
}

StrataTableTools *
strata_table_tools_new (void)
{
  return g_object_new (strata_table_tools_get_type (), "spacing", 6, NULL);
}

void
strata_table_tools_set_table_view (StrataTableTools *self, StrataTableView *table_view)
{
  if (self->table_view != NULL)
    g_signal_handlers_disconnect_by_data (self->table_view, self);
  g_set_weak_pointer (&self->table_view, table_view);
  g_signal_connect_object (table_view, "table-shown", G_CALLBACK (show_metrics), self, G_CONNECT_SWAPPED);
  show_metrics (self);
}

void
strata_table_tools_choose_columns (StrataTableTools *self)
{
  gtk_menu_button_popup (self->columns);
}
