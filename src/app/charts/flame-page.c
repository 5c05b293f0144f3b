#include "app/charts/flame-page.h"

#include "analysis/views/list.h"
#include "app/charts/flame-view.h"
#include "app/charts/metric-chooser.h"
#include "app/charts/toolbar.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>

struct _StrataFlamePage
{
  StrataPage parent_instance;
  StrataChartView *view;
  StrataMetricChooser *metrics;
  GtkToggleButton *invert;
  StrataTable *table; /* the current query's, once known; it is reused when the metric changes */
};

G_DEFINE_FINAL_TYPE (StrataFlamePage, strata_flame_page, STRATA_TYPE_PAGE)

static gboolean
is_inverted (StrataFlamePage *self)
{
  StrataSettings *settings = strata_view_state_get_settings (strata_page_get_state (STRATA_PAGE (self)));

  return strata_settings_get (settings, STRATA_SETTING_INVERT) != 0;
}

static void
load (StrataFlamePage *self)
{
  GPtrArray *queries = strata_page_get_queries (STRATA_PAGE (self));
  StrataChartSource source = { (StrataQuery **) queries->pdata, queries->len,
                               strata_metric_chooser_get_metric (self->metrics), self->table };

  strata_chart_view_load (self->view, &strata_flame_chart, &source);
}

static void
strata_flame_page_refresh (StrataPage *page)
{
  StrataFlamePage *self = STRATA_FLAME_PAGE (page);

  g_clear_pointer (&self->table, strata_table_unref);
  gtk_toggle_button_set_active (self->invert, is_inverted (self));
  load (self);
}

static void
on_loaded (StrataFlamePage *self, const StrataChart *chart)
{
  g_clear_pointer (&self->table, strata_table_unref);
  self->table = chart != NULL ? strata_table_ref (chart->table) : NULL;
  strata_metric_chooser_set_chart (self->metrics, chart);
}

static void
on_invert_toggled (StrataFlamePage *self)
{
  if (gtk_toggle_button_get_active (self->invert) != is_inverted (self))
    strata_view_state_set_setting (strata_page_get_state (STRATA_PAGE (self)), STRATA_SETTING_INVERT,
                                   (const char *[]){ is_inverted (self) ? NULL : "on", NULL });
}

static void
strata_flame_page_search (StrataPage *page, const char *text)
{
  strata_flame_view_set_search (STRATA_FLAME_VIEW (STRATA_FLAME_PAGE (page)->view), text);
}

static StrataChart *
strata_flame_page_dup_chart (StrataPage *page, StrataViewport *viewport)
{
  return strata_chart_view_dup_chart (STRATA_FLAME_PAGE (page)->view, viewport);
}

static void
strata_flame_page_constructed (GObject *object)
{
  StrataFlamePage *self = STRATA_FLAME_PAGE (object);

  G_OBJECT_CLASS (strata_flame_page_parent_class)->constructed (object);
  self->view = strata_flame_view_new (strata_page_get_state (STRATA_PAGE (self)));
  self->metrics = strata_metric_chooser_new ();
  self->invert = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Invert"), "tooltip-text",
                               _ ("Start from the Innermost Frames"), NULL);

  GtkBox *controls = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  gtk_box_append (controls, GTK_WIDGET (self->metrics));
  gtk_box_append (controls, GTK_WIDGET (self->invert));
  /* Under the lanes, the keys belong to the timeline. */
  strata_chart_add_zoom_buttons (controls, self->view,
                                 g_str_equal (strata_page_get_id (STRATA_PAGE (self)), strata_flame_chart.id));
  strata_chart_view_show_warnings_on (self->view, STRATA_PAGE (self));
  strata_page_set_content (STRATA_PAGE (self), GTK_WIDGET (self->view));
  strata_page_set_tools (STRATA_PAGE (self), GTK_WIDGET (controls));
  g_signal_connect_swapped (self->view, "loaded", G_CALLBACK (on_loaded), self);
  g_signal_connect_swapped (self->metrics, "changed", G_CALLBACK (load), self);
  g_signal_connect_swapped (self->invert, "toggled", G_CALLBACK (on_invert_toggled), self);
}

static void
strata_flame_page_finalize (GObject *object)
{
  g_clear_pointer (&STRATA_FLAME_PAGE (object)->table, strata_table_unref);
  G_OBJECT_CLASS (strata_flame_page_parent_class)->finalize (object);
}

static void
strata_flame_page_class_init (StrataFlamePageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_flame_page_constructed;
  G_OBJECT_CLASS (klass)->finalize = strata_flame_page_finalize;
  STRATA_PAGE_CLASS (klass)->refresh = strata_flame_page_refresh;
  STRATA_PAGE_CLASS (klass)->search = strata_flame_page_search;
  STRATA_PAGE_CLASS (klass)->dup_chart = strata_flame_page_dup_chart;
}

static void
strata_flame_page_init (StrataFlamePage *self)
{
}

gboolean
strata_flame_page_has_data (const StrataProfile *profile)
{
  return strata_view_has_data (&strata_calltree_view, profile);
}
