#include "app/charts/metric-chooser.h"

#include <glib/gi18n.h>

#define MOST_WITHOUT_SEARCH 12

struct _StrataMetricChooser
{
  AdwBin parent_instance;
  GtkDropDown *drop_down;
  GPtrArray *listed; /* the ids of the metrics, interned */
  const char *picked;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (StrataMetricChooser, strata_metric_chooser, ADW_TYPE_BIN)

static guint changed_signal;

static void
on_selected (StrataMetricChooser *self)
{
  guint position = gtk_drop_down_get_selected (self->drop_down);

  if (self->is_updating || position >= self->listed->len)
    return;
  self->picked = g_ptr_array_index (self->listed, position);
  g_signal_emit (self, changed_signal, 0);
}

static void
strata_metric_chooser_finalize (GObject *object)
{
  g_ptr_array_unref (STRATA_METRIC_CHOOSER (object)->listed);
  G_OBJECT_CLASS (strata_metric_chooser_parent_class)->finalize (object);
}

static void
strata_metric_chooser_class_init (StrataMetricChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_metric_chooser_finalize;
  changed_signal =
      g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_metric_chooser_init (StrataMetricChooser *self)
{
  self->listed = g_ptr_array_new ();
  self->drop_down =
      GTK_DROP_DOWN (gtk_drop_down_new (NULL, gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string")));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->drop_down), _ ("Metric"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Metric"), -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (self->drop_down))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Metric"), -1);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->drop_down));
}

StrataMetricChooser *
strata_metric_chooser_new (void)
{
  return g_object_new (strata_metric_chooser_get_type (), NULL);
}

const char *
strata_metric_chooser_get_metric (StrataMetricChooser *self)
{
  return self->picked;
}

void
strata_metric_chooser_set_table (StrataMetricChooser *self, const StrataTable *table, const char *shown)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  g_autoptr (GPtrArray) old = g_steal_pointer (&self->listed);
  guint position = GTK_INVALID_LIST_POSITION;

  self->listed = g_ptr_array_new ();
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);
      const StrataMetric *metric =
          column->metric != NULL ? strata_profile_find_metric (strata_table_get_profile (table), column->metric->id)
                                 : NULL;
      gboolean is_shown = metric != NULL && g_strcmp0 (metric->id, shown) == 0;

      if (metric == NULL || g_ptr_array_find (self->listed, g_intern_string (metric->id), NULL)
          || (!is_shown && !(strata_table_get_real (table, column, STRATA_TOTAL_ROW) > 0)))
        continue;
      position = is_shown ? self->listed->len : position;
      g_ptr_array_add (self->listed, (gpointer) g_intern_string (metric->id));
      gtk_string_list_append (titles, metric->title);
    }
  self->is_updating = TRUE;
  /* A new model has many widgets to make, and tables come in quick succession during a drag. */
  if (old->len != self->listed->len
      || (old->len > 0 && memcmp (old->pdata, self->listed->pdata, old->len * sizeof (gpointer)) != 0))
    gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->drop_down, position);
  gtk_drop_down_set_enable_search (self->drop_down, self->listed->len > MOST_WITHOUT_SEARCH);
  self->is_updating = FALSE;
}

void
strata_metric_chooser_set_chart (StrataMetricChooser *self, const StrataChart *chart)
{
  if (chart != NULL && chart->table != NULL)
    strata_metric_chooser_set_table (
        self, chart->table, chart->column != NULL && chart->column->metric != NULL ? chart->column->metric->id : NULL);
}
