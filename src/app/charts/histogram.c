#include "app/charts/histogram.h"

#include "app/charts/row-view.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>

#define HEIGHT 140

G_DECLARE_FINAL_TYPE (StrataHistogram, strata_histogram, STRATA, HISTOGRAM, StrataRowView)

struct _StrataHistogram
{
  StrataRowView parent_instance;
};

G_DEFINE_FINAL_TYPE (StrataHistogram, strata_histogram, STRATA_TYPE_ROW_VIEW)

static void
strata_histogram_select (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataViewState *state = strata_chart_view_get_state (view);
  const StrataSelection *whole = strata_view_state_get_selection (state);

  if (hit == NULL)
    return;

  g_autoptr (StrataSelection) bar = strata_selection_new_row (strata_chart_view_get_chart (view)->table, hit->index);
  if (whole == NULL || whole->filter == NULL || bar->filter == NULL)
    {
      strata_view_state_select (state, g_steal_pointer (&bar));
      return;
    }

  g_autofree char *title = g_strjoin (" · ", whole->title, bar->title, NULL);
  g_autofree char *filter = g_strdup_printf ("(%s) && (%s)", whole->filter, bar->filter);
  strata_view_state_select (state, strata_selection_new_filter (title, filter));
}

static void
strata_histogram_class_init (StrataHistogramClass *klass)
{
  STRATA_CHART_VIEW_CLASS (klass)->select = strata_histogram_select;
}

static void
strata_histogram_init (StrataHistogram *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
  gtk_widget_add_css_class (GTK_WIDGET (self), "histogram");
}

GtkWidget *
strata_histogram_new (StrataViewState *state, StrataTable *table)
{
  GtkWidget *self = strata_chart_view_new (strata_histogram_get_type (), state, _ ("Histogram"));

  strata_chart_view_load (STRATA_CHART_VIEW (self), &strata_sizes_chart, &(StrataChartSource){ .table = table });
  return self;
}
