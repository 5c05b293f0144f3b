#include "app/charts/plot-page.h"

#include "analysis/views/list.h"
#include "app/charts/metric-chooser.h"
#include "app/charts/row-view.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>

#define MIN_PLOT_HEIGHT 120

struct _StrataPlotPage
{
  StrataPage parent_instance;
  const StrataChartKind *kind;
  StrataChartView *view;
  StrataMetricChooser *metrics;
  GtkLabel *title;
  const char *loaded_metric; /* interned */

  /* On the Ranks page: the code whose values are shown, and the button that returns to the whole program. */
  StrataSelection *context;
  GtkWidget *whole_program_button;
};

G_DEFINE_FINAL_TYPE (StrataPlotPage, strata_plot_page, STRATA_TYPE_PAGE)

/* A histogram is made from the page's table. For ranks the table comes from the chart, because the chart can be limited
 * to the selected code. */
static gboolean
shows_ranks (StrataPlotPage *self)
{
  return self->kind == &strata_spread_chart;
}

/* The chart of the ranks has no chooser of its own, but follows that of its table. */
static const char *
get_table_metric (StrataPlotPage *self)
{
  return strata_table_view_get_layout (strata_page_get_table_view (STRATA_PAGE (self)))->metric;
}

static void
load (StrataPlotPage *self)
{
  GPtrArray *queries = strata_view_state_get_queries (strata_page_get_state (STRATA_PAGE (self)));
  const char *names[] = { self->context != NULL ? self->context->title : NULL, NULL };
  StrataChartSource source = { (StrataQuery **) queries->pdata,
                               queries->len,
                               shows_ranks (self) ? get_table_metric (self)
                                                  : strata_metric_chooser_get_metric (self->metrics),
                               strata_page_get_table (STRATA_PAGE (self)),
                               .selection = names,
                               .context = self->context != NULL ? self->context->filter : NULL };

  self->loaded_metric = g_intern_string (source.metric);

  if (source.table != NULL || shows_ranks (self))
    strata_chart_view_load (self->view, self->kind, &source);
}

static void
on_table_shown (StrataPlotPage *self)
{
  if (shows_ranks (self) && g_intern_string (get_table_metric (self)) != self->loaded_metric)
    load (self);
}

static void
set_context (StrataPlotPage *self, StrataSelection *context)
{
  g_clear_pointer (&self->context, strata_selection_unref);
  self->context = context != NULL ? strata_selection_ref (context) : NULL;
  gtk_widget_set_visible (self->whole_program_button, context != NULL);
  load (self);
}

static void
clear_context (StrataPlotPage *self)
{
  set_context (self, NULL);
}

static void
strata_plot_page_map (GtkWidget *widget)
{
  StrataPlotPage *self = STRATA_PLOT_PAGE (widget);
  StrataSelection *selection = strata_view_state_get_selection (strata_page_get_state (STRATA_PAGE (self)));
  gboolean is_code = selection != NULL && selection->filter != NULL && selection->table != NULL
                     && selection->table->row_kind->dup_location != NULL;

  GTK_WIDGET_CLASS (strata_plot_page_parent_class)->map (widget);
  if (shows_ranks (self) && is_code && selection != self->context)
    set_context (self, selection);
}

static void
strata_plot_page_refresh (StrataPage *page)
{
  if (shows_ranks (STRATA_PLOT_PAGE (page)))
    load (STRATA_PLOT_PAGE (page));
  else
    STRATA_PAGE_CLASS (strata_plot_page_parent_class)->refresh (page);
}

static void
strata_plot_page_show_table (StrataPage *page, StrataTable *table)
{
  STRATA_PAGE_CLASS (strata_plot_page_parent_class)->show_table (page, table);
  load (STRATA_PLOT_PAGE (page));
}

static void
on_loaded (StrataPlotPage *self, const StrataChart *chart)
{
  if (chart == NULL)
    return;
  strata_metric_chooser_set_chart (self->metrics, chart);
  gtk_label_set_text (self->title, chart->title);
  if (shows_ranks (self))
    strata_table_view_set_table (strata_page_get_table_view (STRATA_PAGE (self)), chart->table);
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
  GtkBox *toolbar = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "toolbar", "view-bar", NULL }, NULL);

  self->view =
      strata_chart_view_new (STRATA_TYPE_ROW_VIEW, strata_page_get_state (STRATA_PAGE (self)), _ (self->kind->title));
  self->metrics = strata_metric_chooser_new ();
  self->title = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                              "margin-start", 6, "css-classes", (const char *[]){ "heading", NULL }, NULL);
  self->whole_program_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Whole Program"), "visible", FALSE, NULL);
  g_object_set (self->view, "vexpand", TRUE, "height-request", MIN_PLOT_HEIGHT, NULL);
  gtk_box_append (toolbar, GTK_WIDGET (self->title));
  gtk_box_append (toolbar, self->whole_program_button);
  gtk_box_append (toolbar, GTK_WIDGET (self->metrics));
  gtk_box_append (box, GTK_WIDGET (toolbar));
  gtk_box_append (box, GTK_WIDGET (self->view));
  strata_chart_view_show_warnings_on (self->view, STRATA_PAGE (self));
  g_signal_connect_swapped (self->view, "loaded", G_CALLBACK (on_loaded), self);
  g_signal_connect_swapped (self->metrics, "changed", G_CALLBACK (load), self);
  g_signal_connect_swapped (self->whole_program_button, "clicked", G_CALLBACK (clear_context), self);
  return GTK_WIDGET (box);
}

static void
strata_plot_page_constructed (GObject *object)
{
  StrataPlotPage *self = STRATA_PLOT_PAGE (object);
  StrataPage *page = STRATA_PAGE (object);
  StrataTableView *table_view = strata_table_view_new (strata_page_get_state (page), strata_page_get_id (page),
                                                       _ (strata_page_get_view (page)->title));

  G_OBJECT_CLASS (strata_plot_page_parent_class)->constructed (object);
  self->kind = strata_page_get_view (page) == &strata_ranks_view ? &strata_spread_chart : &strata_sizes_chart;
  strata_page_set_content (page,
                           g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                                         create_plot (self), "end-child", table_view, "shrink-start-child", FALSE,
                                         "shrink-end-child", FALSE, "position", shows_ranks (self) ? 380 : 260, NULL));
  strata_page_set_table_view (page, table_view);
  gtk_widget_set_visible (GTK_WIDGET (self->metrics), !shows_ranks (self));
  g_signal_connect_swapped (table_view, "table-shown", G_CALLBACK (on_table_shown), self);
}

static void
strata_plot_page_finalize (GObject *object)
{
  g_clear_pointer (&STRATA_PLOT_PAGE (object)->context, strata_selection_unref);
  G_OBJECT_CLASS (strata_plot_page_parent_class)->finalize (object);
}

static void
strata_plot_page_class_init (StrataPlotPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_plot_page_constructed;
  G_OBJECT_CLASS (klass)->finalize = strata_plot_page_finalize;
  GTK_WIDGET_CLASS (klass)->map = strata_plot_page_map;
  STRATA_PAGE_CLASS (klass)->refresh = strata_plot_page_refresh;
  STRATA_PAGE_CLASS (klass)->show_table = strata_plot_page_show_table;
  STRATA_PAGE_CLASS (klass)->dup_chart = strata_plot_page_dup_chart;
}

static void
strata_plot_page_init (StrataPlotPage *self)
{
}
