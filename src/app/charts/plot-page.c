#include "app/charts/metric-chooser.h"
#include "app/charts/pages.h"
#include "app/charts/row-view.h"

#include <glib/gi18n.h>

#define MIN_PLOT_HEIGHT 120

struct _StrataPlotPage
{
  StrataPage parent_instance;
  const StrataChartKind *kind;
  StrataChartView *view;
  StrataMetricChooser *metrics;
  GtkLabel *title;
  GStrv subject; /* of the page's table */
};

G_DEFINE_FINAL_TYPE (StrataPlotPage, strata_plot_page, STRATA_TYPE_PAGE)

static void
load (StrataPlotPage *self)
{
  GPtrArray *queries = strata_view_state_get_queries (strata_page_get_state (STRATA_PAGE (self)));
  StrataChartSource source = { (StrataQuery **) queries->pdata, queries->len,
                               strata_metric_chooser_get_metric (self->metrics),
                               strata_page_get_table (STRATA_PAGE (self)),
                               .selection = (const char *const *) self->subject };

  if (source.table != NULL)
    strata_chart_view_load (self->view, self->kind, &source);
}

static void
strata_plot_page_refresh (StrataPage *page)
{
  StrataPlotPage *self = STRATA_PLOT_PAGE (page);
  const char *const *subject = strata_view_state_get_subject (strata_page_get_state (page));

  g_strfreev (self->subject);
  self->subject = self->kind == &strata_spread_chart ? g_strdupv ((GStrv) subject) : NULL;
  STRATA_PAGE_CLASS (strata_plot_page_parent_class)->refresh (page);
}

static void
strata_plot_page_show_table (StrataPage *page, StrataTable *table)
{
  STRATA_PAGE_CLASS (strata_plot_page_parent_class)->show_table (page, table);
  load (STRATA_PLOT_PAGE (page));
}

static void
on_loaded (StrataPlotPage *self, const StrataChart *chart, const GError *error)
{
  strata_metric_chooser_follow (self->metrics, chart);
  if (chart != NULL)
    gtk_label_set_text (self->title, chart->title);
  else
    strata_page_show_error (STRATA_PAGE (self), error);
}

static StrataChart *
strata_plot_page_dup_chart (StrataPage *page, StrataViewport *viewport)
{
  return strata_chart_view_dup_chart (STRATA_PLOT_PAGE (page)->view, viewport);
}

static GtkWidget *
create_plot (StrataPlotPage *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *toolbar = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "toolbar", NULL }, NULL);

  self->view =
      strata_chart_view_new (STRATA_TYPE_ROW_VIEW, strata_page_get_state (STRATA_PAGE (self)), _ (self->kind->title));
  self->metrics = strata_metric_chooser_new ();
  self->title = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                              "margin-start", 6, "css-classes", (const char *[]){ "heading", NULL }, NULL);
  g_object_set (self->view, "vexpand", TRUE, "height-request", MIN_PLOT_HEIGHT, NULL);
  gtk_box_append (toolbar, GTK_WIDGET (self->title));
  gtk_box_append (toolbar, GTK_WIDGET (self->metrics));
  gtk_box_append (box, GTK_WIDGET (toolbar));
  gtk_box_append (box, GTK_WIDGET (self->view));
  g_signal_connect_swapped (self->view, "loaded", G_CALLBACK (on_loaded), self);
  g_signal_connect_swapped (self->metrics, "changed", G_CALLBACK (load), self);
  return GTK_WIDGET (box);
}

static void
strata_plot_page_constructed (GObject *object)
{
  StrataPlotPage *self = STRATA_PLOT_PAGE (object);
  StrataPage *page = STRATA_PAGE (object);
  StrataTableView *table_view = strata_table_view_new (strata_page_get_state (page), strata_page_get_id (page));
  gboolean is_ranks = g_str_equal (strata_page_get_id (page), "ranks");

  G_OBJECT_CLASS (strata_plot_page_parent_class)->constructed (object);
  self->kind = is_ranks ? &strata_spread_chart : &strata_sizes_chart;
  strata_page_set_content (page, g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                                               create_plot (self), "end-child", table_view, "shrink-start-child", FALSE,
                                               "shrink-end-child", FALSE, "position", is_ranks ? 420 : 280, NULL));
  strata_page_set_table_view (page, table_view);
}

static void
strata_plot_page_finalize (GObject *object)
{
  g_strfreev (STRATA_PLOT_PAGE (object)->subject);
  G_OBJECT_CLASS (strata_plot_page_parent_class)->finalize (object);
}

static void
strata_plot_page_class_init (StrataPlotPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_plot_page_constructed;
  G_OBJECT_CLASS (klass)->finalize = strata_plot_page_finalize;
  STRATA_PAGE_CLASS (klass)->refresh = strata_plot_page_refresh;
  STRATA_PAGE_CLASS (klass)->show_table = strata_plot_page_show_table;
  STRATA_PAGE_CLASS (klass)->dup_chart = strata_plot_page_dup_chart;
}

static void
strata_plot_page_init (StrataPlotPage *self)
{
}
